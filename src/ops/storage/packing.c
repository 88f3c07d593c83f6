/* Deltas to and from bytes. This layout is in users' databases: a change to it needs a new PACKING. */
#include "ops/storage/delta.h"
#include "ops/storage/keys.h"

#include <endian.h>

#define PACKING 1
#define EASE_SHIFT 4 /* a key's flags are its HAS_ bits, with its ease above them */

static void pack_count(buffer *out, size_t count)
{
    for (; count >= 0x80; count >>= 7)
        buffer_char(out, (char)(count | 0x80));
    buffer_char(out, (char)count);
}

static void pack_number(buffer *out, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    bits = htole64(bits);
    buffer_add(out, &bits, sizeof bits);
}

static void pack_bytes(buffer *out, bytes text)
{
    pack_count(out, text.data ? text.size + 1 : 0);
    if (text.data)
        buffer_add(out, text.data, text.size);
}

static void pack_key(buffer *out, value_type type, const struct key *key)
{
    pack_count(out, key->given | key->ease << EASE_SHIFT);
    pack_number(out, key->time);
    switch (type) {
    case VALUE_NUMBER:
        pack_number(out, key->value.number);
        break;
    case VALUE_SPRITE:
        pack_bytes(out, key->value.sprite ? bytes_of(key->value.sprite) : (bytes){0});
        break;
    case VALUE_FLAG:
        pack_count(out, key->value.flag);
        break;
    case VALUE_TINT:
        for (size_t i = 0; i < COUNT(key->value.tint); i++)
            pack_number(out, key->value.tint[i]);
        break;
    case VALUE_SIDE:
        pack_count(out, key->value.side < 0 ? 0 : key->value.side == 0 ? 1 : 2);
    }
    for (unsigned bit = 1; bit <= key->given; bit <<= 1)
        if (key->given & bit)
            pack_number(out, *key_tangent(key, bit));
}

static void pack_entry(buffer *out, const entry_edit *edit)
{
    pack_bytes(out, bytes_of(edit->name));
    pack_count(out, edit->moved);
    for (int side = BEFORE; side < SIDE_COUNT; side++) {
        pack_count(out, edit->place[side]);
        pack_bytes(out, edit->text[side]);
    }
}

static void pack_track(buffer *out, const track_edit *edit)
{
    value_type type = property_type(edit->property);
    pack_bytes(out, bytes_of(edit->path));
    pack_bytes(out, bytes_of(property_names[edit->property]));
    for (int side = BEFORE; side < SIDE_COUNT; side++) {
        pack_count(out, edit->keys[side].count);
        for (size_t i = 0; i < edit->keys[side].count; i++)
            pack_key(out, type, &edit->keys[side].items[i]);
    }
}

bool delta_pack(struct arena *arena, const delta *difference, bytes *packed, error *err)
{
    buffer out = {0};
    pack_count(&out, PACKING);
    pack_number(&out, difference->reach[BEFORE]);
    pack_number(&out, difference->reach[AFTER]);
    for (section which = 0; which < SECTION_COUNT; which++) {
        pack_count(&out, difference->sections[which].count);
        for (size_t i = 0; i < difference->sections[which].count; i++)
            pack_entry(&out, &difference->sections[which].items[i]);
    }
    pack_count(&out, difference->tracks.count);
    for (size_t i = 0; i < difference->tracks.count; i++)
        pack_track(&out, &difference->tracks.items[i]);
    return buffer_keep(&out, arena, packed, err);
}

/* A failure sticks, and from then on every read gives zero. */
typedef struct {
    struct arena *arena;
    bytes rest;
    bool damaged, exhausted;
} unpacker;

static const char *take(unpacker *in, size_t size)
{
    in->damaged = in->damaged || size > in->rest.size;
    if (in->damaged || in->exhausted)
        return NULL;
    const char *taken = in->rest.data;
    in->rest = (bytes){taken + size, in->rest.size - size};
    return taken;
}

static size_t unpack_count(unpacker *in, size_t most)
{
    uint64_t count = 0;
    const char *byte = NULL;
    for (int shift = 0; shift < 63 && (byte = take(in, 1)); shift += 7) {
        count |= (uint64_t)(*byte & 0x7f) << shift;
        if (!(*byte & 0x80))
            break;
    }
    in->damaged = in->damaged || count > most;
    return in->damaged ? 0 : (size_t)count;
}

