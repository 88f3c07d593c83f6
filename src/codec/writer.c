#include "codec/writer.h"

#include "base/number.h"
#include "base/text.h"

static void add_escaped(buffer *out, bytes text)
{
    for (size_t at = 0, size; at < text.size; at += size ? size : 1) {
        uint32_t code = 0;
        size = utf8_decode(text.data + at, text.size - at, &code);
        if (size == 0)
            buffer_text(out, REPLACEMENT_CHARACTER);
        else if (code == '"' || code == '\\')
            buffer_add(out, (char[]){'\\', (char)code}, 2);
        else if (code < ' ')
            buffer_format(out, code == '\n' ? "\\n" : "\\u%04x", code);
        else
            buffer_add(out, text.data + at, size);
    }
}

/* Sixteen bytes at once, in whatever vector unit the target has. */
typedef signed char chunk __attribute__((vector_size(16)));
typedef uint64_t words __attribute__((vector_size(16)));

#define SPACES 0x2020202020202020

/* Marks each byte that is a control, a quote, a backslash or (being negative) not ASCII. */
static inline chunk awkward_bytes(chunk part)
{
    return (part < ' ') | (part == '"') | (part == '\\');
}

static inline chunk copy_chunk(char *out, const char *text)
{
    chunk part;
    memcpy(out, memcpy(&part, text, sizeof part), sizeof part);
    return awkward_bytes(part);
}

/* False when the text needs escapes. */
static inline bool copy_plain(char *out, bytes text)
{
    chunk awkward;
    if (text.size >= sizeof(chunk)) {
        size_t last = text.size - sizeof(chunk);
        awkward = copy_chunk(out + last, text.data + last);
        for (size_t at = 0; at < last; at += sizeof(chunk))
            awkward |= copy_chunk(out + at, text.data + at);
    } else {
        /* Two pieces that overlap cover a short text without reading past its end. */
        uint64_t halves[2] = {SPACES, SPACES};
        if (text.size >= 8) {
            memcpy(out, memcpy(&halves[0], text.data, 8), 8);
            memcpy(out + text.size - 8, memcpy(&halves[1], text.data + text.size - 8, 8), 8);
        } else if (text.size >= 4) {
            memcpy(out, memcpy(&halves[0], text.data, 4), 4);
            memcpy(out + text.size - 4, memcpy(&halves[1], text.data + text.size - 4, 4), 4);
        } else {
            for (size_t i = 0; i < text.size; i++)
                halves[0] = halves[0] << 8 | (unsigned char)(out[i] = text.data[i]);
        }
        awkward = awkward_bytes((chunk)(words){halves[0], halves[1]});
    }
    return !(((words)awkward)[0] | ((words)awkward)[1]);
}

/* Appends `before` unless it is NUL, the text in quotes, and `after` unless it is NUL. */
static void add_quoted(buffer *out, char before, bytes text, char after)
{
    char *start = buffer_reserve(out, text.size + 4), *end = start;
    if (!start)
        return;
    *end = before;
    end += before != '\0';
    *end++ = '"';
    if (copy_plain(end, text)) {
        end += text.size;
    } else {
        out->size += (size_t)(end - start);
        add_escaped(out, text);
        start = end = buffer_reserve(out, 2);
        if (!start)
            return;
    }
    *end++ = '"';
    *end = after;
    out->size += (size_t)(end - start) + (after != '\0');
}

void write_name(writer *json, bytes name)
{
    add_quoted(json->out, json->after_value ? ',' : '\0', name, ':');
    json->after_value = false;
}

static inline void begin_value(writer *json, const char *name)
{
    if (name)
        write_name(json, bytes_of(name));
    else if (json->after_value)
        buffer_char(json->out, ',');
    json->after_value = true;
}

static void open_with(writer *json, const char *name, char bracket)
{
    begin_value(json, name);
    buffer_char(json->out, bracket);
    json->after_value = false;
}

static void close_with(writer *json, char bracket)
{
    buffer_char(json->out, bracket);
    json->after_value = true;
}

void open_object(writer *json, const char *name)
{
    open_with(json, name, '{');
}

void close_object(writer *json)
{
    close_with(json, '}');
}

void open_array(writer *json, const char *name)
{
    open_with(json, name, '[');
}

void close_array(writer *json)
{
    close_with(json, ']');
}

void write_raw(writer *json, const char *name, bytes text)
{
    begin_value(json, name);
    buffer_add(json->out, text.data, text.size);
}

void write_null(writer *json, const char *name)
{
    write_raw(json, name, bytes_of("null"));
}

void write_flag(writer *json, const char *name, bool flag)
{
    write_raw(json, name, flag ? bytes_of("true") : bytes_of("false"));
}

void write_text(writer *json, const char *name, const char *text)
{
    begin_value(json, name);
    if (text)
        add_quoted(json->out, '\0', bytes_of(text), '\0');
    else
        buffer_text(json->out, "null");
}

void write_optional_text(writer *json, const char *name, const char *text)
{
    if (text)
        write_text(json, name, text);
}

/* Where a number may be formatted, or NULL. */
static char *begin_number(writer *json, const char *name)
{
    begin_value(json, name);
    return buffer_reserve(json->out, NUMBER_ROOM);
}

void write_number(writer *json, const char *name, double number)
{
    char *end = begin_number(json, name);
    json->out->size += end ? format_rounded(end, number) : 0;
}

void write_exact(writer *json, const char *name, double number)
{
    char *end = begin_number(json, name);
    json->out->size += end ? format_exact(end, number) : 0;
}

void write_integer(writer *json, const char *name, int64_t number)
{
    char *end = begin_number(json, name);
    json->out->size += end ? format_integer(end, number) : 0;
}

void write_numbers(writer *json, const char *name, const double *numbers, size_t count)
{
    open_array(json, name);
    for (size_t i = 0; i < count; i++)
        write_number(json, NULL, numbers[i]);
    close_array(json);
}

void write_exact_numbers(writer *json, const char *name, const double *numbers, size_t count)
{
    open_array(json, name);
    for (size_t i = 0; i < count; i++)
        write_exact(json, NULL, numbers[i]);
    close_array(json);
}

void write_matrix(writer *json, const char *name, const affine *matrix)
{
    begin_value(json, name);
    char *start = buffer_reserve(json->out, MATRIX_ROOM + 2);
    if (!start)
        return;
    size_t size = format_matrix(start + 1, matrix);
    start[0] = '[';
    start[size + 1] = ']';
    json->out->size += size + 2;
}

void write_texts(writer *json, const char *name, const text_list *texts)
{
    open_array(json, name);
    for (size_t i = 0; i < texts->count; i++)
        write_text(json, NULL, texts->items[i]);
    close_array(json);
}

void write_notices(writer *json, const char *name, const notice_list *notices)
{
    open_array(json, name);
    for (size_t i = 0; i < notices->count; i++)
        write_text(json, NULL, notices->items[i].message);
    close_array(json);
}
