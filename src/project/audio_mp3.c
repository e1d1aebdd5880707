// MP3, by libmpg123 itself: libsndfile stops at a guessed length, and cannot tell a cut file from a short one.
#include "project/audio_reading.h"

#include <mpg123.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FRAME_SAMPLES = 2 * 1152 };

static bool configure(mpg123_handle *decoder) {
    return mpg123_param(decoder, MPG123_FLAGS, MPG123_QUIET | MPG123_GAPLESS | MPG123_SKIP_ID3V2, 0) == MPG123_OK &&
           mpg123_format_none(decoder) == MPG123_OK &&
           mpg123_format2(decoder, 0, MPG123_MONO | MPG123_STEREO, MPG123_ENC_FLOAT_32) == MPG123_OK;
}

static bool take_format(audio_reading *self, mpg123_handle *decoder) {
    long rate = 0;
    int channel_count = 0, encoding;
    mpg123_getformat(decoder, &rate, &channel_count, &encoding);
    return ear_audio_set_layout(self, rate, channel_count);
}

/// Whether the header of an audio frame starts at `offset`, or as much of one as the file has left.
static bool frame_starts_at(const audio_reading *self, uint64_t offset) {
    unsigned char start[2] = {0, 0xff};
    return pread(self->descriptor, start, sizeof start, (off_t)offset) > 0 && start[0] == 0xff && start[1] >= 0xe0;
}

/// Tags lie between the frames of files that were joined. Anything else there has taken the place of audio.
static bool tag_starts_at(const audio_reading *self, uint64_t offset) {
    char start[4] = "";
    return ear_audio_peek(self, offset, start, 3) &&
           (!strcmp(start, "TAG") || !strcmp(start, "ID3") || !strcmp(start, "APE"));
}

static bool read_frames(audio_reading *self, mpg123_handle *decoder) {
    if (!take_format(self, decoder))
        return false;
    // Only a header that the encoder wrote gives the true length. Without one, this is a guess from the file's size.
    long delay = -1;
    mpg123_getstate(decoder, MPG123_ENC_DELAY, &delay, NULL);
    off_t stated = delay >= 0 ? mpg123_length(decoder) : 0, total = 0, number;
    uint64_t end = 0;
    unsigned char *bytes;
    size_t size;
    int status;
    while ((status = mpg123_decode_frame(decoder, &number, &bytes, &size)) == MPG123_OK ||
           status == MPG123_NEW_FORMAT) {
        float samples[MAX_FRAME_SAMPLES];
        struct mpg123_frameinfo frame;
        if (status == MPG123_NEW_FORMAT && !take_format(self, decoder))
            return false;
        if (status == MPG123_NEW_FORMAT || size > sizeof samples || mpg123_info(decoder, &frame) != MPG123_OK)
            continue;
        uint64_t start = (uint64_t)mpg123_framepos(decoder);
        if (end && start > end && !tag_starts_at(self, end))
            return ear_audio_fail(self, "is damaged: byte %llu does not start an MP3 frame", (unsigned long long)end);
        end = start + (uint64_t)frame.framesize;
        total += (off_t)(size / sizeof *samples / self->audio->channel_count);
        if (size && !ear_audio_add_floats(self, memcpy(samples, bytes, size), size / sizeof *samples))
            return false;
    }
    if (total < stated)
        return ear_audio_fail(self, "is cut short: it has %lld of its %lld frames", (long long)total,
                              (long long)stated);
    if (!stated && frame_starts_at(self, end))
        return ear_audio_fail(self, "is cut short: it ends within an MP3 frame");
    return status == MPG123_DONE || stated ||
           ear_audio_fail(self, "is damaged near frame %lld: %s", (long long)total, mpg123_strerror(decoder));
}

bool ear_audio_read_mp3(audio_reading *self) {
    mpg123_handle *decoder = mpg123_new(NULL, NULL);
    long rate;
    int channel_count, encoding;
    bool opened = decoder && configure(decoder) && lseek(self->descriptor, 0, SEEK_SET) == 0 &&
                  mpg123_open_fd(decoder, self->descriptor) == MPG123_OK &&
                  mpg123_getformat(decoder, &rate, &channel_count, &encoding) == MPG123_OK;
    bool good =
        opened ? read_frames(self, decoder) : ear_audio_fail(self, "starts like an MP3, but has no whole frame");
    mpg123_delete(decoder);
    return good;
}
