#include "base/number.h"
#include "base/text.h"
#include "codec/field_values.h"

#define LARGEST_SKIMMED 1024

/* Each function takes a place in a NUL-terminated copy of the text, and gives the place after what it read, or NULL. */

static char *skip_blanks(char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

static char *skip_mark(char *at, char mark)
{
    at = at ? skip_blanks(at) : NULL;
    return at && *at == mark ? skip_blanks(at + 1) : NULL;
}

/* Ends the text in place. */
static char *skim_text(char *at, const char **text)
{
    if (*at != '"')
        return NULL;
    *text = ++at;
    while ((signed char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    if (*at != '"')
        return NULL;
    *at = '\0';
    return at + 1;
}

static char *skip_digits(char *at)
{
    if (!is_digit(*at))
        return NULL;
    while (is_digit(*at))
        at++;
    return at;
}

/* An exponent is left unread, so that what follows the number is then no comma or bracket. */
static char *skim_number(char *at, double *number)
{
    char *end = at + (*at == '-');
    end = *end == '0' ? end + 1 : skip_digits(end);
    bool is_whole = end && *end != '.';
    if (end && !is_whole)
        end = skip_digits(end + 1);
    if (!end || !parse_number((bytes){at, (size_t)(end - at)}, number))
        return NULL;
    if (is_whole && *number == 0)
        *number = 0; /* jansson reads -0 as the integer 0 */
    return end;
}

static char *skim_numbers(char *at, const field *wanted, error *err)
{
    for (size_t i = 0; at && i < numbers_wanted(wanted); i++) {
        double number = 0;
        at = skip_mark(at, i == 0 ? '[' : ',');
        at = at ? skim_number(at, &number) : NULL;
        if (at && !store_item(number, i, wanted, wanted->name, err))
            return NULL;
    }
    return skip_mark(at, ']');
}

static char *skim_value(char *at, const field *wanted, error *err)
{
    double number = 0;
    const char *word = NULL;
    switch (wanted->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
        at = skim_number(at, &number);
        return at && store_number(number, wanted, wanted->name, err) ? at : NULL;
    case FIELD_FLAG:
        *(bool *)wanted->into = *at == 't';
        word = *at == 't' ? "true" : "false";
        return text_starts_with(at, word) ? at + strlen(word) : NULL;
    case FIELD_TEXT:
        return skim_text(at, wanted->into);
    case FIELD_WORD:
        at = skim_text(at, &word);
        return at && store_word(word, wanted, wanted->name, err) ? at : NULL;
    case FIELD_POINT:
    case FIELD_NUMBERS:
        return skim_numbers(at, wanted, err);
    default:
        return NULL;
    }
}

static char *skim_member(char *at, const field *fields, size_t count, uint64_t *seen)
{
    const char *name = NULL;
    at = skip_mark(skim_text(at, &name), ':');
    const field *wanted = at ? find_field(fields, count, name) : NULL;
    if (!wanted || *seen >> (wanted - fields) & 1)
        return NULL;
    *seen |= (uint64_t)1 << (wanted - fields);
    if (wanted->given)
        *wanted->given = true;
    error unused;
    return skim_value(at, wanted, &unused);
}

bool skim_fields(struct arena *arena, bytes text, const field *fields, size_t count)
{
    uint64_t seen = 0;
    char *copy = text.size <= LARGEST_SKIMMED && count <= 64 ? arena_slice(arena, text.data, text.size) : NULL;
    char *at = skip_mark(copy, '{');
    for (char *member = at; member; member = skip_mark(at, ','))
        at = skim_member(member, fields, count, &seen);
    for (size_t i = 0; at && i < count; i++)
        if (fields[i].required && !(seen >> i & 1))
            return false;
    at = skip_mark(at, '}');
    return at && at == copy + text.size;
}
