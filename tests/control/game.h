// A game that calls everything at random, on a project that has everything.
#pragma once

#include "base/random.h"

#include <earshot/earshot.h>

enum { GAME_SOUNDS = 24, GAME_EMITTERS = 4 };

typedef struct game {
    ear_engine *engine;
    random_stream random;
    ear_sound sounds[GAME_SOUNDS];
    ear_emitter emitters[GAME_EMITTERS];
    uint32_t posts; ///< Those that gave a handle. Each has its number, from 0, as its tag.
} game;

/// Two versions, to reload between. The clips are those of rig.h.
extern const char *const game_projects[2];

/// One call, which is never an update or a reload.
void game_call(game *self);
