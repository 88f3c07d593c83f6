/* Numbers to and from text. Writers give the size, add no NUL, and write "null" for what is not finite. */
#pragma once

#include "base/bytes.h"
#include "base/geometry.h"

#include <stdbool.h>
#include <stdint.h>

#define NUMBER_ROOM 32 /* what a writer may touch */

/* Nine decimals at most, with no trailing zeroes and no "-0". */
size_t format_rounded(char *out, double value);
/* Few digits that read back as exactly `value`. */
size_t format_exact(char *out, double value);
size_t format_integer(char *out, int64_t value);

#define MATRIX_ROOM (6 * (NUMBER_ROOM + 1))
/* Its six numbers as format_rounded writes them, with commas between. */
size_t format_matrix(char *out, const affine *m);

/* The value that format_rounded writes. */
double tidy(double value);

/* All of `text` must be one finite decimal number. */
bool parse_number(bytes text, double *value);
