// Tells the kinds of audio file apart, and gathers and checks their samples.
#include "project/audio_reading.h"

#include "bank/ranges.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_METADATA_BYTES = 32 << 20 };

bool ear_audio_fail(audio_reading *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!self->audio->fault[0])
        (void)vsnprintf(self->audio->fault, sizeof self->audio->fault, format, arguments);
    va_end(arguments);
    return false;
}

static bool fail_by_errno(audio_reading *self, const char *what) {
    char cause[100] = "";
    (void)strerror_r(errno, cause, sizeof cause);
    return ear_audio_fail(self, "%s: %s", what, cause);
}

bool ear_audio_peek(const audio_reading *self, uint64_t offset, void *bytes, size_t size) {
    return offset <= self->file_size && pread(self->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

unsigned char *ear_audio_load(audio_reading *self, uint64_t offset, uint64_t size) {
    unsigned char *bytes = size <= MAX_METADATA_BYTES ? calloc(size + 1, 1) : NULL;
    if (bytes && ear_audio_peek(self, offset, bytes, size))
        return bytes;
    ear_audio_fail(self, bytes ? "is cut short within its metadata" : "has too much metadata");
    free(bytes);
    return NULL;
}

bool ear_audio_set_layout(audio_reading *self, long rate, long channel_count) {
    audio_file *audio = self->audio;
    if (channel_count < 1 || channel_count > MAX_CHANNELS)
        return ear_audio_fail(self, "has %ld channels: the limit is %d", channel_count, MAX_CHANNELS);
    if (rate < 1 || rate > BANK_MAX_RATE)
        return ear_audio_fail(self, "has a rate of %ld Hz: the limit is %d", rate, BANK_MAX_RATE);
    if (audio->rate && (audio->rate != rate || audio->channel_count != channel_count))
        return ear_audio_fail(self, "changes its rate or its channels part of the way through");
    audio->rate = (uint32_t)rate;
    audio->channel_count = (uint32_t)channel_count;
    return true;
}

bool ear_audio_check_length(audio_reading *self, uint64_t frame_count) {
    return frame_count <= INT32_MAX || ear_audio_fail(self, "is too long: the limit is %d frames", INT32_MAX);
}

static size_t frame_size(const audio_file *audio) {
    return audio->channel_count * (audio->format == SAMPLES_INT16 ? sizeof(int16_t) : sizeof(float));
}

static bool spool_bytes(audio_reading *self, const void *bytes, size_t size) {
    if (!self->spool) {
        self->spool = tmpfile();
        if (!self->spool || (self->size && fwrite(self->buffer, self->size, 1, self->spool) != 1))
            return false;
    }
    return fwrite(bytes, size, 1, self->spool) == 1;
}

static bool add_bytes(audio_reading *self, const void *bytes, size_t size) {
    size_t needed = self->size + size;
    if (!size)
        return true;
    if (!ear_audio_check_length(self, needed / frame_size(self->audio)))
        return false;
    if (self->streamed && needed > AUDIO_SPOOL_BYTES) {
        if (!spool_bytes(self, bytes, size))
            return fail_by_errno(self, "cannot be decoded to a temporary file");
    } else {
        if (needed > self->capacity) {
            char *grown = realloc(self->buffer, needed * 2);
            if (!grown)
                return ear_audio_fail(self, "does not fit in memory; give it stream: true");
            self->buffer = grown;
            self->capacity = needed * 2;
        }
        memcpy(self->buffer + self->size, bytes, size);
    }
    self->size = needed;
    return true;
}

bool ear_audio_add_int16(audio_reading *self, const int16_t *samples, size_t count) {
    return add_bytes(self, samples, count * sizeof *samples);
}

static bool add_rounded(audio_reading *self, float *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float scaled = samples[i] * 32768;
        if (fabsf(scaled) > 32768) {
            self->needs_floats = true;
            return false;
        }
        int16_t rounded = (int16_t)lrintf(min_float(scaled, INT16_MAX));
        memcpy((char *)samples + i * sizeof rounded, &rounded, sizeof rounded);
    }
    return add_bytes(self, samples, count * sizeof(int16_t));
}

bool ear_audio_add_floats(audio_reading *self, float *samples, size_t count) {
    const audio_file *audio = self->audio;
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(samples[i]) <= BANK_MAX_SAMPLE))
            return ear_audio_fail(self, "has a sample that is %s, in frame %zu",
                                  isfinite(samples[i]) ? "far past full scale" : "not finite (NaN or infinity)",
                                  self->size / frame_size(audio) + i / audio->channel_count);
    return audio->format == SAMPLES_INT16 ? add_rounded(self, samples, count)
                                          : add_bytes(self, samples, count * sizeof *samples);
}

static uint64_t skip_id3_tags(const audio_reading *self) {
    uint64_t start = 0;
    unsigned char tag[10];
    while (ear_audio_peek(self, start, tag, sizeof tag) && memcmp(tag, "ID3", 3) == 0)
        start += (tag[5] & 0x10 ? 20u : 10u) +
                 ((tag[6] & 127u) << 21 | (tag[7] & 127u) << 14 | (tag[8] & 127u) << 7 | (tag[9] & 127u));
    return start;
}

