// Files that appear whole or not at all.
#pragma once

#include <earshot/base.h>

#include <stdio.h>

typedef struct output_file {
    FILE *stream; ///< Write here, or to its fileno(). A failed write to the stream is noticed at the commit.
    bool direct;  ///< It is a device, a pipe or standard output: written in place, and perhaps not seekable.

    const char *path;
    ear_logger logger;
    char *target, *temporary;
} output_file;

/// Starts a temporary file beside `path`, or beside what it links to. `path` must outlast the output. Every failure
/// here and below is logged with the path and the cause. A NULL logger is standard error.
bool ear_output_open(output_file *self, const char *path, const ear_logger *logger);

/// The first half of a commit, where a full disk shows, for a caller that stages several files before it commits any.
/// On failure the output is discarded.
bool ear_output_sync(output_file *self);

/// Syncs the file and puts it in place, with the permissions of any that it replaces. On failure the old file is as it
/// was. Either way the output is closed and no temporary file is left.
bool ear_output_commit(output_file *self);

/// Closes the output and leaves the old file. Accepts one that is all zeros, or closed already.
void ear_output_discard(output_file *self);

/// For a command's main(): the signals of a terminal, `kill` and a closed pipe remove unfinished files before they end
/// the process, and a limit on file size fails a write as a full disk does.
void ear_output_handle_signals(void);
