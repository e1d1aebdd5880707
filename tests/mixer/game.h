// A seeded game that uses all of the mixer at random. What it does never depends on the indexes that it is given.
#pragma once

#include "base/random.h"
#include "mixer/stand.h"

enum { GAME_PARTS = 24, GAME_CLIPS = 8 };

/// A voice, with the gate that it holds and its fader.
typedef struct part {
    voice_id voice;
    gate_id holds;
    fader_id fader;
} part;

typedef struct game {
    mixer *mixer;
    random_stream random;
    const clip *clips[GAME_CLIPS];
    part parts[GAME_PARTS];
    uint32_t playing, ended;
    bool whole_loops; ///< Otherwise they have random loop points.
} game;

/// Sets the buses up too. Its clips last until stand_free_all().
void game_start(game *self, mixer *played, uint64_t seed);

/// Takes the news and makes a few calls, but does not commit.
void game_turn(game *self);
void game_take_news(game *self);
void game_stop_all(game *self);
