// What the audio thread and the worker share of a stream.
//
// The part of a clip after its head is cut into chunks, and a stream is a small cache of those. The audio thread alone
// decides which chunk each slot is for, by writing a request; the worker answers by copying the request back. Until it
// has, the slot's samples are the worker's, and from then until the next request they are the audio thread's.
#pragma once

#include "base/thread.h"
#include "mixer/stream.h"

/// Offline, the slots cover a mix of 4,096 frames at 8 times the pitch, with a loop's seam and a seek inside it.
enum { STREAM_SLOTS = 26, CHUNK_FRAMES = 1024, OFFLINE_CHUNK_FRAMES = 2048 };

/// The audio thread takes a free stream and later leaves it; the worker then frees it.
typedef enum stream_state { STREAM_FREE, STREAM_TAKEN, STREAM_LEFT } stream_state;

/// A serial number, which gives the order to read in, above a chunk's index. Zero is none.
typedef uint64_t chunk_request;

static inline uint32_t chunk_of_request(chunk_request request) {
    return (uint32_t)request;
}

/// All that decides which chunks a stream wants.
typedef struct stream_aim {
    int32_t chunk_behind; ///< The first that the voice reads, once any seek is done.
    int32_t chunk_left;   ///< The first that it reads until then.
    bool after_seam;
} stream_aim;

typedef struct stream {
    _Atomic stream_state state;
    _Atomic chunk_request requests[STREAM_SLOTS], answers[STREAM_SLOTS];
    // Set by the audio thread while the stream is free.
    const clip *clip;
    uint32_t chunk_frames;
    // The audio thread's own.
    uint32_t serial;
    stream_aim aim;
    // The worker's own, but that the audio thread reads answered slots.
    unsigned char *samples;
    clip_decoder *decoder;
    bool holds_clip;
    uint32_t passes_to_retry;
} stream;

struct stream_pool {
    stream_config config;
    thread worker;
    bool has_worker; ///< Control's own.
    lock clips;      ///< Held by the worker while it takes hold of a clip.
    atomic_bool quitting, ran_out;
    atomic_uint voices, in_use;
    _Atomic uint64_t underruns;
    bool told_ran_out, told_no_memory;
    stream streams[];
};

static inline size_t sample_size(const clip *streamed) {
    return streamed->format == SAMPLES_INT16 ? sizeof(int16_t) : sizeof(float);
}

/// A slot's channels are planar, a chunk apart.
static inline size_t slot_size(const stream *self) {
    return (size_t)self->chunk_frames * self->clip->channel_count * sample_size(self->clip);
}
