#include "codec/fields.h"

#include "base/bounds.h"
#include "base/buffer.h"
#include "base/number.h"
#include "base/text.h"
#include "codec/field_values.h"

#include <stdio.h>
#include <strings.h>

#define LARGEST_INTEGER 9007199254740992.0

static bool check_range(double number, const field *wanted, const char *label, error *err)
{
    double most = wanted->type == FIELD_INTEGER ? LARGEST_INTEGER : MOST_COORDINATE;
    bool bounded = wanted->min != 0 || wanted->max != 0;
    double min = bounded ? wanted->min : -most, max = bounded && wanted->max >= min ? wanted->max : most;
    if (wanted->positive && number <= 0)
        return fail(err, ERROR_INVALID, "'%s' must be above 0, and is %.15g", label, number);
    if (wanted->not_negative && number < 0)
        return fail(err, ERROR_INVALID, "'%s' must be 0 or more, and is %.15g", label, number);
    if (number < min || number > max)
        return fail(err, ERROR_INVALID, "'%s' must be from %.15g to %.15g, and is %.15g", label,
                    wanted->positive || wanted->not_negative ? fmax(min, 0) : min, max, number);
    return true;
}

bool store_number(double number, const field *wanted, const char *label, error *err)
{
    if (!check_range(number, wanted, label, err))
        return false;
    if (wanted->type == FIELD_NUMBER)
        *(double *)wanted->into = number;
    else if (number == floor(number))
        *(int64_t *)wanted->into = (int64_t)number;
    else
        return fail(err, ERROR_INVALID, "'%s' must be a whole number, and is %.15g", label, number);
    return true;
}

size_t numbers_wanted(const field *wanted)
{
    return wanted->type == FIELD_POINT ? 2 : wanted->count;
}

bool store_item(double number, size_t index, const field *wanted, const char *label, error *err)
{
    memcpy((char *)wanted->into + index * sizeof number, &number, sizeof number);
    return check_range(number, wanted, label, err);
}

bool store_word(const char *text, const field *wanted, const char *label, error *err)
{
    for (int i = 0; wanted->words[i]; i++) {
        if (strcasecmp(text, wanted->words[i]) == 0) {
            memcpy(wanted->into, &i, sizeof i);
            return true;
        }
    }
    char choices[384] = "";
    for (size_t i = 0, size = 0; wanted->words[i] && size < sizeof choices; i++) {
        const char *joint = i == 0 ? "" : wanted->words[i + 1] ? ", " : " or ";
        size += (size_t)snprintf(choices + size, sizeof choices - size, "%s%s", joint, wanted->words[i]);
    }
    return fail(err, ERROR_INVALID, "'%s' must be %s, not '%s'", label, choices, text);
}

static bool fail_type(const json_t *json, const field *wanted, const char *expected, error *err)
{
    return fail(err, ERROR_INVALID, "'%s' must be %s, not %s", wanted->name, expected, json_type_name(json));
}

static bool read_numbers(const json_t *json, const field *wanted, error *err)
{
    size_t count = numbers_wanted(wanted);
    if (!json_is_array(json) || json_array_size(json) != count)
        return fail(err, ERROR_INVALID, "'%s' must be a list of %zu numbers", wanted->name, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(json, i);
        if (!(json_is_number(item) ? store_item(json_number_value(item), i, wanted, wanted->name, err)
                                   : fail_type(item, wanted, "made of numbers", err)))
            return fail_within_index(err, i);
    }
    return true;
}

static bool read_texts(struct arena *arena, const json_t *json, const field *wanted, error *err)
{
    if (!json_is_array(json))
        return fail_type(json, wanted, "a list of texts", err);
    *(text_list *)wanted->into = (text_list){0};
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *item = json_array_get(json, i);
        if (!json_is_string(item))
            return fail_type(item, wanted, "made of texts", err) || fail_within_index(err, i);
        if (!text_list_add(arena, wanted->into, json_string_value(item)))
            return fail_memory(err);
    }
    return true;
}

bool read_field(struct arena *arena, const json_t *json, const field *wanted, error *err)
{
    if (wanted->given)
        *wanted->given = true;
    switch (wanted->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
        return json_is_number(json) ? store_number(json_number_value(json), wanted, wanted->name, err)
                                    : fail_type(json, wanted, "a number", err);
    case FIELD_FLAG:
        *(bool *)wanted->into = json_is_true(json);
        return json_is_boolean(json) || fail_type(json, wanted, "true or false", err);
    case FIELD_TEXT:
        *(const char **)wanted->into = json_string_value(json);
        return json_is_string(json) || fail_type(json, wanted, "text", err);
    case FIELD_WORD:
        return json_is_string(json) ? store_word(json_string_value(json), wanted, wanted->name, err)
                                    : fail_type(json, wanted, "text", err);
    case FIELD_POINT:
    case FIELD_NUMBERS:
        return read_numbers(json, wanted, err);
    case FIELD_TEXTS:
        return read_texts(arena, json, wanted, err);
    default:
        *(const json_t **)wanted->into = json;
        if (wanted->type == FIELD_OBJECT && !json_is_object(json))
            return fail_type(json, wanted, "an object", err);
        return wanted->type != FIELD_ARRAY || json_is_array(json) || fail_type(json, wanted, "a list", err);
    }
}

