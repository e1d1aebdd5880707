// Decoding a window of a file by libsndfile.
#include "project/audio_reading.h"

#include "bank/format.h"
#include "base/thread.h"
#include "base/units.h"

#include <sndfile.h>
#include <unistd.h>

enum { BLOCK_SAMPLES = 8192 };

typedef struct window_cursor {
    const audio_reading *reading;
    audio_window window;
    sf_count_t position;
} window_cursor;

static sf_count_t window_length(void *user) {
    return (sf_count_t)((window_cursor *)user)->window.size;
}

static sf_count_t window_tell(void *user) {
    return ((window_cursor *)user)->position;
}

static sf_count_t window_seek(sf_count_t offset, int whence, void *user) {
    sf_count_t base = whence == SEEK_CUR ? window_tell(user) : whence == SEEK_END ? window_length(user) : 0;
    if (offset < -base || offset > INT64_MAX - base)
        return -1;
    return ((window_cursor *)user)->position = base + offset;
}

static sf_count_t window_read(void *bytes, sf_count_t size, void *user) {
    window_cursor *self = user;
    sf_count_t left = window_length(user) - self->position;
    uint64_t offset = self->window.start + (uint64_t)self->position;
    size = size < left ? size : left;
    if (size <= 0 || !ear_audio_peek(self->reading, offset, bytes, (size_t)size))
        return 0;
    for (uint64_t i = 0; self->window.patch_offset && i < sizeof self->window.patch; i++)
        if (self->window.patch_offset + i - offset < (uint64_t)size)
            ((unsigned char *)bytes)[self->window.patch_offset + i - offset] = self->window.patch[i];
    self->position += size;
    return size;
}

static void put_in_wav_order(float *samples, size_t frame_count, uint32_t channel_count) {
    for (size_t i = 0; i < frame_count; i++, samples += channel_count) {
        float frame[MAX_CHANNELS];
        memcpy(frame, samples, channel_count * sizeof *samples);
        for (uint32_t channel = 0; channel < channel_count; channel++)
            samples[channel] = frame[ear_bank_vorbis_channel(channel_count, channel)];
    }
}

static bool is_deep(int encoding) {
    return encoding == SF_FORMAT_PCM_24 || encoding == SF_FORMAT_PCM_32 || encoding == SF_FORMAT_FLOAT ||
           encoding == SF_FORMAT_DOUBLE || encoding == SF_FORMAT_DWVW_24;
}

static bool read_frames(audio_reading *self, SNDFILE *file, const SF_INFO *info) {
    int encoding = info->format & SF_FORMAT_SUBMASK;
    bool ogg = (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
    bool floats = ogg || is_deep(encoding) || encoding == SF_FORMAT_MPEG_LAYER_III;
    uint32_t channel_count = self->audio->channel_count;
    // The length of an Ogg is an estimate.
    sf_count_t stated = ogg ? 0 : info->frames;
    if (!ear_audio_check_length(self, (uint64_t)stated))
        return false;
    if (is_deep(encoding))
        self->audio->format = SAMPLES_FLOAT;
    union {
        float floats[BLOCK_SAMPLES];
        int16_t integers[BLOCK_SAMPLES];
    } block;
    sf_count_t total = 0;
    for (sf_count_t got = 1; got > 0; total += got) {
        got = floats ? sf_readf_float(file, block.floats, BLOCK_SAMPLES / channel_count)
                     : sf_readf_short(file, block.integers, BLOCK_SAMPLES / channel_count);
        if (got < 0 || sf_error(file))
            return ear_audio_fail(self, "is cut short or damaged near frame %lld: %s", (long long)total,
                                  sf_strerror(file));
        if (ogg && channel_count > 2)
            put_in_wav_order(block.floats, (size_t)got, channel_count);
        if (!(floats ? ear_audio_add_floats(self, block.floats, (size_t)got * channel_count)
                     : ear_audio_add_int16(self, block.integers, (size_t)got * channel_count)))
            return false;
    }
    return total >= stated ||
           ear_audio_fail(self, "is cut short: it has %lld of its %lld frames", (long long)total, (long long)stated);
}

bool ear_audio_decode(audio_reading *self, audio_window window) {
    // libsndfile keeps the error of an open in a global.
    static lock opening;
    SF_VIRTUAL_IO callbacks = {window_length, window_seek, window_read, NULL, window_tell};
    window_cursor cursor = {self, window, 0};
    SF_INFO info = {0};
    lock_acquire(&opening);
    SNDFILE *file = sf_open_virtual(&callbacks, SFM_READ, &info, &cursor);
    if (!file)
        ear_audio_fail(self, "is damaged, or of a kind that cannot be decoded: %s", sf_strerror(NULL));
    lock_release(&opening);
    if (!file)
        return false;
    bool good = ear_audio_set_layout(self, info.samplerate, info.channels) && read_frames(self, file, &info);
    sf_close(file);
    return good;
}
