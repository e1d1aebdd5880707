#include "project/paths.h"

#include "base/memory.h"
#include "project/project.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_PATTERN = 1024, MAX_FOLDER_DEPTH = 64, COMPARISONS_PER_PATH = 10, COMPARISONS_PER_LISTING = 200 };

typedef enum entry_kind { ENTRY_UNKNOWN, ENTRY_FILE, ENTRY_FOLDER, ENTRY_LINKED_FOLDER } entry_kind;

typedef struct folder_entry {
    const char *name;
    const char *path; ///< Set with `kind`, when it first matters. A folder's ends with a slash.
    entry_kind kind;
} folder_entry;

/// In order of name, ignoring case.
typedef struct folder_listing {
    folder_entry *entries;
    uint32_t count;
} folder_listing;

typedef struct file_search {
    reader *reader;
    folder_cache *cache;
    path_list *found;
} file_search;

/// Orders names as people count: "step2" before "step10".
static int natural_order(const char *a, const char *b) {
    const char *x = a, *y = b;
    while (*x || *y) {
        if (ascii_is_digit(*x) && ascii_is_digit(*y)) {
            x += strspn(x, "0");
            y += strspn(y, "0");
            size_t length = strspn(x, "0123456789"), other = strspn(y, "0123456789");
            int order = length == other ? memcmp(x, y, length) : length < other ? -1 : 1;
            if (order)
                return order;
            x += length;
            y += length;
        } else if (ascii_lower(*x++) != ascii_lower(*y++)) {
            return (unsigned char)ascii_lower(x[-1]) - (unsigned char)ascii_lower(y[-1]);
        }
    }
    return strcmp(a, b);
}

char *ear_tidy_path(reader *self, const char *path) {
    char *tidy = ear_reader_allocate(self, strlen(path) + 2, 1);
    size_t used = 0, removable = 0;
    if (*path == '/')
        tidy[used++] = '/';
    for (size_t length; *path; path += length + (path[length] != 0)) {
        length = strcspn(path, "/");
        bool up = length == 2 && strncmp(path, "..", 2) == 0;
        if (up && removable) {
            tidy[used - 1] = 0;
            used = ear_folder_length(tidy);
            removable--;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            memcpy(tidy + used, path, length);
            used += length;
            tidy[used++] = '/';
            removable += !up;
        }
    }
    tidy[used > 1 ? used - 1 : used] = 0;
    return tidy;
}

bool ear_has_audio_extension(const char *path) {
    static const char *const extensions[] = {".wav",  ".wave", ".aif", ".aiff", ".aifc",
                                             ".flac", ".ogg",  ".oga", ".opus", ".mp3"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(extensions); i++)
        if (ear_names_match(extension, extensions[i]))
            return true;
    return false;
}

static int compare_start(const char *a, const char *b, size_t length) {
    for (; length && (*a || *b); length--, a++, b++)
        if (ascii_lower(*a) != ascii_lower(*b))
            return (unsigned char)ascii_lower(*a) - (unsigned char)ascii_lower(*b);
    return 0;
}

static int by_name(const void *a, const void *b) {
    return compare_start(((const folder_entry *)a)->name, ((const folder_entry *)b)->name, SIZE_MAX);
}

static int by_natural_order(const void *a, const void *b) {
    return natural_order(*(const char *const *)a, *(const char *const *)b);
}

static void close_folder(void *user) {
    DIR **folder = (DIR **)user;
    if (*folder)
        closedir(*folder);
    *folder = NULL;
}

static folder_listing list_folder(const file_search *search, const char *path) {
    folder_cache *cache = search->cache;
    uint32_t *index = ear_id_map_slot(search->reader, &cache->indices, ear_exact_id(path));
    if (*index != ID_MAP_NONE)
        return cache->listings[*index];
    *index = cache->listing_count;
    cache->comparisons += COMPARISONS_PER_LISTING;
    folder_listing *listing = READER_APPEND(search->reader, cache->listings, cache->listing_count);
    if (cache->before_listing)
        cache->before_listing(cache->user, *path ? path : ".");
    DIR **folder = (DIR **)ear_reader_allocate(search->reader, 1, sizeof(DIR *));
    ear_reader_defer(search->reader, close_folder, (void *)folder);
    *folder = opendir(*path ? path : ".");
    for (const struct dirent *entry; *folder && (entry = readdir(*folder)); cache->comparisons += COMPARISONS_PER_PATH)
        if (entry->d_name[0] != '.')
            ((folder_entry *)READER_APPEND(search->reader, listing->entries, listing->count))->name =
                ear_reader_copy(search->reader, entry->d_name, strlen(entry->d_name));
    close_folder((void *)folder);
    if (listing->count)
        qsort(listing->entries, listing->count, sizeof *listing->entries, by_name);
    return *listing;
}

