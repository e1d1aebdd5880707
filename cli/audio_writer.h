// Encoding a mix as WAV, FLAC or Ogg Vorbis.
#pragma once

#include "yaml/output.h"

#include <sndfile.h>

typedef struct audio_writer {
    output_file *output;
    FILE *stream;
    bool spooled; ///< The output cannot seek, so the stream is a temporary file that is copied to it at the end.
    SNDFILE *encoder;
    const int *order; ///< For each of the file's channels, the mix's; or NULL if they are the same.
    uint32_t channel_count;
    int write_error; ///< The errno of the first write that failed.
} audio_writer;

/// The libsndfile format that a path's extension asks for, or 0. With no extension, as for a device, it is WAV.
int audio_format_of(const char *path);

/// Each of these reports its own failure. The file must be closed whatever they return.
bool audio_writer_open(audio_writer *self, output_file *output, int format, uint32_t sample_rate,
                       uint32_t channel_count, uint64_t frame_count);

/// May reorder the channels of `samples`.
bool audio_writer_write(audio_writer *self, float *samples, uint32_t frame_count);

/// Hands the rest of the file to the output, which can then be committed.
bool audio_writer_finish(audio_writer *self);

/// Accepts one that is all zeros.
void audio_writer_close(audio_writer *self);
