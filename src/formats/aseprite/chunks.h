/* The chunks of a .aseprite file, as its docs/ase-file-specs.md lays them out. */
#pragma once

#include "formats/aseprite/document.h"

/* Little-endian input. Reading past the end gives zeroes and sets `overrun`, so a caller checks once. */
typedef struct {
    bytes rest;
    bool overrun;
} cursor;

static inline bytes take_bytes(cursor *in, size_t size)
{
    if (size > in->rest.size) {
        in->overrun = true;
        size = 0;
    }
    bytes taken = {in->rest.data, size};
    in->rest = (bytes){in->rest.data + size, in->overrun ? 0 : in->rest.size - size};
    return taken;
}

static inline uint32_t little_endian(bytes field)
{
    uint32_t number = 0;
    for (size_t i = field.size; i > 0; i--)
        number = number << 8 | (uint8_t)field.data[i - 1];
    return number;
}

static inline uint32_t take(cursor *in, size_t size)
{
    return little_endian(take_bytes(in, size));
}

enum { LAYERS_HAVE_OPACITY = 1, GROUPS_ARE_BLENDED = 2 };

typedef struct {
    struct arena *arena;
    ase_document *document;
    uint32_t header_flags;
    ase_frame *frame;     /* the one being read, which is the last */
    ase_palette *palette; /* its own, once a chunk has changed a colour */
    bool has_new_palette; /* then the old kind of chunk only repeats it, without alpha */
} ase_parser;

/* Passes over a type that bears on neither pixels nor time. */
bool ase_read_chunk(ase_parser *parser, unsigned type, cursor *in, error *err);

void ase_set_damaged(error *err, const char *format, ...) PRINTF_LIKE(2);
#define ase_damaged(err, ...) (ase_set_damaged(err, __VA_ARGS__), failed())
