// Reading the clips that are not played where they lie: Vorbis, and streamed PCM.
#pragma once

#include "bank/storage.h"

/// What a clip's `source` points to.
typedef struct stored_clip {
    clip_source source;
    ear_bank *bank;
    struct stored_clip *origin; ///< Itself or, if it is borrowed, the one that has its data.
    bank_storage *storage;
    const bank_clip *record;
    const char *name;
    void *decoded;        ///< The memory behind its `samples`.
    atomic_bool reported; ///< The log has been told of a failure.
} stored_clip;

/// These work as clip_source's do.
ear_result ear_decoder_open(stored_clip *stored, const ear_allocator *allocator, clip_decoder **decoder);
ear_result ear_decoder_read(clip_decoder *self, uint32_t frame, uint32_t frame_count, void *samples,
                            uint32_t channel_stride);
void ear_decoder_close(clip_decoder *self);
