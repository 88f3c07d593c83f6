/* The frames of an animation: when each is sampled, and the one framing that holds them all. */
#pragma once

#include "render/framing.h"
#include "solve/landing/frames.h"

struct reel {
    struct puppet puppet;
    moment_list frames; /* each lasts until the next, and the last until `length` */
    double length;      /* above 0 */
    bool loop;
    /* The pose at `length`, on which a clip that does not loop comes to rest. */
    moment end;
    colour background;
    survey seen;
    framing framing;
};

/* A flip-book gets a frame for each key; anything else one for each of its frames, as space=world samples them.
 * Refuses, without drawing, what is past the limits. */
bool reel_open(struct arena *arena, const scene *shown, const picture_options *options, default_size fallback,
               notice_list *notices, struct reel *reel, error *err);

/* 0 and every later time within the clip at which some track has a key. */
bool list_key_moments(struct arena *arena, const struct clip *clip, moment_list *moments, error *err);
