/* What many unit tests need. Each test runs in a process of its own. */
#pragma once

#include "base/arena.h"
#include "model/clip.h"

#include <criterion/criterion.h>

/* An arena that lasts as long as the test. */
struct arena *test_arena(void);
/* A file below tests/fixtures. */
bytes fixture(const char *path);

/* JSON in which ' stands for ", so that it reads well in C. */
bytes json_text(const char *quoted);
struct rig *rig_of(const char *quoted);
struct clip *clip_of(const char *quoted);

/* `quick`, or `thorough` when SPLITPIN_LONG is set. */
size_t rounds(size_t quick, size_t thorough);

typedef bool attempt(struct arena *arena, bytes input, error *err);

/* Refuses each allocation of a successful attempt in turn: it must fail, as over budget. */
void sweep_allocations(attempt *run, bytes input);
/* Cuts the input at every `stride`th byte: the attempt may succeed, or fail with a message. */
void sweep_truncations(attempt *run, bytes input, size_t stride);
