#include "codec/json.h"

#include "base/bounds.h"
#include "base/text.h"
#include "codec/writer.h"

#include <setjmp.h>
#include <stdlib.h>

/* jansson's allocator is process-wide, so the parse in hand is found through its thread. Its lexer does not check
 * every allocation; since all it has made is in the arena, running out jumps straight out of it. */
struct parse {
    struct arena *arena;
    jmp_buf out_of_memory;
};

static _Thread_local struct parse *parse_in_hand;

static void *allocate(size_t size)
{
    if (!parse_in_hand)
        return malloc(size);
    void *memory = arena_raw(parse_in_hand->arena, size, 1);
    if (!memory)
        longjmp(parse_in_hand->out_of_memory, 1);
    return memory;
}

static void release(void *memory)
{
    if (!parse_in_hand)
        free(memory);
}

__attribute__((constructor)) void json_setup(void)
{
    json_set_alloc_funcs(allocate, release);
    json_object_seed(0);
}

/* False when the arena ran out. */
static bool load(struct arena *arena, bytes text, size_t flags, const json_t **json, json_error_t *fault)
{
    struct parse parse;
    parse.arena = arena;
    parse_in_hand = &parse;
    if (setjmp(parse.out_of_memory)) {
        parse_in_hand = NULL;
        return false;
    }
    *json = json_loadb(text.data ? text.data : "", text.size, flags | JSON_DECODE_ANY, fault);
    parse_in_hand = NULL;
    return true;
}

/* Windows PowerShell writes UTF-16 unless told otherwise. */
static bool convert_utf16(struct arena *arena, bytes *text, error *err)
{
    const unsigned char *in = (const unsigned char *)text->data;
    bool little = text->size >= 2 && in[0] == 0xFF && in[1] == 0xFE;
    bool big = text->size >= 2 && in[0] == 0xFE && in[1] == 0xFF;
    if (!little && !big)
        return true;
    char *out = arena_raw(arena, text->size / 2, 3);
    if (!out)
        return fail_memory(err);
    size_t size = 0;
    for (size_t at = 2; at + 1 < text->size; at += 2) {
        uint32_t code = (uint32_t)in[at + little] << 8 | in[at + big];
        uint32_t next = at + 3 < text->size ? (uint32_t)in[at + 2 + little] << 8 | in[at + 2 + big] : 0;
        if ((code & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        size += utf8_encode(code, out + size);
    }
    *text = (bytes){out, size};
    return true;
}

static bool nests_within(const json_t *json, int levels)
{
    const char *name;
    const json_t *member;
    if (!json_is_object(json) && !json_is_array(json))
        return true;
    if (levels == 0)
        return false;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!nests_within(json_array_get(json, i), levels - 1))
            return false;
    each_member (json, name, member)
        if (!nests_within(member, levels - 1))
            return false;
    return true;
}

static bool parse_with(struct arena *arena, bytes text, size_t flags, const json_t **json, error *err)
{
    json_error_t fault;
    if (!convert_utf16(arena, &text, err))
        return false;
    text = without_bom(text);
    if (!load(arena, text, flags, json, &fault))
        return fail_memory(err);
    /* JavaScript prints 1e20 as digits, which overflow an integer. Only then are 64-bit integers given up. */
    if (!*json && json_error_code(&fault) == json_error_numeric_overflow &&
        !load(arena, text, flags | JSON_DECODE_INT_AS_REAL, json, &fault))
        return fail_memory(err);
    if (*json ? !nests_within(*json, MOST_JSON_DEPTH) : json_error_code(&fault) == json_error_stack_overflow)
        return fail(err, ERROR_TOO_LARGE, "JSON may nest at most %d levels deep", MOST_JSON_DEPTH);
    if (*json)
        return true;
    if (json_error_code(&fault) == json_error_null_character)
        return fail(err, ERROR_UNREADABLE, "the JSON holds \\u0000 at line %d, which no text may", fault.line);
    return fail(err, ERROR_UNREADABLE, "the JSON cannot be read at line %d, column %d: %s%s", fault.line, fault.column,
                fault.text, json_error_code(&fault) == json_error_invalid_utf8 ? "; save it as UTF-8" : "");
}

const json_t *parse_json(struct arena *arena, bytes text, error *err)
{
    const json_t *json = NULL;
    return parse_with(arena, text, JSON_REJECT_DUPLICATES, &json, err) ? json : NULL;
}

const json_t *parse_foreign_json(struct arena *arena, bytes text, error *err)
{
    const json_t *json = NULL;
    return parse_with(arena, text, JSON_DECODE_INT_AS_REAL, &json, err) ? json : NULL;
}

static void write_any(writer *out, const char *name, const json_t *json)
{
    const char *key;
    const json_t *member;
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        open_object(out, name);
        each_member (json, key, member)
            write_any(out, key, member);
        close_object(out);
        break;
    case JSON_ARRAY:
        open_array(out, name);
        for (size_t i = 0; i < json_array_size(json); i++)
            write_any(out, NULL, json_array_get(json, i));
        close_array(out);
        break;
    case JSON_STRING:
        write_text(out, name, json_string_value(json));
        break;
    case JSON_INTEGER:
        write_integer(out, name, json_integer_value(json));
        break;
    case JSON_REAL:
        write_exact(out, name, json_real_value(json));
        break;
    case JSON_NULL:
        write_null(out, name);
        break;
    default:
        write_flag(out, name, json_is_true(json));
    }
}

const char *json_to_text(struct arena *arena, const json_t *json)
{
    buffer out = {0};
    bytes text;
    error ignored;
    write_any(&(writer){.out = &out}, NULL, json);
    return buffer_keep(&out, arena, &text, &ignored) ? text.data : NULL;
}

const char *json_type_name(const json_t *json)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list", [JSON_STRING] = "text", [JSON_INTEGER] = "a number",
        [JSON_REAL] = "a number",    [JSON_TRUE] = "true",    [JSON_FALSE] = "false", [JSON_NULL] = "null",
    };
    return json ? names[json_typeof(json)] : "nothing";
}
