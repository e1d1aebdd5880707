// A game that makes every call of the API at random.
#pragma once

#include "base/random.h"

#include <earshot/earshot.h>

typedef struct game {
    ear_engine *engine;
    ear_bank *bank;
    random_stream random;
    ear_emitter emitters[4];
    ear_sound sounds[8];
    ear_sound spread; ///< The latest with several positions.
} game;

/// Makes one call of a kind, with arguments that the engine mostly accepts.
void game_call(game *self, ear_call_kind kind);
