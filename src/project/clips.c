// The clips table: one record for each file, however it is named.
#include "base/random.h"
#include "project/compiler.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void ear_touch(const project *self, const char *path, touched_kind kind) {
    if (self->options.touch)
        self->options.touch(self->options.user, path, kind);
}

static void refuse_missing(compiler *self, const char *path, const yaml_node *named_at, int cause) {
    const char *hint = cause == ENOENT ? ear_suggest_file(self->reader, path) : "";
    if (strpbrk(named_at->text, "\a\b\f\n\r\t\v\033"))
        hint = "; a backslash in double quotes starts an escape, so use single quotes";
    ear_reader_error(self->reader, named_at, "cannot read the clip %s: %s%s", ear_yaml_describe(self->reader, named_at),
                     strerror(cause), hint);
}

/// Its path from the project's folder, so that a bank is the same wherever it is built from.
static const char *clip_name(compiler *self, const char *path) {
    size_t folder_length = ear_folder_length(self->project->path);
    bool inside = strncmp(path, self->project->path, folder_length) == 0;
    return ear_printable(self->reader, ear_tidy_path(self->reader, inside ? path + folder_length : path));
}

static uint32_t add_clip(compiler *self, const char *path, const yaml_node *named_at) {
    char real[PATH_MAX];
    ear_touch(self->project, path, TOUCHED_CLIP);
    if (!realpath(path, real)) {
        refuse_missing(self, path, named_at, errno);
        return BANK_NONE;
    }
    uint32_t *index = ear_id_map_slot(self->reader, &self->clips_by_path, ear_exact_id(real));
    if (*index == ID_MAP_NONE) {
        *index = self->clips_count;
        ADD_RECORD(self, clips, (bank_clip){.name = ear_add_name(self, clip_name(self, path))});
        ADD_BESIDE(self, clips, clip_files, (clip_file){named_at, path, .bare_container = BANK_NONE});
    }
    return *index;
}

uint32_t ear_clip_at(compiler *self, const char *path, const yaml_node *named_at) {
    ear_id id = ear_exact_id(path);
    uint32_t index = ear_id_map_find(&self->clips_by_path, id);
    if (index != ID_MAP_NONE || self->reader->error_count >= READER_MAX_ERRORS)
        return index;
    index = add_clip(self, path, named_at);
    if (index != BANK_NONE)
        *ear_id_map_slot(self->reader, &self->clips_by_path, id) = index;
    return index;
}

static clip_request request_for(const char *path, bool streamed) {
    struct stat status = {0};
    (void)stat(path, &status);
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    ear_id stamp = ear_exact_id(path);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        stamp = scramble(stamp + (uint64_t)facts[i]);
    return (clip_request){path, stamp, (uint64_t)status.st_size, streamed, NULL};
}

static void fill_record(compiler *self, uint32_t index, const audio_file *audio) {
    clip_file *file = &self->project->clip_files[index];
    bank_clip *record = &self->clips[index];
    if (!audio->samples) {
        ear_reader_error(self->reader, file->named_at, "the clip '%s' %s", self->text + record->name.text,
                         audio->fault);
        return;
    }
    file->audio = audio;
    record->encoding = audio->format == SAMPLES_INT16 ? ENCODING_INT16 : ENCODING_FLOAT;
    record->channel_count = audio->channel_count;
    record->rate = audio->rate;
    record->frame_count = audio->frame_count;
    record->markers = (bank_span){self->marker_frames_count, audio->marker_count};
    for (uint32_t i = 0; i < audio->marker_count; i++) {
        const char *label = audio->markers[i].label;
        uint32_t text = label ? ear_add_text(self, ear_printable(self->reader, label)) : 0;
        ADD_RECORD(self, marker_frames, audio->markers[i].frame);
        ADD_RECORD(self, marker_names, text);
    }
}

static void apply_loop_frames(compiler *self, bank_container *container, const yaml_node *node) {
    const audio_file *audio = self->project->clip_files[container->clip].audio;
    quantity allowed = {"frames", 0, audio ? audio->frame_count : INT32_MAX};
    uint64_t ends[2] = {0};
    bool pair = node->kind == NODE_LIST && node->count == 2, good = true;
    for (int i = 0; pair && i < 2; i++)
        good &= ear_read_integer(self->reader, &node->items[i], "loop_frames", allowed, &ends[i]);
    if (!pair || (good && ends[0] >= ends[1]))
        ear_reader_error(self->reader, node, "loop_frames must be [START, END], with START before END");
    container->loop_start = (uint32_t)ends[0];
    container->loop_end = (uint32_t)ends[1];
}

static void report_reading(void *user, double fraction) {
    const project_options *options = user;
    if (options->progress)
        options->progress(options->user, "Reading", fraction);
}

void ear_read_clips(compiler *self) {
    project_options *options = &self->project->options;
    clip_request *requests = ear_reader_allocate(self->reader, self->clips_count, sizeof *requests);
    for (uint32_t i = 0; i < self->clips_count; i++)
        requests[i] = request_for(self->project->clip_files[i].path, self->clips[i].stream);
    ear_clip_cache_fill(options->cache, self->reader, requests, self->clips_count, report_reading, options);
    for (uint32_t i = 0; i < self->clips_count; i++)
        fill_record(self, i, requests[i].audio);
    for (uint32_t i = 0; i < self->containers_count; i++) {
        bank_container *container = &self->containers[i];
        if (container->kind == CONTAINER_CLIP) {
            container->loop_start = requests[container->clip].audio->loop_start;
            container->loop_end = requests[container->clip].audio->loop_end;
        }
    }
    for (uint32_t i = 0; i < self->loop_request_count; i++)
        apply_loop_frames(self, &self->containers[self->loop_requests[i].container], self->loop_requests[i].frames);
}
