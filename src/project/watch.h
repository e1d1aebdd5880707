// A watch's state, for reloading and for saving.
#pragma once

#include "base/thread.h"
#include "project/project.h"

#include <earshot/watch.h>

/// Enough to tell that a file is no longer as it was. All zeros is a missing one.
typedef struct file_version {
    uint64_t inode, size, modified, status_changed;
    ear_id names; ///< Of a folder, in place of the rest: editors' scratch files change those.
} file_version;

typedef struct watched_file {
    char *path;
    bool is_yaml;
    file_version loaded; ///< Just before the last load read it.
    file_version seen;   ///< At the last poll.
} watched_file;

struct ear_watch {
    ear_engine *engine;
    char *path;
    ear_logger logger;
    thread thread;
    bool has_thread;
    atomic_bool stopping;

    lock info_lock;
    ear_watch_info info; ///< Written under both locks.

    lock busy;           ///< Over the rest: held for a whole poll or save.
    watched_file *files; ///< All that the last load read or missed, the project's own file first.
    uint32_t file_count, file_capacity;
    double changed_at;
    bool torn; ///< A file changed during the last load, so that load was dropped.
    clip_cache cache;
};

/// A watch with no thread, which does nothing until it is polled. NULL if memory runs out.
ear_watch *ear_watch_create(ear_engine *engine, const char *path, const ear_watch_options *options);

/// Looks at the files, and reloads if they have changed and since been left alone. Returns the seconds that the looking
/// took.
double ear_watch_poll(ear_watch *self, double now);

/// These two need `busy` held.
void ear_watch_load(ear_watch *self);
bool ear_watched_file_changed(const watched_file *file);
