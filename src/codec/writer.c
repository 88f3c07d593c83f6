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

/* Tests eight bytes at once: each term sets a byte's top bit if it is a control, a quote, a backslash or not ASCII. */
static bool is_plain(uint64_t word)
{
    const uint64_t ones = 0x0101010101010101;
    return !(((word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | word) & ones * 0x80);
}

/* False, with part of the text copied, when it needs escapes. */
static bool copy_plain(char *out, bytes text)
{
    uint64_t word;
    if (text.size < sizeof word) {
        word = 0x2020202020202020;
        for (size_t i = 0; i < text.size; i++) {
            out[i] = text.data[i];
            word = word << 8 | (unsigned char)text.data[i];
        }
        return is_plain(word);
    }
    for (size_t at = 0, last = text.size - sizeof word;; at += sizeof word) {
        if (at > last)
            at = last;
        memcpy(&word, text.data + at, sizeof word);
        memcpy(out + at, &word, sizeof word);
        if (!is_plain(word))
            return false;
        if (at == last)
            return true;
    }
}

static void add_quoted(buffer *out, bytes text)
{
    char *end = buffer_reserve(out, text.size + 2);
    if (!end)
        return;
    *end = '"';
    out->size++;
    if (copy_plain(end + 1, text))
        out->size += text.size;
    else
        add_escaped(out, text);
    buffer_char(out, '"');
}

static void begin_value(writer *json, const char *name)
{
    if (json->after_value)
        buffer_char(json->out, ',');
    json->after_value = true;
    if (name) {
        add_quoted(json->out, bytes_of(name));
        buffer_char(json->out, ':');
    }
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
        add_quoted(json->out, bytes_of(text));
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
    const double numbers[] = {matrix->a, matrix->b, matrix->c, matrix->d, matrix->tx, matrix->ty};
    begin_value(json, name);
    char *start = buffer_reserve(json->out, COUNT(numbers) * (NUMBER_ROOM + 1) + 1), *end = start;
    if (!start)
        return;
    for (size_t i = 0; i < COUNT(numbers); i++) {
        *end++ = i ? ',' : '[';
        end += format_rounded(end, numbers[i]);
    }
    *end++ = ']';
    json->out->size += (size_t)(end - start);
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
