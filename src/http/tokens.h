/* Bearer tokens. Only their digests are kept. */
#pragma once

#include "http/routes.h"
#include "ops/change.h"

struct token {
    char digest[SHA256_TEXT];
    access_level access;
};

typedef LIST(struct token) token_list;

/* One token a line, with "read-only" beside it or not; '#' starts a comment line. No error quotes a token. */
bool parse_tokens(struct arena *arena, bytes text, token_list *tokens, error *err);
/* ACCESS_OPEN for a token that is not in the list. The time taken says nothing of the list's tokens. */
access_level token_access(const token_list *tokens, bytes token);
