// A compiled project: a bank's tables and audio, with the place where each thing was written.
#pragma once

#include "bank/layout.h"
#include "pack/pack.h"
#include "project/clip_cache.h"
#include "yaml/document.h"

#include <earshot/bank.h>

enum {
    PROJECT_FORMAT_VERSION = 1,
    PROJECT_MAX_FILES = 10000, ///< Of YAML.
    PROJECT_MAX_INCLUDE_DEPTH = 32,
    PROJECT_MAX_CONTAINERS = 400000,
    PROJECT_MAX_CHILDREN = 1000000,
    PROJECT_MAX_ACTIONS = 400000,
    PROJECT_MAX_EFFECTS = 4096,
    PROJECT_MAX_NAMES = 200000,                 ///< Of each kind.
    PROJECT_MAX_NAME = 255,                     ///< Bytes.
    PROJECT_MAX_PATTERN_COMPARISONS = 10000000, ///< Of a file's name with a pattern that has `*`.
};

typedef enum touched_kind { TOUCHED_YAML, TOUCHED_CLIP, TOUCHED_FOLDER } touched_kind;

/// All optional. The hooks are called on the caller's thread.
typedef struct project_options {
    /// Told of each file just before it is read and each folder just before it is listed, even if it is missing.
    void (*touch)(void *user, const char *path, touched_kind kind);
    /// Told how much of a step, "Reading" or "Writing", is done: 0 to 1.
    void (*progress)(void *user, const char *step, double fraction);
    void *user;
    clip_cache *cache;
    const ear_logger *diagnostics; ///< For ear_project_load_with(), in place of the logger that the bank keeps.
} project_options;

/// Each has its own names. A definition's index is that of its record in the bank, except for containers.
typedef enum name_kind {
    NAME_PARAMETER,
    NAME_SWITCH,
    NAME_ATTENUATION,
    NAME_BUS,
    NAME_PROPERTY,
    NAME_CONTAINER,
    NAME_EVENT,
    NAME_GROUP,
    NAME_STATE,
    NAME_KIND_COUNT
} name_kind;

typedef struct definition {
    const yaml_node *name;
    const yaml_node *body; ///< NULL if it is built in.
    uint32_t record;       ///< A container's record, or a state's group.
    uint32_t progress;     ///< Of the walk that looks for cycles.
} definition;

typedef struct name_table {
    definition *definitions;
    uint32_t count;
    id_map indices;
} name_table;

/// How a container asks for its clips to be kept: 0 to inherit, or 1 plus the value of the key.
typedef struct storage_choice {
    uint8_t stream, vorbis;
} storage_choice;

typedef struct container_source {
    const yaml_node *node; ///< A bare path has one record, wherever it is written: this is the first place.
    storage_choice storage;
    uint16_t depth;
    uint32_t play_nodes, expansion;
} container_source;

typedef struct clip_file {
    const yaml_node *named_at;
    const char *path;
    const audio_file *audio; ///< NULL if it could not be read.
    uint32_t bare_container; ///< The record for its path written alone, or BANK_NONE.
    bool played;             ///< An event can reach it.
    bool vorbis;
} clip_file;

/// All zeros until it is opened, and it must not move after that.
typedef struct project {
    reader reader; ///< Holds the diagnostics, and all the memory but the audio's.
    const char *path;
    project_options options;
    bank_tables tables; ///< Whole and valid only if the project opened.
    name_table names[NAME_KIND_COUNT];

    /// Where each record of a table was written.
    container_source *container_sources;
    clip_file *clip_files;
    const yaml_node **child_nodes, **action_nodes, **attenuation_nodes;

    /// The YAML files, the project's own first.
    const yaml_node **roots;
    uint32_t root_count;

    float vorbis_quality;
    clip_cache own_cache;
} project;

static inline bool action_plays(const bank_action *action) {
    return action->kind == ACTION_PLAY || action->kind == ACTION_CROSSFADE;
}

/// Compiles the project at `path`, and records every error that it can find in self->reader, with nothing logged. Close
/// it whatever the result.
ear_result ear_project_open(project *self, const char *path, const project_options *options);

/// Logs the diagnostics, and `result` if they do not explain it.
void ear_project_log(project *self, ear_result result, const ear_logger *logger);

/// Makes a bank of an open project, to play: every clip is PCM.
ear_result ear_project_make_bank(project *self, const ear_bank_options *options, ear_bank **bank);

/// Writes the bank to ship, with each clip encoded as the project asks.
ear_result ear_project_write_bank(project *self, const ear_logger *logger, pack_sink *sink, void *user);

void ear_project_close(project *self);

/// Whether the file at `path` is meant to be a bank.
bool ear_path_is_bank(const char *path);

/// ear_project_load(), with hooks and a cache.
ear_result ear_project_load_with(const char *path, const project_options *hooks, const ear_bank_options *options,
                                 ear_bank **bank);
