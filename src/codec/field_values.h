/* The checks that every way of reading fields shares. Private to codec/. `label` is how a message calls the field. */
#pragma once

#include "codec/fields.h"

/* NULL when none has that name. */
const field *find_field(const field *fields, size_t count, const char *name);

bool store_number(double number, const field *wanted, const char *label, error *err);
bool store_word(const char *text, const field *wanted, const char *label, error *err);

/* For FIELD_POINT and FIELD_NUMBERS. */
size_t numbers_wanted(const field *wanted);
bool store_item(double number, size_t index, const field *wanted, const char *label, error *err);
