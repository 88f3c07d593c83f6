/* JSON written straight into a buffer. Commas are automatic. `name` is the member's, or NULL in an array. */
#pragma once

#include "base/buffer.h"
#include "base/geometry.h"
#include "base/notice.h"

#include <stdint.h>

typedef struct {
    buffer *out;
    bool after_value;
} writer;

/* A member's name whose size is known; its value then takes a NULL `name`. */
void write_name(writer *json, bytes name);

void open_object(writer *json, const char *name);
void close_object(writer *json);
void open_array(writer *json, const char *name);
void close_array(writer *json);

/* NULL is null. Bytes that are not UTF-8 become U+FFFD. */
void write_text(writer *json, const char *name, const char *text);
/* Writes nothing for NULL. */
void write_optional_text(writer *json, const char *name, const char *text);
/* Nine decimals, for results; null when not finite. */
void write_number(writer *json, const char *name, double number);
void write_numbers(writer *json, const char *name, const double *numbers, size_t count);
/* Every digit, for what is stored. */
void write_exact(writer *json, const char *name, double number);
void write_exact_numbers(writer *json, const char *name, const double *numbers, size_t count);
void write_integer(writer *json, const char *name, int64_t number);
void write_flag(writer *json, const char *name, bool flag);
void write_null(writer *json, const char *name);
void write_matrix(writer *json, const char *name, const affine *matrix);
void write_texts(writer *json, const char *name, const text_list *texts);
/* An array of the messages alone. */
void write_notices(writer *json, const char *name, const notice_list *notices);
/* `text` is JSON already. */
void write_raw(writer *json, const char *name, bytes text);
