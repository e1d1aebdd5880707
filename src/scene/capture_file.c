#define _XOPEN_SOURCE 700 // For realpath().

#include "scene/capture_file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The duration follows this, in a fixed width, so that it can be written over as the file grows.
static const char OPENING[] = "# An Earshot capture.\nduration: ";

enum {
    DURATION_WIDTH = 16,
    PART_BYTES = 2 << 20,
    FLUSH_BYTES = 256 << 10,
};

/// To the microsecond, which names the frame at any sample rate. It does not depend on the locale.
static number_text seconds_text(const capture_file *self, uint64_t frame, bool round_up) {
    uint64_t microseconds = (frame * 1000000 + (round_up ? self->sample_rate - 1 : 0)) / self->sample_rate;
    number_text seconds;
    (void)snprintf(seconds.text, sizeof seconds.text, "%llu.%06u", (unsigned long long)(microseconds / 1000000),
                   (unsigned)(microseconds % 1000000));
    return seconds;
}

void ear_capture_file_fail(capture_file *self, ear_result result, const char *cause) {
    if (self->result != EAR_OK)
        return;
    self->result = result;
    if (self->place.size == 0)
        ear_log(&self->logger, EAR_LOG_ERROR, self->path, "cannot start a capture: %s", cause);
    else
        ear_log(&self->logger, EAR_LOG_ERROR, self->path, "the capture ends at %s s: %s",
                seconds_text(self, self->place.last_frame, false).text, cause);
}

