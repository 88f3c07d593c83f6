#include "codec/landing.h"

void landing_fields(struct landing_query *query, field fields[LANDING_FIELD_COUNT])
{
    fields[LANDING_FIELD_THRESHOLD] = (field){"threshold",
                                              FIELD_NUMBER,
                                              &query->threshold,
                                              .required = true,
                                              .not_negative = true,
                                              .placeholder = "N",
                                              .help = "the most that an edge may move, in units, and count as still"};
    fields[LANDING_FIELD_EDGE] = (field){"edge",
                                         FIELD_WORD,
                                         &query->edge,
                                         .words = edge_names,
                                         .placeholder = "EDGE",
                                         .help = "left, right, bottom (default) or top"};
    fields[LANDING_FIELD_PATH] = (field){"path", FIELD_TEXT, &query->path, .placeholder = "PATH",
                                         .help = "only this part; '' is the root (default: every part)"};
    fields[LANDING_FIELD_MEASURE] =
        (field){"measure",
                FIELD_WORD,
                &query->measure,
                .words = measure_names,
                .placeholder = "MEASURE",
                .help = "bounds (default), the sprite's rectangle, or pixels, its opaque pixels"};
    fields[LANDING_FIELD_ALPHA] =
        (field){"alpha",
                FIELD_NUMBER,
                &query->alpha,
                .max = MOST_ALPHA,
                .placeholder = "N",
                .help = "a pixel is opaque above this: 0 (default) to 255, or a fraction below 1"};
    fields[LANDING_FIELD_SPACE] =
        (field){"space",
                FIELD_WORD,
                &query->space,
                .words = space_names,
                .placeholder = "SPACE",
                .help = "local (default), each sprite key alone, or world, the posed rig at each frame"};
    fields[LANDING_FIELD_RULE] = (field){"rule",
                                         FIELD_WORD,
                                         &query->rule,
                                         &query->has_rule,
                                         .words = landing_rule_names,
                                         .placeholder = "RULE",
                                         .help = "step (default in local space) or settle (in world space)"};
    fields[LANDING_FIELD_DETAIL] =
        (field){"detail", FIELD_FLAG, &query->detail,
                .help = "add every entry's edge and step, and the thresholds that give the same answer"};
}

static void write_detail(writer *json, const struct landing *found)
{
    write_text(json, "rule", landing_rule_names[found->rule]);
    open_object(json, "thresholds");
    write_number(json, "min", found->lowest_threshold);
    write_number(json, "below", found->threshold_limit);
    close_object(json);
    open_array(json, "entries");
    for (size_t i = 0; i < found->entry_count; i++) {
        const struct landing_entry *entry = &found->entries[i];
        open_object(json, NULL);
        write_number(json, "time", entry->time);
        write_text(json, "path", entry->path);
        write_text(json, "sprite", entry->sprite ? entry->sprite->id : NULL);
        write_number(json, "edge", entry->edge);
        write_number(json, "step", entry->step);
        write_number(json, "motion", entry->motion);
        close_object(json);
    }
    close_array(json);
}

void write_landing(writer *json, const struct landing_query *query, const struct landing *found)
{
    const struct landing_entry *entry = answer_of(found);
    write_integer(json, "index", found->moved ? (int64_t)found->index : -1);
    write_number(json, "time", entry->time);
    write_number(json, "normalizedTime", found->normalized_time);
    write_text(json, "path", entry->path);
    write_number(json, "delta", entry->step);
    write_optional_text(json, "code", found->code);
    write_optional_text(json, "reason", found->reason);
    write_notices(json, "warnings", &found->warnings);
    if (query->detail)
        write_detail(json, found);
}

static void write_bounds(writer *json, box bounds)
{
    if (box_is_empty(bounds)) {
        write_null(json, "bounds");
        return;
    }
    open_object(json, "bounds");
    for (landing_edge edge = EDGE_LEFT; edge <= EDGE_TOP; edge++)
        write_number(json, edge_names[edge], edge_of(bounds, edge));
    close_object(json);
}

void write_keyframes(writer *json, const struct keyframes *list)
{
    open_array(json, "keyframes");
    for (size_t i = 0; i < list->count; i++) {
        const struct landing_entry *entry = &list->entries[i];
        open_object(json, NULL);
        write_number(json, "time", entry->time);
        write_text(json, "path", entry->path);
        write_text(json, "sprite", entry->sprite ? entry->sprite->id : NULL);
        write_text(json, "name", entry->sprite ? sprite_label(entry->sprite) : NULL);
        write_bounds(json, list->bounds[i]);
        close_object(json);
    }
    close_array(json);
    write_notices(json, "warnings", &list->warnings);
}

void write_contacts(writer *json, const struct contacts *found)
{
    open_array(json, "contacts");
    for (size_t i = 0; i < found->list.count; i++) {
        const struct contact *contact = &found->list.items[i];
        open_object(json, NULL);
        write_text(json, "part", contact->part);
        write_number(json, "down", contact->down);
        write_number(json, "up", contact->up);
        write_number(json, "duration", contact->duration);
        close_object(json);
    }
    close_array(json);
    open_array(json, "parts");
    for (size_t i = 0; i < found->feet.count; i++) {
        open_object(json, NULL);
        write_text(json, "part", found->feet.items[i].path);
        write_number(json, "ground", found->feet.items[i].ground);
        write_number(json, "tolerance", found->feet.items[i].tolerance);
        close_object(json);
    }
    close_array(json);
    write_notices(json, "warnings", &found->warnings);
}
