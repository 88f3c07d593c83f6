/* Who may call: Host and Origin against pages in a browser, and tokens against everybody else. */
#pragma once

#include "http/tokens.h"

struct guard {
    token_list tokens;
    text_list origins, hosts; /* allowed besides the usual ones */
};

/* Each header is NULL when it was not sent. */
bool guard_host(const struct guard *guard, const char *host, error *err);
bool guard_origin(const struct guard *guard, const char *origin, const char *host, error *err);
/* `*granted` is what the caller may do. */
bool guard_access(const struct guard *guard, const char *authorization, access_level needed, access_level *granted,
                  error *err);
