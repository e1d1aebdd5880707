// Streams: the frames of a clip beyond its resident head, decoded on a worker thread into bounded buffers.
//
// The audio thread says where a voice is, and copies the clip's frames out by their number in the clip, as it would a
// resident clip's. A voice borrows one of the pool's streams only while it is heard or about to be, and the worker
// takes a stream's memory only while it is borrowed.
#pragma once

#include "base/clip.h"

typedef struct stream_pool stream_pool;

typedef struct stream_config {
    ear_allocator allocator;
    ear_logger logger;
    uint32_t sample_rate, max_streams;
    bool offline; ///< There is no worker: the caller uses ear_streams_fill().
} stream_config;

/// Returns NULL if memory runs out.
stream_pool *ear_streams_create(const stream_config *config);

/// Accepts NULL. Voices may still hold streams.
void ear_streams_destroy(stream_pool *self);

/// Control calls this when it creates a voice whose clip has a `source`. The first call starts the worker.
void ear_streams_add_voice(stream_pool *self);

/// Control calls this when it releases such a voice, which has left its stream. The clip may then go.
void ear_streams_remove_voice(stream_pool *self);

/// Offline, reads all that ear_stream_follow() has asked for.
void ear_streams_fill(stream_pool *self);

/// Any thread may ask these.
uint32_t ear_streams_in_use(const stream_pool *self);
uint64_t ear_streams_underruns(const stream_pool *self);

// The rest is the audio thread's.

/// What one voice keeps. It starts with its clip and loop set and the rest zero.
typedef struct stream_cursor {
    const clip *clip;
    uint32_t loop_start, loop_end; ///< It does not loop if `loop_end` is 0.
    struct stream *stream;
    bool flowing; ///< Its frames were there last time. Clear it on a jump, so that the wait counts as no underrun.
} stream_cursor;

enum { STREAM_NO_SEEK = -1 };

/// Says that the voice is at `frame` of its clip, and will jump to `seek_frame` once it has faded out. Reads ahead from
/// there, and returns whether the next `span` frames are ready, round the loop, with CLIP_GUARD_FRAMES either side.
/// While they are not, the voice fades out, or stays silent, and keeps its place as a virtual one does: so `span`
/// covers the block and the shortest fade. Call it for each block of a voice that is real or waits for its gate.
bool ear_stream_follow(stream_pool *self, stream_cursor *cursor, uint32_t frame, int32_t seek_frame, uint32_t span);

/// Copies one channel's frames, which lie within the clip, as floats. Those that are not ready are zero.
void ear_stream_copy(const stream_cursor *cursor, uint32_t channel, uint32_t first_frame, uint32_t frame_count,
                     float *samples);

/// Gives back the voice's stream, if it has one: when it has gone virtual, and before its end is told.
void ear_stream_leave(stream_pool *self, stream_cursor *cursor);
