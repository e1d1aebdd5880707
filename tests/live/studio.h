// An engine playing earshot.yaml in a temporary working folder, and a watch on it whose clock the test turns.
#pragma once

#include "project/watch.h"
#include "support/folder.h"

#include <earshot/earshot.h>

typedef struct studio {
    ear_engine *engine;
    ear_watch *watch;
    double now;
} studio;

extern studio the;

/// For cmocka: the folder, with level.wav in it, whose samples are all 0.25.
int studio_setup(void **state);
int studio_teardown(void **state);

/// Writes earshot.yaml and makes the engine.
void studio_play(const char *text);

/// The same, and makes the watch.
void studio_watch(const char *text);

/// Polls the watch as its thread would over that long.
void studio_wait(double seconds);

/// Updates, mixes a quarter of a second, and gives the last sample.
float studio_hear(void);

ear_bus_info studio_bus(const char *name);

/// A second of stereo audio that holds one value.
void write_level(const char *path, float level);
