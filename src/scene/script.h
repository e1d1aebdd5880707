// A scene as it is held in memory: its settings, and its calls in order of time.
#pragma once

#include "scene/open.h"
#include "scene/verbs.h"

#define NANOSECONDS INT64_C(1000000000)

typedef struct script_step {
    int64_t time;        ///< In whole nanoseconds, so that times that are meant to be equal are.
    uint32_t first_word; ///< Of its first call. Repeats share their calls.
} script_step;

/// A step with a `count`, until the whole scene has been read and found good.
typedef struct script_repeat {
    double at, every;
    uint32_t count, first_word;
} script_repeat;

/// A sound or an emitter.
typedef struct script_name {
    const char *text;
    ear_scope_kind kind;
} script_name;

typedef struct script_bank {
    const char *path;
    ear_bank *bank;
} script_bank;

typedef struct scene_script {
    reader memory; ///< Holds everything below but the steps, the words and the banks.
    ear_allocator allocator;

    const char *project;
    double duration, update_rate;
    uint64_t seed;
    uint32_t sample_rate, channel_count;

    script_name *names;
    uint32_t name_count;
    id_map name_indices;
    const char *listeners[EAR_MAX_LISTENERS];
    uint32_t listener_count;
    bool listeners_named; ///< Without names, steps may give their numbers.

    /// Points and switch values as the scene spells them: the engine may know only their ids.
    const char **spellings;
    uint32_t spelling_count;
    id_map spelling_indices;

    script_bank reloads[SCENE_MAX_RELOADS];
    uint32_t reload_count;

    script_repeat *repeats;
    uint32_t repeat_count;
    script_step *steps;
    uint32_t step_count, step_capacity;
    uint32_t *words;
    uint32_t word_count, word_capacity;
} scene_script;

/// Appends a call to the words. False if memory ran out.
bool ear_script_add_call(scene_script *self, const scene_call *call);

/// Reads the call at `word`, and gives the word after it.
uint32_t ear_script_get_call(const scene_script *self, uint32_t word, scene_call *call);

/// Enters a step at each of its times that the scene reaches. False if memory ran out.
bool ear_script_add_steps(scene_script *self, script_repeat step);

/// Enters the repeats, and puts the steps in order of time, and of the file within one time. False if memory ran out.
bool ear_script_finish(scene_script *self);

void ear_script_clear(scene_script *self);

/// Reads the scene at `path` into a script that is all zeros. Unless `*engine` is given, it loads the project and makes
/// one. Whatever the result, the caller clears the script and destroys an engine that was made.
ear_result ear_script_read(scene_script *self, const char *path, const ear_engine_config *config, scene_loader loader,
                           ear_engine **engine);
