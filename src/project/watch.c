// Hot reload. It polls by path, which sees a save by rename, a moved link and a network drive as it sees any write.
#include "project/watch.h"

#include "base/log.h"
#include "base/memory.h"

#include <earshot/engine.h>

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define POLL_SECONDS 0.05
#define SLOWEST_POLL_SECONDS 0.25

// How long the files must be left alone. An editor may delete or empty a file before it writes it, and an empty project
// is a good one: loading it would drop every bus.
#define SETTLE_SECONDS 0.2
#define SETTLE_MISSING_SECONDS 0.6
#define SETTLE_EMPTIED_SECONDS 3.0

static const ear_allocator heap;

static ear_id names_in(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return 0;
    ear_id sum = 1;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.' && entry->d_name[strlen(entry->d_name) - 1] != '~')
            sum += ear_id_of(entry->d_name);
    closedir(folder);
    return sum;
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static file_version version_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (file_version){0};
    if (S_ISDIR(status.st_mode))
        return (file_version){.names = names_in(path)};
    return (file_version){status.st_ino, (uint64_t)status.st_size, nanoseconds(status.st_mtim),
                          nanoseconds(status.st_ctim), 0};
}

static bool same_version(file_version a, file_version b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

bool ear_watched_file_changed(const watched_file *file) {
    return !same_version(version_of(file->path), file->loaded);
}

static void forget_files(ear_watch *self) {
    while (self->file_count > 0)
        free(self->files[--self->file_count].path);
}

typedef struct load {
    ear_watch *watch;
    ear_watch_info outcome;
    bool lost_a_file; ///< For want of memory.
} load;

static void note_file(void *user, const char *path, touched_kind kind) {
    load *self = user;
    ear_watch *watch = self->watch;
    char *copy = strdup(path);
    if (!copy || !ear_reserve(&heap, (void *)&watch->files, &watch->file_capacity, (size_t)watch->file_count + 1,
                              sizeof *watch->files)) {
        free(copy);
        self->lost_a_file = true;
        return;
    }
    file_version version = version_of(path);
    watch->files[watch->file_count++] = (watched_file){copy, kind == TOUCHED_YAML, version, version};
}

static void note_message(void *user, ear_log_level level, const char *message) {
    load *self = user;
    const ear_logger *logger = &self->watch->logger;
    size_t used = strlen(self->outcome.errors), room = sizeof self->outcome.errors - used;
    if (level == EAR_LOG_ERROR && (used == 0 || strlen(message) + 1 < room))
        (void)snprintf(self->outcome.errors + used, room, "%s%s", used ? "\n" : "", message);
    // Whoever made the engine has had the first load's warnings.
    if (level != EAR_LOG_ERROR && self->watch->info.loads == 0)
        return;
    if (logger->write)
        logger->write(logger->user, level, message);
    else
        (void)fprintf(stderr, "%s\n", message);
}

// Until the first load there is no version to compare with, so any empty file may have just been emptied.
static bool may_be_emptied(const ear_watch *self, const watched_file *file) {
    return self->info.loads == 0 && file->is_yaml && file->seen.size == 0 &&
           !same_version(file->seen, (file_version){0});
}

void ear_watch_load(ear_watch *self) {
    bool is_first_try = self->file_count == 0;
    load attempt = {.watch = self, .outcome.loads = self->info.loads + 1};
    ear_logger logger = {note_message, &attempt};
    forget_files(self);
    ear_bank *bank = NULL;
    project_options hooks = {.touch = note_file, .user = &attempt, .cache = &self->cache, .diagnostics = &logger};
    ear_result result = ear_project_load_with(self->path, &hooks, &(ear_bank_options){.logger = self->logger}, &bank);
    if (attempt.lost_a_file)
        result = EAR_OUT_OF_MEMORY;

    // What was read during a save may be half of it.
    self->torn = false;
    for (uint32_t i = 0; i < self->file_count; i++)
        self->torn |=
            ear_watched_file_changed(&self->files[i]) || (is_first_try && may_be_emptied(self, &self->files[i]));
    if (result == EAR_OK && !self->torn)
        result = ear_engine_reload(self->engine, bank);
    ear_bank_close(bank);
    if (self->torn)
        return;

    attempt.outcome.broken = result != EAR_OK;
    if (result != EAR_OK && !attempt.outcome.errors[0])
        ear_log(&logger, EAR_LOG_ERROR, self->path, "cannot reload it: %s", ear_result_text(result));
    if (result != EAR_OK || self->info.loads > 0)
        ear_log(&self->logger, EAR_LOG_INFO, self->path,
                result == EAR_OK ? "reloaded" : "the last good version plays on");
    lock_acquire(&self->info_lock);
    self->info = attempt.outcome;
    lock_release(&self->info_lock);
}

static double settle_seconds(const watched_file *file) {
    if (same_version(file->seen, (file_version){0}))
        return SETTLE_MISSING_SECONDS;
    if (file->seen.size == 0 && file->loaded.size > 0)
        return file->is_yaml ? SETTLE_EMPTIED_SECONDS : SETTLE_MISSING_SECONDS;
    return SETTLE_SECONDS;
}

double ear_watch_poll(ear_watch *self, double now) {
    lock_acquire(&self->busy);
    double began = ear_seconds_now(), wait = self->torn ? SETTLE_SECONDS : 0;
    for (watched_file *file = self->files; file && file < self->files + self->file_count; file++) {
        file_version version = version_of(file->path);
        if (!same_version(version, file->seen))
            self->changed_at = now;
        file->seen = version;
        if (may_be_emptied(self, file))
            wait = SETTLE_EMPTIED_SECONDS;
        else if (!same_version(version, file->loaded))
            wait = fmax(wait, settle_seconds(file));
    }
    double took = ear_seconds_now() - began;
    if (self->file_count == 0 || (wait > 0 && now - self->changed_at >= wait)) {
        self->changed_at = now;
        ear_watch_load(self);
    }
    lock_release(&self->busy);
    return took;
}

static void keep_polling(void *argument) {
    ear_watch *self = argument;
    // Thousands of clips are looked at less often, to keep to a small share of a core.
    while (!atomic_load(&self->stopping))
        ear_sleep(fmin(POLL_SECONDS + 20 * ear_watch_poll(self, ear_seconds_now()), SLOWEST_POLL_SECONDS));
}

ear_watch *ear_watch_create(ear_engine *engine, const char *path, const ear_watch_options *options) {
    ear_watch *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->engine = engine;
    self->logger = options ? options->logger : (ear_logger){0};
    self->path = strdup(path);
    if (self->path)
        return self;
    free(self);
    return NULL;
}

ear_result ear_watch_start(ear_engine *engine, const char *path, const ear_watch_options *options, ear_watch **watch) {
    if (!watch)
        return EAR_INVALID;
    *watch = NULL;
    if (!engine || !path)
        return EAR_INVALID;
    ear_watch *self = ear_watch_create(engine, path, options);
    if (!self || !(self->has_thread = ear_thread_start(&self->thread, keep_polling, self))) {
        ear_watch_stop(self);
        return EAR_OUT_OF_MEMORY;
    }
    *watch = self;
    return EAR_OK;
}

void ear_watch_stop(ear_watch *watch) {
    if (!watch)
        return;
    atomic_store(&watch->stopping, true);
    if (watch->has_thread)
        ear_thread_join(&watch->thread);
    forget_files(watch);
    ear_release(&heap, watch->files);
    ear_clip_cache_clear(&watch->cache);
    free(watch->path);
    free(watch);
}

void ear_watch_get(ear_watch *watch, ear_watch_info *info) {
    lock_acquire(&watch->info_lock);
    *info = watch->info;
    lock_release(&watch->info_lock);
}