static bool read_by_kind(audio_reading *self) {
    static const char pointer[] = "version https://git-lfs";
    unsigned char first[sizeof pointer] = {0};
    uint64_t start = skip_id3_tags(self);
    if (pread(self->descriptor, first, sizeof first, (off_t)start) < 0)
        return fail_by_errno(self, "cannot be read");
    if (memcmp(first, "RIFF", 4) == 0 || memcmp(first, "RIFX", 4) == 0 || memcmp(first, "RF64", 4) == 0 ||
        memcmp(first, "FORM", 4) == 0)
        return start ? ear_audio_fail(self, "has an ID3 tag before its header") : ear_audio_read_chunked(self);
    if (memcmp(first, "OggS", 4) == 0)
        return ear_audio_read_ogg(self, start);
    if (memcmp(first, "fLaC", 4) == 0)
        return ear_audio_read_flac(self, start);
    if (start || (first[0] == 0xff && first[1] >= 0xe0))
        return ear_audio_read_mp3(self);
    if (memcmp(first, pointer, sizeof pointer - 1) == 0)
        return ear_audio_fail(self, "is a Git LFS pointer, not audio; run git lfs pull");
    return ear_audio_fail(self, "is not a WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file");
}

static void drop_samples(audio_reading *self) {
    if (self->spool)
        (void)fclose(self->spool);
    free(self->buffer);
    *self = (audio_reading){self->audio, self->descriptor, self->file_size, .streamed = self->streamed};
}

static int by_frame(const void *left, const void *right) {
    const audio_marker *a = left, *b = right;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static void settle_metadata(const audio_reading *self) {
    audio_file *audio = self->audio;
    uint64_t end = self->loop_end && self->loop_end < audio->frame_count ? self->loop_end : audio->frame_count;
    audio->has_loop_points = (self->loop_start || self->loop_end) && self->loop_start < end;
    audio->loop_start = self->loop_start < end ? (uint32_t)self->loop_start : 0;
    audio->loop_end = self->loop_start < end ? (uint32_t)end : audio->frame_count;
    if (audio->marker_count)
        qsort(audio->markers, audio->marker_count, sizeof *audio->markers, by_frame);
    while (audio->marker_count && audio->markers[audio->marker_count - 1].frame > audio->frame_count)
        free(audio->markers[--audio->marker_count].label);
}

static bool keep_samples(audio_reading *self) {
    audio_file *audio = self->audio;
    if (!self->size)
        return ear_audio_fail(self, "is empty: it has no frames");
    audio->frame_count = (uint32_t)(self->size / frame_size(audio));
    settle_metadata(self);
    if (!self->spool) {
        void *trimmed = realloc(self->buffer, self->size);
        audio->samples = trimmed ? trimmed : self->buffer;
        self->buffer = NULL;
        return true;
    }
    void *mapped =
        fflush(self->spool) ? MAP_FAILED : mmap(NULL, self->size, PROT_READ, MAP_SHARED, fileno(self->spool), 0);
    if (mapped == MAP_FAILED)
        return fail_by_errno(self, "cannot be decoded to a temporary file");
    audio->samples = mapped;
    audio->spooled_size = self->size;
    return true;
}

static bool read_open_file(audio_reading *self) {
    struct stat status;
    if (self->descriptor < 0 || fstat(self->descriptor, &status) != 0)
        return fail_by_errno(self, "cannot be read");
    if (!S_ISREG(status.st_mode))
        return ear_audio_fail(self, S_ISDIR(status.st_mode) ? "is a folder" : "is not an ordinary file");
    if (!status.st_size)
        return ear_audio_fail(self, "is empty: it has no bytes");
    self->file_size = (uint64_t)status.st_size;
    if (read_by_kind(self))
        return keep_samples(self);
    if (!self->needs_floats)
        return false;
    drop_samples(self);
    ear_audio_file_free(self->audio);
    self->audio->format = SAMPLES_FLOAT;
    return read_by_kind(self) && keep_samples(self);
}

bool ear_audio_file_read(audio_file *self, const char *path, bool streamed) {
    *self = (audio_file){.format = SAMPLES_INT16};
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    audio_reading reading = {self, open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), .streamed = streamed};
    bool good = read_open_file(&reading);
    drop_samples(&reading);
    if (reading.descriptor >= 0)
        close(reading.descriptor);
    return good;
}

void ear_audio_file_evict(const audio_file *self) {
    if (self->spooled_size)
        madvise(self->samples, self->spooled_size, MADV_DONTNEED);
}

void ear_audio_file_free(audio_file *self) {
    if (self->spooled_size)
        munmap(self->samples, self->spooled_size);
    else
        free(self->samples);
    for (uint32_t i = 0; i < self->marker_count; i++)
        free(self->markers[i].label);
    free(self->markers);
    *self = (audio_file){0};
}
