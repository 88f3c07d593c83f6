/* Aseprite's layer modes, on RGBA that is not premultiplied. */
#pragma once

#include <stdint.h>

/* The product of two fractions of 255. */
static inline uint8_t ase_scale(unsigned a, unsigned b)
{
    return (uint8_t)((a * b + 127) / 255);
}

/* Lays `above` on `below`. `mode` is numbered as in the file; it changes colour, never alpha. */
void ase_blend(uint8_t below[4], const uint8_t above[4], uint8_t opacity, unsigned mode);
