/* What comes before a body: the URL, Host, Origin and Authorization; and the token file. */
#include "base/bounds.h"
#include "http/guard.h"
#include "http/url.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create(64 * MIB);
    const char *text = arena_slice(arena, (const char *)data, size), *decoded;
    error err;
    struct route_match match = find_route(METHOD_POST, (bytes){text, strcspn(text, "?")});
    for (size_t i = 0; match.route && i < COUNT(match.captured); i++)
        percent_decode(arena, match.captured[i], false, &decoded, &err);
    parameter_list query = {0};
    double number;
    vec2 point;
    const field fields[] = {{"threshold", FIELD_NUMBER, &number}, {"pivot", FIELD_POINT, &point}};
    if (parse_query(arena, text, &query, &err))
        read_parameters(arena, query.items, query.count, fields, COUNT(fields), &err);

    struct guard guard = {0};
    access_level granted;
    guard_host(&guard, text, &err);
    guard_origin(&guard, text, "localhost", &err);
    parse_tokens(arena, (bytes){(const char *)data, size}, &guard.tokens, &err);
    guard_access(&guard, text, ACCESS_WRITE, &granted, &err);
    arena_destroy(arena);
    return 0;
}
