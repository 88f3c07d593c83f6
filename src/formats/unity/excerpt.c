#include "formats/unity/excerpt.h"

#include "base/bounds.h"
#include "base/text.h"

#include <stdio.h>

#define NOT_SKIPPING SIZE_MAX

struct cutter {
    struct arena *arena;
    struct excerpt *out;
    const unity_wanted *wanted;
    const unity_wanted *rule; /* for the present document; NULL keeps all of it */
    bool in_document, document_skipped;
    size_t member_indent; /* of the body's members; 0 until the first */
    size_t skip_indent;   /* of the key whose value is being skipped */
    size_t list_indent;   /* of the outermost list that is open; 0 outside one */
    excerpt_line at;
};

static bool starts_with(bytes text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size && memcmp(text.data, prefix, size) == 0;
}

static bool check_is_text(bytes file, error *err)
{
    if (file.size > MOST_YAML_BYTES)
        return fail(err, ERROR_TOO_LARGE, "it is larger than %zu MiB; split it in Unity", MOST_YAML_BYTES / MIB);
    if (without_bom(file).size == 0)
        return fail(err, ERROR_UNREADABLE, "it is empty; restore it from version control");
    if (starts_with(without_bom(file), "version https://git-lfs"))
        return fail(err, ERROR_UNREADABLE, "it is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    if (starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff"))
        return fail(err, ERROR_UNREADABLE, "it is UTF-16 text, which Unity never writes; save it as UTF-8");
    if (memchr(file.data, 0, file.size))
        return fail(err, ERROR_UNREADABLE,
                    "it is binary-serialised; in Unity set Edit > Project Settings > Editor > Asset Serialization to "
                    "Force Text, and save the project");
    return true;
}

static bool note_line(struct cutter *cutter)
{
    excerpt_line *line = list_add(cutter->arena, &cutter->out->lines);
    if (line)
        *line = cutter->at;
    return line != NULL;
}

/* The value of the \uXXXX at the start of `text`, or 0. */
static uint32_t escaped_unit(const char *text)
{
    uint32_t unit = 0;
    if (text[0] != '\\' || text[1] != 'u')
        return 0;
    for (size_t i = 2; i < 6; i++) {
        int digit = hex_value(text[i]);
        if (digit < 0)
            return 0;
        unit = unit * 16 + (uint32_t)digit;
    }
    return unit;
}

/* Unity escapes an emoji as two surrogates, which libyaml refuses. Writes 10 bytes for 12, and a NUL. */
static bool join_surrogates(const char *text, char *out)
{
    uint32_t high = escaped_unit(text), low = escaped_unit(text + 6);
    if ((high & 0xFC00) != 0xD800 || (low & 0xFC00) != 0xDC00)
        return false;
    snprintf(out, 11, "\\U%08X", 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF));
    return true;
}

static bool is_yaml_break(bytes rest)
{
    return rest.data[0] == '\r' || starts_with(rest, "\xc2\x85") || starts_with(rest, "\xe2\x80\xa8") ||
           starts_with(rest, "\xe2\x80\xa9");
}

static bool keep_line(struct cutter *cutter, bytes line, size_t indent)
{
    char *out = cutter->out->text + cutter->out->size;
    size_t i = indent;
    memset(out, ' ', indent);
    out += indent;
    /* A slice without a name is an empty key in the name table. */
    if (indent >= 2 && starts_with((bytes){line.data + i, line.size - i}, ": ")) {
        *out++ = '\'';
        *out++ = '\'';
    }
    while (i < line.size) {
        unsigned char byte = (unsigned char)line.data[i];
        if (byte == '\\' && line.size - i >= 12 && join_surrogates(line.data + i, out)) {
            out += 10;
            i += 12;
            continue;
        }
        if ((byte == '\r' || byte >= 0xc2) && is_yaml_break((bytes){line.data + i, line.size - i}) &&
            !note_line(cutter))
            return false;
        *out++ = line.data[i++];
    }
    *out++ = '\n';
    cutter->out->size = (size_t)(out - cutter->out->text);
    return note_line(cutter);
}

static const unity_wanted *find_rule(const unity_wanted *wanted, int class_id)
{
    for (; wanted && wanted->members; wanted++)
        if (wanted->class_id == class_id || wanted->class_id == ANY_CLASS)
            return wanted;
    return NULL;
}

static bool begin_document(struct cutter *cutter, struct unity_document header)
{
    cutter->rule = find_rule(cutter->wanted, header.class_id);
    cutter->in_document = true;
    cutter->document_skipped = cutter->wanted && !cutter->rule;
    cutter->member_indent = cutter->list_indent = 0;
    cutter->skip_indent = NOT_SKIPPING;
    if (cutter->document_skipped)
        return true;
    struct unity_document *document = list_add(cutter->arena, &cutter->out->documents);
    if (!document)
        return false;
    *document = header;
    return keep_line(cutter, bytes_of("---"), 0);
}

