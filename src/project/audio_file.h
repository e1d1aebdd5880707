// One audio file, decoded whole, with its loop and its markers.
#pragma once

#include "base/clip.h"

enum {
    AUDIO_MAX_MARKERS = 10000,
    AUDIO_SPOOL_BYTES = 4 << 20, ///< A streamed clip that decodes to more is kept in a temporary file.
};

typedef struct audio_marker {
    uint32_t frame;
    uint32_t id; ///< The file's own number for it.
    char *label; ///< As the file has it, or NULL.
} audio_marker;

typedef struct audio_file {
    /// Interleaved, in WAV channel order; or NULL, with `fault` saying why. Floats are for what 16 bits would spoil:
    /// deeper PCM, and a lossy file that decodes past full scale.
    void *samples;
    size_t spooled_size; ///< If not 0, `samples` maps a temporary file.
    sample_format format;
    uint32_t channel_count, rate, frame_count;
    uint32_t loop_start, loop_end; ///< The file's loop, or all of it.
    bool has_loop_points;
    audio_marker *markers; ///< In order.
    uint32_t marker_count;
    char fault[160]; ///< Words that follow the file's name, such as "is empty".
} audio_file;

/// Reads a WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file. Any thread may call it. Free the result either way.
bool ear_audio_file_read(audio_file *self, const char *path, bool streamed);

/// Gives back the memory that reading spooled samples has taken. They stay readable.
void ear_audio_file_evict(const audio_file *self);
void ear_audio_file_free(audio_file *self);
