#include "ops/storage/keys.h"

#include "base/bounds.h"

#include <stdatomic.h>
#include <stdlib.h>

struct key_block {
    atomic_size_t references;
    size_t size;
    struct key keys[]; /* the ids of a sprite track follow */
};

static struct key_block *block_of(const struct key *keys)
{
    return (struct key_block *)((const char *)keys - offsetof(struct key_block, keys));
}

bool key_equal(property which, const struct key *a, const struct key *b)
{
    if (a->time != b->time || a->ease != b->ease || a->given != b->given)
        return false;
    for (unsigned bit = 1; bit <= a->given; bit <<= 1)
        if (!tangent_equal(a, b, bit))
            return false;
    return value_equal(which, a->value, b->value);
}

bool keys_equal(property which, const struct key *a, const struct key *b, size_t count)
{
    for (size_t i = 0; a != b && i < count; i++)
        if (!key_equal(which, &a[i], &b[i]))
            return false;
    return true;
}

static bool within(double number, double low, double high)
{
    return number >= low && number <= high;
}

/* What the codec would accept, so that whatever is stored can be sent back. */
static bool key_is_sound(value_type type, const struct key *key)
{
    bool sound = fabs(key->time) <= MOST_COORDINATE &&
                 (type == VALUE_NUMBER ? fabs(key->value.number) <= MOST_COORDINATE : !key->given);
    for (size_t i = 0; type == VALUE_TINT && i < COUNT(key->value.tint); i++)
        sound = sound && within(key->value.tint[i], 0, 1);
    for (unsigned bit = 1; bit <= key->given; bit <<= 1)
        if (key->given & bit)
            sound = sound && (bit < HAS_IN_WEIGHT ? fabs(*key_tangent(key, bit)) <= MOST_SLOPE
                                                  : within(*key_tangent(key, bit), 0, 1));
    return sound;
}

/* -0 equals 0, so history cannot tell them apart; only one of them is kept. */
static void drop_negative_zeroes(value_type type, struct key *key)
{
    key->time += 0.0;
    key->in_slope += 0.0;
    key->out_slope += 0.0;
    key->in_weight += 0.0;
    key->out_weight += 0.0;
    if (type == VALUE_NUMBER)
        key->value.number += 0.0;
    for (size_t i = 0; type == VALUE_TINT && i < COUNT(key->value.tint); i++)
        key->value.tint[i] += 0.0;
}

static struct key *copy_keys(const struct track *track, error *err)
{
    value_type type = property_type(track->property);
    size_t count = track->keys.count, size = sizeof(struct key_block) + count * sizeof(struct key);
    for (size_t i = 0; type == VALUE_SPRITE && i < count; i++)
        size += track->keys.items[i].value.sprite ? strlen(track->keys.items[i].value.sprite) + 1 : 0;
    struct key_block *block = malloc(size);
    if (!(block || fail_memory(err)))
        return NULL;
    atomic_init(&block->references, 1);
    block->size = size;
    char *room = (char *)&block->keys[count];
    for (size_t i = 0; i < count; i++) {
        struct key *key = &block->keys[i];
        *key = track->keys.items[i];
        if (!key_is_sound(type, key)) {
            error_set(err, ERROR_INVALID, "the %s key of '%s' at %g has a time, value, slope or weight out of range",
                      property_names[track->property], track->path, key->time);
            free(block);
            return NULL;
        }
        drop_negative_zeroes(type, key);
        if (type == VALUE_SPRITE && key->value.sprite) {
            size_t id_size = strlen(key->value.sprite) + 1;
            key->value.sprite = memcpy(room, key->value.sprite, id_size);
            room += id_size;
        }
    }
    return block->keys;
}

struct key *keys_share(const struct track *track, const struct track *held, error *err)
{
    if (!held || held->keys.count != track->keys.count ||
        !keys_equal(track->property, held->keys.items, track->keys.items, track->keys.count))
        return copy_keys(track, err);
    atomic_fetch_add_explicit(&block_of(held->keys.items)->references, 1, memory_order_relaxed);
    return held->keys.items;
}

size_t keys_size(const struct key *keys)
{
    return block_of(keys)->size;
}

void keys_release(struct key *keys)
{
    struct key_block *block = block_of(keys);
    if (atomic_fetch_sub(&block->references, 1) == 1)
        free(block);
}