/* "--- !u!4 &123 stripped", or a bare "---". */
static bool read_header(bytes line, struct unity_document *header)
{
    char text[96], *position = NULL;
    if (line.size >= sizeof text)
        return false;
    memcpy(text, line.data, line.size);
    text[line.size] = '\0';
    for (char *word = strtok_r(text + 3, " \t", &position); word; word = strtok_r(NULL, " \t", &position)) {
        int64_t class_id = 0;
        if (text_starts_with(word, "!u!") && unity_integer(word + 3, &class_id) && class_id >= 0 &&
            class_id <= INT32_MAX)
            header->class_id = (int)class_id;
        else if (text_equal(word, "stripped"))
            header->stripped = true;
        else if (word[0] != '&' || !unity_integer(word + 1, &header->file_id))
            return false;
    }
    return true;
}

/* The size of the plain key that starts `text`, or 0. */
static size_t key_size(bytes text)
{
    size_t size = 0;
    while (size < text.size && text.data[size] != ':' && text.data[size] != ' ' && text.data[size] != '#')
        size++;
    bool is_key = size < text.size && text.data[size] == ':' && (size + 1 == text.size || text.data[size + 1] == ' ');
    return is_key ? size : 0;
}

static bool is_listed(const char *const *names, const char *key, size_t size)
{
    for (; names && *names; names++)
        if (**names == *key && strncmp(*names, key, size) == 0 && (*names)[size] == '\0')
            return true;
    return false;
}

/* A skipped value ends at the next key or item that is no deeper than its own key. Other shallow lines belong to it:
 * its own items, and the closing quote of a text, which Unity puts in the first column. */
static bool is_wanted(struct cutter *cutter, bytes line, size_t indent)
{
    if (!cutter->rule)
        return true;
    if (indent > cutter->skip_indent)
        return false;
    bytes rest = {line.data + indent, line.size - indent};
    size_t key = key_size(rest);
    if (cutter->skip_indent != NOT_SKIPPING && !key && !(indent < cutter->skip_indent && starts_with(rest, "- ")))
        return false;
    cutter->skip_indent = NOT_SKIPPING;
    if (key && (indent == 0 || cutter->member_indent == 0))
        cutter->member_indent = indent;
    if (key && indent <= cutter->list_indent)
        cutter->list_indent = 0;
    if (!cutter->list_indent && starts_with(rest, "- "))
        cutter->list_indent = indent;
    if (!key || indent == 0)
        return true;
    bool skip = indent == cutter->member_indent
                    ? !is_listed(cutter->rule->members, rest.data, key)
                    : cutter->list_indent && is_listed(cutter->rule->dropped, rest.data, key);
    if (skip)
        cutter->skip_indent = indent;
    return !skip;
}

static bool cut_line(struct cutter *cutter, bytes line, error *err)
{
    size_t indent = 0;
    while (indent < line.size && line.data[indent] == ' ')
        indent++;
    if (indent == 0 && starts_with(line, "<<<<<<< "))
        return fail(err, ERROR_UNREADABLE, "line %u starts an unresolved merge conflict; finish the merge",
                    cutter->at.number);
    if (indent == 0 && starts_with(line, "---")) {
        struct unity_document header = {0};
        if (!read_header(line, &header))
            return fail(err, ERROR_UNREADABLE,
                        "line %u is not an object header such as '--- !u!4 &400000'; restore the file from version "
                        "control",
                        cutter->at.number);
        return begin_document(cutter, header) || fail_memory(err);
    }
    if (!cutter->in_document) {
        if (indent == line.size || line.data[indent] == '%' || line.data[indent] == '#')
            return true;
        if (!begin_document(cutter, (struct unity_document){0}))
            return fail_memory(err);
    }
    if (cutter->document_skipped || !is_wanted(cutter, line, indent))
        return true;
    return keep_line(cutter, line, indent) || fail_memory(err);
}

bool excerpt_make(struct arena *arena, bytes file, const unity_wanted *wanted, struct excerpt *excerpt, error *err)
{
    if (!check_is_text(file, err))
        return false;
    /* A line of five bytes can grow by two; the rest is room for a first header and a last line break. */
    *excerpt = (struct excerpt){.text = arena_raw(arena, file.size + file.size / 2 + 16, 1)};
    if (!excerpt->text)
        return fail_memory(err);
    struct cutter cutter = {.arena = arena, .out = excerpt, .wanted = wanted};
    char separator = memchr(file.data, '\n', file.size) ? '\n' : '\r';
    const char *end = file.data + file.size;
    for (const char *start = without_bom(file).data; start < end;) {
        const char *stop = memchr(start, separator, (size_t)(end - start));
        const char *next = stop ? stop + 1 : end;
        bytes line = {start, (size_t)((stop ? stop : end) - start)};
        while (line.size && line.data[line.size - 1] == '\r')
            line.size--;
        cutter.at = (excerpt_line){cutter.at.number + 1, (uint32_t)(start - file.data), (uint32_t)(next - file.data)};
        if (!cut_line(&cutter, line, err))
            return false;
        start = next;
    }
    return true;
}