const field *find_field(const field *fields, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (fields[i].name[0] == name[0] && strcmp(fields[i].name, name) == 0)
            return &fields[i];
    return NULL;
}

static bool fail_unknown(const char *what, const char *name, const field *fields, size_t count, error *err)
{
    nearest_word search = {.typed = name};
    for (size_t i = 0; i < count; i++)
        nearest_offer(&search, fields[i].name);
    if (!search.best)
        return fail(err, ERROR_INVALID, "unknown %s '%s': none is taken here", what, name);
    return fail(err, ERROR_INVALID, "unknown %s '%s'; the nearest known one is '%s'", what, name, search.best);
}

static bool is_present(const json_t *member, const field *wanted)
{
    return member && (!json_is_null(member) || wanted->type == FIELD_ANY);
}

static bool read_members(struct arena *arena, const json_t *object, const field *fields, size_t count, bool strict,
                         error *err)
{
    if (!json_is_object(object))
        return fail(err, ERROR_INVALID, "an object is needed here, not %s", json_type_name(object));
    const char *name;
    const json_t *member;
    size_t required = 0;
    each_member (object, name, member) {
        const field *wanted = find_field(fields, count, name);
        if (!wanted && strict)
            return fail_unknown("field", name, fields, count, err) || fail_within(err, name);
        if (!wanted || !is_present(member, wanted))
            continue;
        if (!read_field(arena, member, wanted, err))
            return fail_within(err, name);
        required += wanted->required;
    }
    for (size_t i = 0; i < count; i++)
        required -= fields[i].required;
    for (size_t i = 0; required != 0 && i < count; i++)
        if (fields[i].required && !is_present(json_object_get(object, fields[i].name), &fields[i]))
            return fail_at(err, fields[i].name, ERROR_INVALID, "the field '%s' is required", fields[i].name);
    return true;
}

bool read_fields(struct arena *arena, const json_t *object, const field *fields, size_t count, error *err)
{
    return read_members(arena, object, fields, count, true, err);
}

bool pick_fields(struct arena *arena, const json_t *object, const field *fields, size_t count, error *err)
{
    return read_members(arena, object, fields, count, false, err);
}

static bool read_flag_text(const char *text, const field *wanted, const char *label, error *err)
{
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes"};
    for (size_t i = 0; i < COUNT(words); i++) {
        if (strcasecmp(*text ? text : "true", words[i]) == 0) {
            *(bool *)wanted->into = i % 2;
            return true;
        }
    }
    return fail(err, ERROR_INVALID, "'%s' must be true or false, not '%s'", label, text);
}

static bool read_numbers_text(const char *text, const field *wanted, const char *label, error *err)
{
    const char *at = text;
    for (size_t i = 0, count = numbers_wanted(wanted); i < count; i++) {
        at += strspn(at, " ");
        bytes item = {at, strcspn(at, ",")};
        double number;
        if (!parse_number(item, &number) || (at[item.size] == ',') != (i + 1 < count))
            return fail(err, ERROR_INVALID, "'%s' must be %zu numbers with commas between, not '%s'", label, count,
                        text);
        if (!store_item(number, i, wanted, label, err))
            return false;
        at += item.size + 1;
    }
    return true;
}

bool read_field_text(struct arena *arena, const char *text, const field *wanted, const char *label, error *err)
{
    double number;
    if (wanted->given)
        *wanted->given = true;
    switch (wanted->type) {
    case FIELD_NUMBER:
    case FIELD_INTEGER:
        if (!parse_number(bytes_of(text), &number))
            return fail(err, ERROR_INVALID, "'%s' must be a finite number%s, not '%s'", label,
                        strchr(text, ',') ? " with a point for its decimals" : "", text);
        return store_number(number, wanted, label, err);
    case FIELD_FLAG:
        return read_flag_text(text, wanted, label, err);
    case FIELD_TEXT:
        *(const char **)wanted->into = text;
        return true;
    case FIELD_WORD:
        return store_word(text, wanted, label, err);
    case FIELD_POINT:
    case FIELD_NUMBERS:
        return read_numbers_text(text, wanted, label, err);
    case FIELD_TEXTS:
        return text_list_add(arena, wanted->into, text) || fail_memory(err);
    default:
        return fail(err, ERROR_INVALID, "'%s' can only be given in JSON", label);
    }
}

static bool has_parameter(const parameter *given, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(given[i].name, name) == 0)
            return true;
    return false;
}

bool read_parameters(struct arena *arena, const parameter *given, size_t given_count, const field *fields, size_t count,
                     error *err)
{
    for (size_t i = 0; i < given_count; i++) {
        const field *wanted = find_field(fields, count, given[i].name);
        if (!wanted)
            return fail_unknown("query parameter", given[i].name, fields, count, err);
        if (wanted->type != FIELD_TEXTS && has_parameter(given, i, wanted->name))
            return fail(err, ERROR_INVALID, "the query parameter '%s' is given twice", wanted->name);
        if (!read_field_text(arena, given[i].value, wanted, wanted->name, err))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (fields[i].required && !has_parameter(given, given_count, fields[i].name))
            return fail(err, ERROR_INVALID, "the query parameter '%s' is required", fields[i].name);
    return true;
}
