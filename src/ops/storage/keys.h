/* A track's keys as snapshots hold them: immutable, and shared by reference count. */
#pragma once

#include "model/clip.h"

/* Slopes and weights count only where they are given. */
bool key_equal(property which, const struct key *a, const struct key *b);
bool keys_equal(property which, const struct key *a, const struct key *b, size_t count);

/* The keys of `held`, a snapshot's track or NULL, if they equal those of `track`; else a checked copy. */
struct key *keys_share(const struct track *track, const struct track *held, error *err);
size_t keys_size(const struct key *keys);
void keys_release(struct key *keys);

/* The slope or weight behind one HAS_ bit. */
static inline double *key_tangent(const struct key *key, unsigned bit)
{
    const double *tangent = bit == HAS_IN_SLOPE    ? &key->in_slope
                            : bit == HAS_OUT_SLOPE ? &key->out_slope
                            : bit == HAS_IN_WEIGHT ? &key->in_weight
                                                   : &key->out_weight;
    return (double *)tangent;
}

static inline bool tangent_equal(const struct key *a, const struct key *b, unsigned bit)
{
    return a->given & b->given & bit ? *key_tangent(a, bit) == *key_tangent(b, bit) : !((a->given | b->given) & bit);
}
