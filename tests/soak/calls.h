// A game that calls the whole runtime API at random, with arguments that are mostly sensible.
#pragma once

#include "base/random.h"

#include <earshot/earshot.h>

#include <stdatomic.h>

enum { KEPT_SOUNDS = 64, KEPT_EMITTERS = 16 };

/// What the calling threads share. Each uses handles that the others made, stale or not.
typedef struct world {
    ear_engine *engine;
    _Atomic uint64_t sounds[KEPT_SOUNDS], emitters[KEPT_EMITTERS];
    _Atomic uint64_t calls, posts;
} world;

typedef struct caller {
    world *shared;
    ear_engine *engine;
    random_stream random;
} caller;

void call_at_random(caller *self);
