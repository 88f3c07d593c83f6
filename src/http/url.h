/* Percent-decoding. libmicrohttpd's own would turn %2F into a separator and stop at %00. */
#pragma once

#include "codec/fields.h"

typedef LIST(parameter) parameter_list;

/* The result is UTF-8 without NUL. In a query, '+' is a space. */
bool percent_decode(struct arena *arena, bytes encoded, bool in_query, const char **text, error *err);
/* What follows the '?'. A name with no '=' has an empty value. */
bool parse_query(struct arena *arena, const char *query, parameter_list *parameters, error *err);
