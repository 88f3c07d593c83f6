/* Puts curves into the file's lists. Each curve that is played has a binding, and a copy for Unity's editor. */
#pragma once

#include "formats/unity/curve.h"
#include "formats/unity/export/targets.h"

/* The first of the target's items that fits, or NULL. */
const struct node *find_item(const struct target *target, section list, curve_kind kind, size_t component);
/* The patch's waiting text takes the place of every item that fits. */
void put_item(struct export_job *job, const struct target *target, section list, curve_kind kind, size_t component);
/* The lines that end an item by saying what it animates. */
void write_item_target(struct export_job *job, const struct target *target, const char *attribute, curve_kind kind,
                       size_t component);
/* Unless the target has it already. */
void put_binding(struct export_job *job, const struct target *target, curve_kind kind, size_t component);

/* x, y and z. The editor's copy of a component stays as it is unless its bit is in `changed`. */
void put_vector(struct export_job *job, const struct target *target, curve_kind kind, const curve components[3],
                unsigned changed);
void put_float(struct export_job *job, const struct target *target, curve_kind kind, size_t component,
               const curve *keys);
void remove_curves(struct export_job *job, const struct target *target, curve_kind kind);
/* Gives all the target's items its new path, if it has one. */
void rename_items(struct export_job *job, const struct target *target);
