// What the readers of each kind of audio file share.
//
// The decoders take a cut file for a short one, and pass over loop points and labels, so each kind is first walked here
// for its true length and its metadata.
#pragma once

#include "base/log.h"
#include "project/audio_file.h"

#include <stdio.h>

typedef struct audio_reading {
    audio_file *audio;
    int descriptor;
    uint64_t file_size;
    uint64_t loop_start, loop_end; ///< As the file gives them. An end of 0 is the clip's.

    // Where the samples go.
    bool streamed;
    bool needs_floats; ///< A lossy decode passed full scale, or a later part is deeper: it must start again in floats.
    char *buffer;
    size_t size, capacity;
    FILE *spool;
} audio_reading;

/// Bytes of the file that a decoder sees as a whole one.
typedef struct audio_window {
    uint64_t start, size;
    uint64_t patch_offset; ///< If not 0, the four bytes here read as `patch`.
    unsigned char patch[4];
} audio_window;

/// Says why the file is refused, unless that is said already. Returns false.
bool ear_audio_fail(audio_reading *self, const char *format, ...) PRINTF_LIKE(2, 3);

/// Fills all of `bytes`, or returns false.
bool ear_audio_peek(const audio_reading *self, uint64_t offset, void *bytes, size_t size);

/// A part of the file that holds metadata, from malloc and with a NUL after it; or NULL after a fault.
unsigned char *ear_audio_load(audio_reading *self, uint64_t offset, uint64_t size);

/// Each part of a file must give the same as the first.
bool ear_audio_set_layout(audio_reading *self, long rate, long channel_count);

bool ear_audio_check_length(audio_reading *self, uint64_t frame_count);

/// Add interleaved samples. The second may change them.
bool ear_audio_add_int16(audio_reading *self, const int16_t *samples, size_t count);
bool ear_audio_add_floats(audio_reading *self, float *samples, size_t count);

/// Decodes by libsndfile.
bool ear_audio_decode(audio_reading *self, audio_window window);

/// Decodes by libFLAC. The window has no patch.
bool ear_audio_decode_flac(audio_reading *self, audio_window window, bool in_ogg);

// One for each kind of file. `start` is past any ID3 tag.
bool ear_audio_read_chunked(audio_reading *self);
bool ear_audio_read_ogg(audio_reading *self, uint64_t start);
bool ear_audio_read_flac(audio_reading *self, uint64_t start);
bool ear_audio_read_mp3(audio_reading *self);

static inline uint64_t unsigned_at(const unsigned char *bytes, size_t size, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}
