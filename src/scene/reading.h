// What the files that read a scene share.
#pragma once

#include "scene/script.h"

typedef struct scene_reading {
    scene_script *script;
    reader *yaml;       ///< The part of the file being read: its nodes and its errors.
    ear_engine *engine; ///< NULL if the project did not load. Its names then go unchecked.
    scene_loader loader;
    ear_bank_options bank_options;
    ear_result failure;     ///< The first. Its messages have been logged.
    uint64_t steps_written; ///< With their repeats, and those past the end too.
} scene_reading;

// names.c

/// Gives a name to a sound or an emitter. Many posts may name the same sound.
void ear_scene_declare(scene_reading *self, const yaml_node *node, ear_scope_kind kind);

/// Whether a node is this word, in any letter case.
bool ear_scene_is_word(const yaml_node *node, const char *word);

/// A sound's or an emitter's name as a scope whose `slot` is the name's number. EAR_SCOPE_GLOBAL accepts either.
bool ear_scene_read_handle(scene_reading *self, const yaml_node *node, const char *what, ear_scope_kind kind,
                           ear_scope *handle);

/// The id of one of the project's names. `kinds` has a bit for each ear_kind that will do; with none, any name will.
bool ear_scene_read_id(scene_reading *self, const yaml_node *node, const char *what, uint32_t kinds, ear_id *id);

/// Offers each of an engine's names of one kind to a search for the nearest.
void ear_offer_names(reader *self, ear_engine *engine, ear_kind kind, suggestion *search);

bool ear_scene_read_listener(scene_reading *self, const yaml_node *node, uint32_t *listener);

/// Loads the project or bank that a node names, or gives NULL after an error.
ear_bank *ear_scene_load_project(scene_reading *self, const yaml_node *node, const char *path);

// keys.c

/// Reads one key's value into a call. False if it is wrong, or if it says that there is no call to make.
bool ear_scene_read_key(scene_reading *self, const verb_key *key, const yaml_node *node, scene_call *call);

/// A seed as written. The engine takes 0 for "none", so a written 0 stands for another number.
uint64_t ear_scene_seed(uint64_t written);

// steps.c

/// Reports the step that passes the limit on their number.
void ear_scene_refuse_steps(reader *yaml, const yaml_node *at);

/// Reads a `steps` list, which may be NULL.
void ear_scene_read_steps(scene_reading *self, const yaml_node *list);

/// Reads one of `emitters` or `listeners`, whose name is declared, as steps at time 0.
void ear_scene_read_emitter(scene_reading *self, const yaml_entry *definition);
void ear_scene_read_listeners(scene_reading *self, const yaml_node *mapping);
