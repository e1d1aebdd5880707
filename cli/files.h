// The files that a command is given: its project, and the outputs that appear together or not at all.
#pragma once

#include "cli.h"
#include "project/project.h"
#include "yaml/output.h"

#include <sys/stat.h>

/// The operand that names a project. A folder stands for its earshot.yaml.
const char *project_operand(const arguments *given);

/// Loads a project or a bank with a progress bar. It is a scene_loader, whose `user` is an output_set or NULL.
ear_result load_project(void *user, const char *path, const ear_bank_options *options, ear_bank **bank);

enum { MAX_OUTPUTS = 3 };

/// The first is binary and required, and the rest are text.
typedef struct output_set {
    const char *paths[MAX_OUTPUTS]; ///< NULL for one that was not asked for.
    output_file files[MAX_OUTPUTS];
    struct stat replaced[MAX_OUTPUTS]; ///< All zeros if there is no such file.
    const char *input;                 ///< One of the paths, if the command has also read it.
} output_set;

/// Takes the paths from a command's first `count` options. After a usage error it returns false.
bool outputs_choose(output_set *self, const arguments *given, int count);

/// Notes a file that the command reads, so that it is not replaced. It is a project's `touch` hook.
void outputs_guard(void *user, const char *path, touched_kind kind);

bool outputs_open(output_set *self);

/// Where a full disk shows. It leaves every old file in place.
bool outputs_sync(output_set *self);

/// Syncs them all, and only then gives each its name.
bool outputs_commit(output_set *self);

/// Drops any that were not committed.
void outputs_close(output_set *self);

bool is_standard_output(const char *path);
