#include "base/text.h"
#include "formats/unity/anim.h"
#include "formats/unity/export/items.h"
#include "formats/unity/export/rewrite.h"
#include "formats/unity/export/scalars.h"

#define TYPE_IMPORTED_ASSET 3 /* a sprite that Unity makes from a picture */
#define KEY_VALUE "      value: "
#define MAP_ITEM "    - "

struct references {
    struct export_job *job;
    text_map types;    /* by guid, as the source has them */
    text_map reported; /* ids of sprites with no guid */
};

static bool learn_types(struct references *known)
{
    each_child (item, known->job->patch.lists[SECTION_REFERENCES]) {
        each_child (key, node_get(item, "curve")) {
            const char *guid = node_text(node_get(key, "value"), "guid");
            int64_t type = 0;
            if (guid && unity_integer(node_text(node_get(key, "value"), "type"), &type) && type >= 0 &&
                !text_map_put(known->job->arena, &known->types, guid, (size_t)type))
                return false;
        }
    }
    return true;
}

static void write_reference(struct references *known, const char *lead, const unity_ref *ref)
{
    size_t type = text_map_get(&known->types, ref->guid);
    buffer *out = &known->job->patch.text;
    buffer_text(out, lead);
    yaml_reference(out, ref, type == NOT_FOUND ? TYPE_IMPORTED_ASSET : (int64_t)type, strlen(lead),
                   (int)strspn(lead, " ") + 2);
}

/* A sprite that dangles is still known by its id. */
static bool find_reference(struct references *known, const char *id, unity_ref *ref)
{
    struct export_job *job = known->job;
    const struct sprite *sprite = find_sprite(job->input.clip, job->input.rig, id);
    if ((sprite && sprite->guid && guid_read(bytes_of(sprite->guid), ref->guid) &&
         unity_integer(sprite->file_id, &ref->file_id)) ||
        unity_sprite_ref(id, ref))
        return true;
    *ref = (unity_ref){0};
    if (!id || text_map_get(&known->reported, id) != NOT_FOUND)
        return true;
    return text_map_put(job->arena, &known->reported, id, 0) &&
           notice_add(job->arena, job->notices, "sprite-without-guid",
                      "sprite '%s' has no Unity guid, so its keys are written as None; give it a guid and a fileID, "
                      "or assign it in the Animation window",
                      id);
}

static bool put_sprite_curve(struct references *known, const struct target *target, const struct track *track)
{
    struct export_job *job = known->job;
    buffer_text(&job->patch.text, "  - curve:\n");
    for (size_t i = 0; i < track->keys.count; i++) {
        unity_ref ref;
        if (!find_reference(known, track->keys.items[i].value.sprite, &ref))
            return false;
        buffer_text(&job->patch.text, "    - time: ");
        yaml_float(&job->patch.text, track->keys.items[i].time);
        buffer_char(&job->patch.text, '\n');
        write_reference(known, KEY_VALUE, &ref);
    }
    write_item_target(job, target, curve_types[CURVE_SPRITE].attribute, CURVE_SPRITE, 0);
    put_item(job, target, SECTION_REFERENCES, CURVE_SPRITE, 0);
    put_binding(job, target, CURVE_SPRITE, 0);
    return true;
}

static void map_reference(struct references *known, const unity_ref *ref)
{
    write_reference(known, MAP_ITEM, ref);
    patch_put_item(&known->job->patch, SECTION_REFERENCE_MAP, NULL);
}

static bool sprites_edited(const struct target *target)
{
    return target->edited & PROPERTY_BIT(PROPERTY_SPRITE);
}

/* The bindings come with a list of what every key of every reference curve refers to. */
static bool map_references(struct references *known, const struct target *target, error *err)
{
    unity_ref ref;
    for (size_t i = 0; i < target->items.count; i++) {
        const source_item *item = &target->items.items[i];
        if (item->list != SECTION_REFERENCES || (item->kind == CURVE_SPRITE && sprites_edited(target)))
            continue;
        each_child (key, node_get(item->node, "curve")) {
            if (!node_ref(node_get(key, "value"), &ref, err))
                return false;
            map_reference(known, &ref);
        }
    }
    const struct track *track = target->tracks[PROPERTY_SPRITE];
    for (size_t i = 0; track && sprites_edited(target) && i < track->keys.count; i++) {
        if (!find_reference(known, track->keys.items[i].value.sprite, &ref))
            return fail_memory(err);
        map_reference(known, &ref);
    }
    return true;
}

bool rewrite_sprites(struct export_job *job, error *err)
{
    struct references known = {.job = job};
    bool edited = false;
    for (size_t i = 0; i < job->targets.count; i++)
        edited |= sprites_edited(&job->targets.items[i]);
    if (!edited)
        return true;
    if (!learn_types(&known))
        return fail_memory(err);
    each_child (item, job->patch.lists[SECTION_REFERENCE_MAP])
        patch_remove_item(&job->patch, SECTION_REFERENCE_MAP, item);
    for (size_t i = 0; i < job->targets.count; i++) {
        const struct target *target = &job->targets.items[i];
        const struct track *track = target->tracks[PROPERTY_SPRITE];
        if (sprites_edited(target) && !track)
            remove_curves(job, target, CURVE_SPRITE);
        if (sprites_edited(target) && track && !put_sprite_curve(&known, target, track))
            return fail_memory(err);
        if (!map_references(&known, target, err))
            return false;
    }
    return true;
}
