// An engine on a project given as text, a game loop to run it, and a recording of all that it mixes.
//
// The clips that a project names are made for it, at 48 kHz: "440hz.wav" is a second of that tone at an amplitude of
// 0.1, "440hz_250ms.wav" is shorter, and with "_stereo" its right side is an octave up. "pip.wav" is 10 ms with an
// impulse on its first frame. "cued.wav" is a second of 1 kHz with the cue points "early" at 0.25 s and "late" at 0.75
// s.
#pragma once

#include "support/folder.h"

#include <earshot/earshot.h>

enum { RATE = 48000 };

/// The engine of the test that is running.
extern ear_engine *engine;

#define RIG_TEST(name) cmocka_unit_test_teardown(name, rig_close)
#define RUN_RIG_TESTS(tests) cmocka_run_group_tests(tests, folder_enter, folder_leave)
#define assert_ok(call) assert_int_equal(call, EAR_OK)
#define ID(name) ear_id_of(name)
#define GLOBAL ear_global_scope()
#define VECTOR(...) ((ear_vector){__VA_ARGS__})
#define POST(name, ...) ear_post(engine, ID(name), &(ear_post_options){__VA_ARGS__})

ear_bank *rig_bank(const char *project);

/// Closes any engine before it. The limiter's latency is left out of the recording.
void rig_open(const char *project);
void rig_open_with(const char *project, ear_engine_config config);
int rig_close(void **state);
void rig_reload(const char *project);

/// Hands over the calls so far, then mixes and updates for that long, at 60 updates a second unless changed.
void run(double seconds);
void rig_set_update_rate(double rate);

/// One frame of a game: an update of that length, and then as much audio.
void run_frame(double seconds);

ear_sound post(const char *event);
ear_emitter emitter_at(float x, float y, float z);
bool is_alive(ear_sound sound);
ear_sound_info sound_info(ear_sound sound);
ear_engine_info engine_info(void);
ear_bus_info bus_info(const char *name);
float heard_value(ear_scope scope, const char *parameter);

/// The status of a sound's first listed voice.
ear_voice_status status_of(ear_sound sound);

/// A tone's level over the last 40 ms, in dB against the clips' and at least -100: over all channels, or in one.
double level(double hz);
double channel_level(double hz, uint32_t channel);

/// Which multiples of 500 Hz are over -45 dB in the last 40 ms, as "500 1500".
const char *tones(void);
#define assert_tones(want) assert_string_equal(tones(), want)

/// A lone tone's frequency over the last 40 ms.
double frequency(void);

/// The frames of the recording that hold an impulse, as "0 480".
const char *pips(void);

/// The largest second difference in the recording from a time on: a low tone's is tiny unless it clicks.
double sharpest_bend(double from_seconds);
const float *recording(uint32_t *frame_count);

/// Takes the unread notifications, as "started finished:stopped".
const char *notifications(void);

/// Why the sound finished. Takes the notifications up to that one.
const char *end_of(ear_sound sound);
