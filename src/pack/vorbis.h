// Encoding a clip as Ogg Vorbis.
#pragma once

#include "pack/pack.h"

typedef struct encoded_clip {
    unsigned char *bytes; ///< The caller releases these, whatever the result.
    uint32_t size, capacity;
} encoded_clip;

/// Work done, in units of one sample copied.
typedef struct pack_progress {
    const pack_input *input;
    double done, total;
} pack_progress;

enum { VORBIS_WORK_PER_SAMPLE = 100 };

static inline void pack_advance(pack_progress *progress, double work) {
    progress->done += work;
    if (progress->input->progress && progress->done < progress->total)
        progress->input->progress(progress->input->user, progress->done / progress->total);
}

/// EAR_BAD_DATA, with nothing logged, if Vorbis has no mode for its rate, channels and quality.
ear_result ear_vorbis_encode(const bank_clip *record, const pack_audio *audio, pack_progress *progress,
                             encoded_clip *encoded);