static entry_kind kind_of(const file_search *search, const char *folder, folder_entry *entry) {
    if (entry->kind == ENTRY_UNKNOWN) {
        struct stat status;
        char *path = ear_reader_format(search->reader, "%s%s/", folder, entry->name);
        path[strlen(path) - 1] = 0;
        bool known = lstat(path, &status) == 0, link = known && S_ISLNK(status.st_mode);
        bool is_folder = (link ? stat(path, &status) == 0 : known) && S_ISDIR(status.st_mode);
        path[strlen(path)] = is_folder ? '/' : 0;
        entry->kind = !is_folder ? ENTRY_FILE : link ? ENTRY_LINKED_FOLDER : ENTRY_FOLDER;
        entry->path = path;
    }
    return entry->kind;
}

/// `pattern` ends at a slash or a NUL.
static bool name_matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (ascii_lower(*pattern) == ascii_lower(*name)) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    pattern += strspn(pattern, "*");
    return !*pattern || *pattern == '/';
}

/// The first entry that is not before the first `length` characters of `start`.
static uint32_t first_candidate(folder_listing listing, const char *start, size_t length) {
    uint32_t low = 0, high = listing.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_start(listing.entries[middle].name, start, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool may_go_on(const file_search *search, size_t comparisons) {
    return (search->cache->comparisons += comparisons) <= PROJECT_MAX_PATTERN_COMPARISONS;
}

static void add_path(const file_search *search, const char *path) {
    *(const char **)READER_APPEND(search->reader, search->found->paths, search->found->count) = path;
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
static void match_under(const file_search *search, const char *folder, const char *pattern, unsigned depth) {
    size_t length = strcspn(pattern, "/"), literal = strcspn(pattern, "/*");
    const char *rest = pattern[length] ? pattern + length + 1 : NULL;
    if (depth > MAX_FOLDER_DEPTH || !may_go_on(search, COMPARISONS_PER_PATH))
        return;
    if (literal == length && rest) {
        const char *inner = ear_reader_format(search->reader, "%s%.*s/", folder, (int)length, pattern);
        if (may_go_on(search, strlen(inner) / 8))
            match_under(search, inner, rest, depth + 1);
        return;
    }
    bool any_depth = rest && length == 2 && strncmp(pattern, "**", 2) == 0;
    if (any_depth)
        match_under(search, folder, rest, depth + 1);
    folder_listing listing = list_folder(search, folder);
    for (uint32_t i = first_candidate(listing, pattern, literal); i < listing.count && may_go_on(search, 1); i++) {
        folder_entry *entry = &listing.entries[i];
        if (compare_start(entry->name, pattern, literal) != 0)
            break;
        if (!name_matches(pattern, entry->name))
            continue;
        entry_kind kind = kind_of(search, folder, entry);
        if (!rest && kind == ENTRY_FILE && may_go_on(search, COMPARISONS_PER_PATH))
            add_path(search, entry->path);
        else if (rest && (kind == ENTRY_FOLDER || (kind == ENTRY_LINKED_FOLDER && !any_depth)))
            match_under(search, entry->path, any_depth ? pattern : rest, depth + 1);
    }
}

bool ear_match_files(reader *self, folder_cache *cache, const char *folder, const char *pattern, path_list *found) {
    file_search search = {self, cache, found};
    match_under(&search, folder, pattern, 0);
    if (!may_go_on(&search, 0))
        return false;
    if (found->count)
        qsort((void *)found->paths, found->count, sizeof *found->paths, by_natural_order);
    return true;
}

static void refuse_pattern(reader *self, const yaml_node *node, const char *path, size_t folder_length) {
    const char *star = strchr(path + folder_length, '*');
    const char *folder = ear_reader_copy(self, path, (size_t)(star - path));
    ear_reader_error(self, node, "%s matches no file%s", ear_yaml_describe(self, node),
                     ear_suggest_file(self, ear_reader_copy(self, folder, ear_folder_length(folder))));
}

path_list ear_expand_path(reader *self, folder_cache *cache, const yaml_node *node) {
    path_list found = {0};
    const char *path = ear_yaml_path(self, node);
    // Only what was written is a pattern: the folder of the file that holds it may have a star in its name.
    size_t folder_length = strlen(path) - node->count;
    if (!strchr(node->text, '*') || node->count > MAX_PATTERN) {
        add_path(&(file_search){self, cache, &found}, path);
    } else if (!ear_match_files(self, cache, ear_reader_copy(self, path, folder_length), path + folder_length,
                                &found)) {
        found.count = 0;
        self->past_limit = true;
        ear_reader_error(self, node, "paths with * search too many files, at %s: the limit is %d comparisons",
                         ear_yaml_describe(self, node), PROJECT_MAX_PATTERN_COMPARISONS);
    } else if (!found.count) {
        refuse_pattern(self, node, path, folder_length);
    }
    return found;
}
