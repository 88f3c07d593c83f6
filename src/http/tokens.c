#include "http/tokens.h"

#include "base/text.h"

#include <nettle/memops.h>
#include <strings.h>

#define BLANKS " \t"

/* ACCESS_OPEN when the word is no mark. */
static access_level marked_access(const char *word)
{
    static const char *const marks[] = {"read-only", "read-write", "readonly", "readwrite", "ro", "rw"};
    for (size_t i = 0; word && i < COUNT(marks); i++)
        if (strcasecmp(word, marks[i]) == 0)
            return i % 2 ? ACCESS_WRITE : ACCESS_READ;
    return ACCESS_OPEN;
}

static bool parse_line(struct arena *arena, char *line, size_t number, token_list *tokens, error *err)
{
    const char *words[3] = {0};
    for (size_t i = 0; i < COUNT(words); i++) {
        words[i] = strtok_r(line, BLANKS, &line);
        if (!words[i] || *words[i] == '#') {
            words[i] = NULL;
            break;
        }
    }
    if (!words[0])
        return true;
    bool mark_first = marked_access(words[0]) != ACCESS_OPEN;
    const char *secret = words[mark_first], *mark = words[!mark_first];
    if (!secret || words[2] || (mark && marked_access(mark) == ACCESS_OPEN))
        return fail(err, ERROR_INVALID, "line %zu must be a token, alone or followed by 'read-only'", number);
    for (const char *at = secret; *at; at++)
        if (*at < '!' || *at > '~')
            return fail(err, ERROR_INVALID, "the token on line %zu must be printable ASCII", number);
    if (token_access(tokens, bytes_of(secret)) != ACCESS_OPEN)
        return fail(err, ERROR_INVALID, "the token on line %zu is listed twice; keep one", number);
    struct token *token = list_add(arena, tokens);
    if (!token)
        return fail_memory(err);
    sha256_text(bytes_of(secret), token->digest);
    token->access = mark ? marked_access(mark) : ACCESS_WRITE;
    return true;
}

bool parse_tokens(struct arena *arena, bytes text, token_list *tokens, error *err)
{
    text = without_bom(text);
    char *rest = arena_slice(arena, text.data, text.size);
    if (!rest)
        return fail_memory(err);
    if (strlen(rest) < text.size)
        return fail(err, ERROR_UNREADABLE, "it is not plain text; save it as UTF-8");
    for (char *at = strchr(rest, '\r'); at; at = strchr(at + 1, '\r'))
        *at = at[1] == '\n' ? ' ' : '\n';
    for (size_t number = 1; rest; number++)
        if (!parse_line(arena, strsep(&rest, "\n"), number, tokens, err))
            return false;
    return tokens->count > 0 || fail(err, ERROR_INVALID, "it holds no token; write one a line");
}

access_level token_access(const token_list *tokens, bytes token)
{
    char digest[SHA256_TEXT];
    sha256_text(token, digest);
    unsigned access = ACCESS_OPEN;
    for (size_t i = 0; i < tokens->count; i++)
        access |= tokens->items[i].access * (unsigned)memeql_sec(digest, tokens->items[i].digest, sizeof digest);
    return (access_level)access;
}
