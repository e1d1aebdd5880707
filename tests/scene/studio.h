// A temporary folder that holds the stored project and its clips, and ways to play scenes in it.
#pragma once

#include "support/folder.h"

#include <earshot/earshot.h>
#include <earshot/scene.h>

enum { RATE = 48000, MAX_CALLS = 4096 };

/// cmocka's group set-up: enters a new folder and furnishes it.
int studio_enter(void **state);

#define RUN_IN_STUDIO(tests) cmocka_run_group_tests(tests, studio_enter, folder_leave)

/// Opens a scene offline, with `said` emptied first. `scene` may be NULL to ask only for the result.
ear_result open_scene_file(const char *path, ear_scene **scene);

/// The same for scene.yaml, written as a `project` line and then `text`.
ear_result open_scene(const char *text, ear_scene **scene);

ear_engine *engine_of(const ear_scene *scene);

/// What a scene sounded like and did.
typedef struct take {
    float *samples; ///< Stereo, with the limiter's latency removed.
    uint32_t frame_count;
    ear_call calls[MAX_CALLS]; ///< The first so many, without their pointers.
    uint32_t call_count;
    uint64_t kinds; ///< A bit for each ear_call_kind of all the calls.
} take;

/// Mixes a scene to its end and closes it. The take lasts until the next but one.
const take *play_through(ear_scene *scene);
const take *play_text(const char *text);

/// The nth call of a kind, from 0; the test fails if there is none.
const ear_call *nth_call(const take *self, ear_call_kind kind, uint32_t n);
uint32_t count_calls(const take *self, ear_call_kind kind);

/// Of one channel between two times, in dBFS and at least -100.
double level_db(const take *self, int channel, double from, double to);

/// A lone tone's frequency between two times.
double frequency_hz(const take *self, double from, double to);
