#include "formats/unity/export/items.h"

#include "base/text.h"
#include "formats/unity/export/keyframes.h"
#include "formats/unity/export/scalars.h"

#include <inttypes.h>

static bool fits(const source_item *item, section list, curve_kind kind, size_t component)
{
    return item->list == list && item->kind == kind && item->component == component;
}

const struct node *find_item(const struct target *target, section list, curve_kind kind, size_t component)
{
    for (size_t i = 0; i < target->items.count; i++)
        if (fits(&target->items.items[i], list, kind, component))
            return target->items.items[i].node;
    return NULL;
}

static void remove_items(struct export_job *job, const struct target *target, section list, curve_kind kind,
                         size_t component, const struct node *spared)
{
    for (size_t i = 0; i < target->items.count; i++) {
        const source_item *item = &target->items.items[i];
        if (fits(item, list, kind, component) && item->node != spared)
            patch_remove_item(&job->patch, list, item->node);
    }
}

void put_item(struct export_job *job, const struct target *target, section list, curve_kind kind, size_t component)
{
    const struct node *old = find_item(target, list, kind, component);
    patch_put_item(&job->patch, list, old);
    remove_items(job, target, list, kind, component, old);
}

void remove_curves(struct export_job *job, const struct target *target, curve_kind kind)
{
    for (size_t i = 0; i < target->items.count; i++)
        if (target->items.items[i].kind == kind)
            patch_remove_item(&job->patch, target->items.items[i].list, target->items.items[i].node);
}

static void write_path(buffer *out, const struct target *target)
{
    buffer_text(out, "    path: ");
    yaml_text(out, target->unity_path);
    buffer_char(out, '\n');
}

void write_item_target(struct export_job *job, const struct target *target, const char *attribute, curve_kind kind,
                       size_t component)
{
    const curve_type *type = &curve_types[kind];
    buffer_format(&job->patch.text, "    attribute: %s%.1s\n", attribute, type->letters + component);
    write_path(&job->patch.text, target);
    buffer_format(&job->patch.text, "    classID: %d\n    script: {fileID: 0}\n", type->class_id);
}

void put_binding(struct export_job *job, const struct target *target, curve_kind kind, size_t component)
{
    if (find_item(target, SECTION_BINDINGS, kind, component))
        return;
    bool old_layout = node_get(node_first(job->patch.lists[SECTION_BINDINGS]), "classID") != NULL;
    buffer_format(&job->patch.text,
                  "    - %spath: %" PRIu32 "\n"
                  "      attribute: %" PRIu32 "\n"
                  "      script: {fileID: 0}\n"
                  "      %s: %d\n"
                  "      customType: %d\n"
                  "      isPPtrCurve: %d\n",
                  old_layout ? "" : "serializedVersion: 2\n      ", unity_hash(target->unity_path),
                  binding_attribute(kind, component), old_layout ? "classID" : "typeID", curve_types[kind].class_id,
                  curve_types[kind].custom_type, kind == CURVE_SPRITE);
    patch_put_item(&job->patch, SECTION_BINDINGS, NULL);
}

/* A clip that a script made may have no editor curves, and the editor then shows the played ones. If it had a few, it
 * would show only those. */
static bool keeps_editor_curves(const struct patch *patch)
{
    bool has_curves = false;
    for (section list = SECTION_QUATERNIONS; list <= SECTION_FLOATS; list++)
        has_curves |= node_first(patch->lists[list]) != NULL;
    return !has_curves || node_first(patch->lists[SECTION_EDITOR]);
}

/* `keys` is NULL for a curve that has none. */
static void put_component(struct export_job *job, const struct target *target, section list, curve_kind kind,
                          size_t component, const curve *keys)
{
    if (list != SECTION_FLOATS && !keeps_editor_curves(&job->patch))
        return;
    write_unity_curve(job->arena, &job->patch.text, keys, keys ? 1 : 0, find_item(target, list, kind, component));
    write_item_target(job, target, keys ? curve_types[kind].attribute : "m_LocalEulerAngles.", kind, component);
    put_item(job, target, list, kind, component);
}

void put_float(struct export_job *job, const struct target *target, curve_kind kind, size_t component,
               const curve *keys)
{
    put_component(job, target, SECTION_FLOATS, kind, component, keys);
    put_component(job, target, SECTION_EDITOR, kind, component, keys);
    put_binding(job, target, kind, component);
}

void put_vector(struct export_job *job, const struct target *target, curve_kind kind, const curve components[3],
                unsigned changed)
{
    section list = curve_types[kind].list;
    write_unity_curve(job->arena, &job->patch.text, components, 3, find_item(target, list, kind, WHOLE_VECTOR));
    write_path(&job->patch.text, target);
    put_item(job, target, list, kind, WHOLE_VECTOR);
    put_binding(job, target, kind, 0);
    for (size_t i = 0; i < 3; i++) {
        remove_items(job, target, SECTION_FLOATS, kind, i, NULL);
        if (changed & 1U << i || !find_item(target, SECTION_EDITOR, kind, i))
            put_component(job, target, SECTION_EDITOR, kind, i, &components[i]);
        /* Beside Euler curves, Unity keeps this list's curves empty. */
        const struct node *keys = node_at(find_item(target, SECTION_EULER_EDITOR, kind, i), "curve.m_Curve");
        if (kind == CURVE_EULER && (!keys || keys->count > 0))
            put_component(job, target, SECTION_EULER_EDITOR, kind, i, NULL);
    }
}

void rename_items(struct export_job *job, const struct target *target)
{
    for (size_t i = 0; !text_equal(target->source_path, target->unity_path) && i < target->items.count; i++) {
        const source_item *item = &target->items.items[i];
        if (item->list == SECTION_BINDINGS)
            buffer_format(&job->patch.text, "%" PRIu32, unity_hash(target->unity_path));
        else
            yaml_text(&job->patch.text, target->unity_path);
        patch_set_value(&job->patch, item->node, "path");
    }
}