static double unpack_number(unpacker *in)
{
    uint64_t bits = 0;
    double number;
    const char *stored = take(in, sizeof bits);
    if (stored)
        memcpy(&bits, stored, sizeof bits);
    bits = le64toh(bits);
    memcpy(&number, &bits, sizeof number);
    in->damaged = in->damaged || !isfinite(number);
    return number;
}

static bytes unpack_bytes(unpacker *in)
{
    size_t size = unpack_count(in, in->rest.size);
    const char *stored = size-- > 0 ? take(in, size) : NULL;
    const char *copy = stored ? arena_slice(in->arena, stored, size) : NULL;
    in->exhausted = in->exhausted || (stored && !copy);
    return (bytes){copy, copy ? size : 0};
}

static const char *unpack_name(unpacker *in)
{
    const char *name = unpack_bytes(in).data;
    in->damaged = in->damaged || !name;
    return name ? name : "";
}

/* Each item takes at least one byte, which bounds what a damaged count can ask for. */
static void *unpack_list(unpacker *in, size_t *count, size_t size)
{
    *count = unpack_count(in, in->rest.size);
    void *items = *count > 0 ? arena_array(in->arena, *count, size) : NULL;
    in->exhausted = in->exhausted || (*count > 0 && !items);
    *count = items ? *count : 0;
    return items;
}

static void unpack_key(unpacker *in, value_type type, struct key *key)
{
    size_t flags = unpack_count(in, ((EASE_SMOOTH + 1) << EASE_SHIFT) - 1);
    key->given = (uint8_t)(flags & ((1U << EASE_SHIFT) - 1));
    key->ease = (ease)(flags >> EASE_SHIFT);
    key->time = unpack_number(in);
    switch (type) {
    case VALUE_NUMBER:
        key->value.number = unpack_number(in);
        break;
    case VALUE_SPRITE:
        key->value.sprite = unpack_bytes(in).data;
        break;
    case VALUE_FLAG:
        key->value.flag = unpack_count(in, 1);
        break;
    case VALUE_TINT:
        for (size_t i = 0; i < COUNT(key->value.tint); i++)
            key->value.tint[i] = unpack_number(in);
        break;
    case VALUE_SIDE:
        key->value.side = (int)unpack_count(in, 2) - 1;
    }
    for (unsigned bit = 1; bit <= key->given; bit <<= 1)
        if (key->given & bit)
            *key_tangent(key, bit) = unpack_number(in);
}

static void unpack_entry(unpacker *in, entry_edit *edit)
{
    edit->name = unpack_name(in);
    edit->moved = unpack_count(in, 1);
    for (int side = BEFORE; side < SIDE_COUNT; side++) {
        edit->place[side] = unpack_count(in, UINT32_MAX);
        edit->text[side] = unpack_bytes(in);
    }
}

static void unpack_track(unpacker *in, track_edit *edit)
{
    edit->path = unpack_name(in);
    const char *name = unpack_name(in);
    while (edit->property + 1 < PROPERTY_COUNT && strcmp(name, property_names[edit->property]) != 0)
        edit->property++;
    in->damaged = in->damaged || strcmp(name, property_names[edit->property]) != 0;
    value_type type = property_type(edit->property);
    for (int side = BEFORE; side < SIDE_COUNT; side++) {
        key_list *keys = &edit->keys[side];
        keys->items = unpack_list(in, &keys->count, sizeof *keys->items);
        for (size_t i = 0; i < keys->count; i++)
            unpack_key(in, type, &keys->items[i]);
    }
}

bool delta_unpack(struct arena *arena, bytes packed, delta *difference, error *err)
{
    unpacker in = {arena, packed};
    *difference = (delta){0};
    in.damaged = unpack_count(&in, PACKING) != PACKING;
    difference->reach[BEFORE] = unpack_number(&in);
    difference->reach[AFTER] = unpack_number(&in);
    for (section which = 0; which < SECTION_COUNT; which++) {
        entry_edits *edits = &difference->sections[which];
        edits->items = unpack_list(&in, &edits->count, sizeof *edits->items);
        for (size_t i = 0; i < edits->count; i++)
            unpack_entry(&in, &edits->items[i]);
    }
    difference->tracks.items = unpack_list(&in, &difference->tracks.count, sizeof(track_edit));
    for (size_t i = 0; i < difference->tracks.count; i++)
        unpack_track(&in, &difference->tracks.items[i]);
    if (in.exhausted)
        return fail_memory(err);
    return (!in.damaged && in.rest.size == 0) ||
           fail(err, ERROR_SYSTEM, "a stored version in the database is damaged: restore a backup");
}
