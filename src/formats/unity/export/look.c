#include "formats/unity/export/items.h"
#include "formats/unity/export/rewrite.h"

static const struct {
    property property;
    curve_kind kind;
    size_t components;
} looks[] = {
    {PROPERTY_TINT, CURVE_COLOR, 4},    {PROPERTY_FLIP_X, CURVE_FLIP_X, 1},  {PROPERTY_FLIP_Y, CURVE_FLIP_Y, 1},
    {PROPERTY_DRAWN, CURVE_ENABLED, 1}, {PROPERTY_VISIBLE, CURVE_ACTIVE, 1},
};

static bool put_track(struct export_job *job, const struct target *target, const struct track *track, curve_kind kind,
                      size_t component)
{
    curve keys = {arena_array(job->arena, track->keys.count, sizeof(struct key)), track->keys.count, track->keys.count};
    if (!keys.items)
        return false;
    for (size_t i = 0; i < keys.count; i++) {
        const struct key *key = &track->keys.items[i];
        if (track->property == PROPERTY_TINT)
            keys.items[i] = (struct key){key->time, {.number = key->value.tint[component]}, .ease = key->ease};
        else
            keys.items[i] = held_key(key->time, key->value.flag);
    }
    put_float(job, target, kind, component, &keys);
    return true;
}

bool rewrite_look(struct export_job *job, const struct target *target, error *err)
{
    for (size_t i = 0; i < COUNT(looks); i++) {
        const struct track *track = target->tracks[looks[i].property];
        if (!(target->edited & PROPERTY_BIT(looks[i].property)))
            continue;
        if (!track)
            remove_curves(job, target, looks[i].kind);
        for (size_t component = 0; track && component < looks[i].components; component++)
            if (!put_track(job, target, track, looks[i].kind, component))
                return fail_memory(err);
    }
    return true;
}
