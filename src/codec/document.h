/* Rigs and clips to and from JSON. What is read is finished, and copies all it keeps into `arena`. What is written is
 * compact and canonical: defaults are left out, numbers keep every digit, and reading it gives the same document. */
#pragma once

#include "codec/json.h"
#include "codec/writer.h"
#include "model/clip.h"

struct rig *read_rig(struct arena *arena, const json_t *json, error *err);
struct clip *read_clip(struct arena *arena, const json_t *json, error *err);
/* From text. The jansson values are gone when these return. */
struct rig *parse_rig(struct arena *arena, bytes text, error *err);
struct clip *parse_clip(struct arena *arena, bytes text, error *err);

void write_rig(writer *json, const char *name, const struct rig *rig);
void write_clip(writer *json, const char *name, const struct clip *clip);

/* The pieces, for edits. */
bool read_part(struct arena *arena, const json_t *json, struct part *part, error *err);
void write_part(writer *json, const char *name, const struct part *part);
bool read_sprite(struct arena *arena, const json_t *json, const char *id, struct sprite *sprite, error *err);
bool read_key(struct arena *arena, const json_t *json, property which, struct key *key, error *err);
bool read_event(struct arena *arena, const json_t *json, struct event *event, error *err);
void write_sprite(writer *json, const char *name, const struct sprite *sprite);
void write_key(writer *json, const char *name, property which, const struct key *key);
void write_event(writer *json, const char *name, const struct event *event);
