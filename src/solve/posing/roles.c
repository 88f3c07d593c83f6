#include "solve/posing/roles.h"

bool part_list_add(struct arena *arena, part_list *parts, size_t part)
{
    size_t *item = list_add(arena, parts);
    if (item)
        *item = part;
    return item;
}

static role parent_role(const struct rig *rig, size_t part)
{
    size_t parent = rig->parts.items[part].parent;
    return parent == NO_PART ? ROLE_PLAIN : rig->parts.items[parent].role;
}

size_t ancestor_count(const struct rig *rig, size_t part)
{
    size_t count = 0;
    for (size_t at = rig->parts.items[part].parent; at != NO_PART; at = rig->parts.items[at].parent)
        count++;
    return count;
}

size_t chain_length(const struct rig *rig, size_t part)
{
    const struct part *parts = rig->parts.items;
    if (parts[part].has_chain) {
        size_t ancestors = ancestor_count(rig, part);
        if (parts[part].chain <= ancestors)
            return parts[part].chain;
        return ancestors ? ancestors - 1 : 0;
    }
    role run = parent_role(rig, part);
    size_t count = 0;
    if (run == ROLE_LIMB || run == ROLE_SPINE)
        for (size_t at = part; parent_role(rig, at) == run; at = parts[at].parent)
            count++;
    return count;
}

bool ends_spine(const struct rig *rig, size_t part)
{
    return parent_role(rig, part) == ROLE_SPINE;
}

bool keeps_rotation(const struct rig *rig, size_t part)
{
    const struct part *settings = &rig->parts.items[part];
    return settings->has_keep_rotation ? settings->keep_rotation : parent_role(rig, part) == ROLE_LIMB;
}

size_t drag_receiver(const struct rig *rig, size_t part)
{
    for (size_t at = part; at != NO_PART; at = rig->parts.items[at].parent)
        if (rig->parts.items[at].role != ROLE_PLAIN)
            return at;
    return part;
}