/// Gives how many bytes were written. If that is not all, errno says why.
static size_t write_at(const capture_file *self, const char *bytes, size_t size, uint64_t offset) {
    size_t done = 0;
    while (done < size) {
        ssize_t written = pwrite(self->descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            break;
        done += written < 0 ? 0 : (size_t)written;
    }
    return done;
}

static bool write_duration(const capture_file *self, uint64_t frame) {
    uint64_t limit = (uint64_t)SCENE_MAX_SECONDS * self->sample_rate;
    char padded[sizeof(number_text)];
    (void)snprintf(padded, sizeof padded, "%-*s", DURATION_WIDTH,
                   seconds_text(self, frame < limit ? frame : limit, true).text);
    return write_at(self, padded, DURATION_WIDTH, strlen(OPENING)) == DURATION_WIDTH;
}

void ear_capture_file_flush(capture_file *self) {
    if (self->lines.out_of_memory)
        ear_capture_file_fail(self, EAR_OUT_OF_MEMORY, "out of memory");
    if (self->result != EAR_OK || self->lines.size == 0)
        return;
    size_t written = write_at(self, self->lines.bytes, self->lines.size, self->place.size);
    // If the game crashes, the scene goes on for a second, so that its last calls can be heard.
    if (written < self->lines.size || !write_duration(self, self->place.last_frame + self->sample_rate)) {
        ear_capture_file_fail(self, EAR_IO_ERROR, strerror(errno));
        // Half a line would spoil the rest.
        while (written > 0 && self->lines.bytes[written - 1] != '\n')
            written--;
        (void)!ftruncate(self->descriptor, (off_t)(self->place.size + written));
    }
    self->place.size += written;
    self->lines.size = 0;
}

void ear_capture_file_add(capture_file *self, uint64_t frame, const char *keys, size_t size) {
    uint64_t end = self->place.size + self->lines.size;
    if (self->place.step_count == SCENE_MAX_STEPS || end + size + FLUSH_BYTES > SCENE_MAX_BYTES ||
        frame / self->sample_rate >= SCENE_MAX_SECONDS) {
        ear_capture_file_flush(self);
        ear_capture_file_fail(self, EAR_UNSUPPORTED, "it has reached the most that a scene can hold");
    }
    if (self->result != EAR_OK)
        return;
    if (end - self->place.part_start > PART_BYTES) {
        self->place.part_start = end;
        ear_text_print(&self->lines, SCENE_PART_MARKER "\nsteps:\n");
    }
    self->place.step_count++;
    self->place.last_frame = frame > self->place.last_frame ? frame : self->place.last_frame;
    ear_text_print(&self->lines, "  - {at: %s", seconds_text(self, self->place.last_frame, false).text);
    ear_text_append(&self->lines, keys, size);
    ear_text_append(&self->lines, "}\n", 2);
    if (self->lines.size > FLUSH_BYTES)
        ear_capture_file_flush(self);
}

static char *copy_text(const ear_allocator *allocator, const char *text) {
    char *copy = ear_allocate(allocator, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/// The way to one absolute path from the folder that holds another, so that the two can be sent on together.
static char *relative_path(const ear_allocator *allocator, const char *from_file, const char *to) {
    size_t shared = 0;
    for (size_t i = 0; from_file[i] && from_file[i] == to[i]; i++)
        shared = to[i] == '/' ? i + 1 : shared;
    text_buffer path = {.allocator = allocator};
    for (const char *c = from_file + shared; *c && shared > 1; c++)
        ear_text_append(&path, "../", *c == '/' ? 3 : 0);
    const char *rest = shared > 1 ? to + shared : to;
    ear_text_append(&path, rest, strlen(rest) + 1);
    if (!path.out_of_memory)
        return path.bytes;
    ear_release(allocator, path.bytes);
    return NULL;
}

/// Gives why the file cannot be written, or NULL.
static const char *create(capture_file *self) {
    self->descriptor = open(self->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct stat status;
    if (self->descriptor < 0 || fstat(self->descriptor, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    char opening[sizeof OPENING] = {0};
    if (status.st_size > 0 && (read(self->descriptor, opening, strlen(OPENING)) < 0 || strcmp(opening, OPENING) != 0))
        return "the file exists, and is not an earlier capture";
    return ftruncate(self->descriptor, 0) == 0 ? NULL : strerror(errno);
}

ear_result ear_capture_file_open(capture_file *self, const char *path, const char *project,
                                 const ear_engine_info *engine, const ear_allocator *allocator,
                                 const ear_logger *logger) {
    *self = (capture_file){.logger = *logger,
                           .path = copy_text(allocator, path),
                           .descriptor = -1,
                           .sample_rate = engine->sample_rate,
                           .lines = {.allocator = allocator}};
    char own_path[PATH_MAX], project_path[PATH_MAX];
    if (!realpath(project, project_path)) {
        ear_log(logger, EAR_LOG_ERROR, path, "cannot start a capture of the project '%s': %s", project,
                strerror(errno));
        return self->result = EAR_IO_ERROR;
    }
    const char *cause = self->path ? create(self) : NULL;
    if (cause)
        ear_capture_file_fail(self, EAR_IO_ERROR, cause);
    else if (self->path)
        self->project = relative_path(allocator, realpath(path, own_path) ? own_path : "/", project_path);
    if (!self->project) {
        ear_capture_file_fail(self, EAR_OUT_OF_MEMORY, "out of memory");
        return self->result;
    }
    ear_text_print(&self->lines, "%s%-*s\nproject: ", OPENING, DURATION_WIDTH, "0");
    ear_text_quote(&self->lines, self->project);
    ear_text_print(&self->lines, "\nseed: %llu\nrate: %u\nchannels: %u\nupdate_rate: 0\nsteps:\n",
                   (unsigned long long)engine->seed, engine->sample_rate, engine->channel_count);
    ear_capture_file_flush(self);
    return self->result;
}

ear_result ear_capture_file_close(capture_file *self, uint64_t end_frame) {
    ear_capture_file_flush(self);
    if (self->result == EAR_OK &&
        !write_duration(self, end_frame > self->place.last_frame ? end_frame : self->place.last_frame))
        ear_capture_file_fail(self, EAR_IO_ERROR, strerror(errno));
    if (self->descriptor >= 0 && close(self->descriptor) != 0)
        ear_capture_file_fail(self, EAR_IO_ERROR, strerror(errno));
    ear_release(self->lines.allocator, self->lines.bytes);
    ear_release(self->lines.allocator, self->project);
    ear_release(self->lines.allocator, self->path);
    return self->result;
}
