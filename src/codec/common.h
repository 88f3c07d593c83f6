/* The members that rigs and clips share. Private to codec/. */
#pragma once

#include "codec/document.h"
#include "codec/fields.h"

/* Replaces each text that is not NULL with a copy in `arena`. */
bool keep_texts(struct arena *arena, const char **const *texts, size_t count, error *err);
#define KEEP_TEXTS(arena, err, ...)                                                                                    \
    keep_texts(arena, (const char **const[]){__VA_ARGS__}, COUNT(((const char **const[]){__VA_ARGS__})), err)

/* Each of these takes NULL for an absent member, and puts the member's name in an error's pointer. */
bool read_meta(struct arena *arena, const json_t *json, const char **meta, error *err);
bool read_origin(struct arena *arena, const json_t *json, origin *out, error *err);
bool read_sprites(struct arena *arena, const json_t *json, sprite_table *table, error *err);

void write_meta(writer *json, const char *meta);
void write_origin(writer *json, const origin *of);
void write_sprites(writer *json, const sprite_table *table);

/* Calls `read(arena, json, err)` on the parsed text, whose values are freed afterwards. */
void *parse_document(struct arena *arena, bytes text, void *(*read)(struct arena *, const json_t *, error *),
                     error *err);
