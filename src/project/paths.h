// Paths, and the files that a path with `*` stands for.
#pragma once

#include "yaml/document.h"

/// Folders that were listed, so that many patterns in one folder cost one listing. All zeros is empty.
typedef struct folder_cache {
    void (*before_listing)(void *user, const char *path); ///< Optional.
    void *user;
    struct folder_listing *listings;
    uint32_t listing_count;
    id_map indices;
    size_t comparisons;
} folder_cache;

/// Free `paths` with ear_reader_release().
typedef struct path_list {
    const char **paths;
    uint32_t count;
} path_list;

/// Adds the files under `folder`, which is "" or ends with a slash, that `pattern` matches, and sorts them in natural
/// order. `*` is any run of characters within a name and `**` any number of folders. They ignore ASCII letter case, and
/// pass over names that start with a dot. Returns false if the search grew too long.
bool ear_match_files(reader *self, folder_cache *cache, const char *folder, const char *pattern, path_list *found);

/// The files that the path at `node` stands for: itself if it has no `*`. No match is an error.
path_list ear_expand_path(reader *self, folder_cache *cache, const yaml_node *node);

/// A path with no "." or empty parts, and ".." only at its start.
char *ear_tidy_path(reader *self, const char *path);

/// Whether a path ends as those of the audio files that Earshot reads do.
bool ear_has_audio_extension(const char *path);
