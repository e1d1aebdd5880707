// The audio thread's side of a stream: which chunks to ask for, and reading those that have come.
#include "mixer/stream_pool.h"

#include <string.h>

enum { IN_HEAD = -1, NOWHERE = -2 };
/// While a voice fades out before a seek, it keeps this many chunks of the place that it leaves.
enum { CHUNKS_BEFORE_SEEK = 3 };

/// Chunks in the order that they will be played.
typedef struct chunk_list {
    uint32_t chunks[STREAM_SLOTS];
    uint32_t count;
} chunk_list;

static int32_t chunk_at(const stream *self, uint32_t frame) {
    uint32_t head = self->clip->resident_frame_count;
    return frame < head ? IN_HEAD : (int32_t)((frame - head) / self->chunk_frames);
}

static uint32_t end_of_chunk(const stream *self, int32_t chunk) {
    return self->clip->resident_frame_count + (uint32_t)(chunk + 1) * self->chunk_frames;
}

static uint32_t frame_behind(uint32_t frame) {
    return frame > CLIP_GUARD_FRAMES ? frame - CLIP_GUARD_FRAMES : 0;
}

static uint32_t end_of_play(const stream_cursor *cursor) {
    return cursor->loop_end ? cursor->loop_end : cursor->clip->frame_count;
}

/// Whether the frames just behind this one may be those at the loop's end.
static bool is_after_seam(const stream_cursor *cursor, uint32_t frame) {
    return cursor->loop_end && frame - cursor->loop_start < CLIP_GUARD_FRAMES;
}

static bool is_listed(const chunk_list *list, uint32_t chunk) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->chunks[i] == chunk)
            return true;
    return false;
}

/// Lists the chunks that hold frames from `frame` up to `end`, until the list has `most`.
static void list_range(const stream *self, uint32_t frame, uint64_t end, uint32_t most, chunk_list *list) {
    while (frame < end && list->count < most) {
        int32_t chunk = chunk_at(self, frame);
        if (chunk != IN_HEAD && !is_listed(list, (uint32_t)chunk))
            list->chunks[list->count++] = (uint32_t)chunk;
        frame = end_of_chunk(self, chunk);
    }
}

/// The same for `span` frames of play from `frame`, round the loop.
static void list_span(const stream_cursor *cursor, uint32_t frame, uint32_t span, uint32_t most, chunk_list *list) {
    uint64_t end = end_of_play(cursor), reach = (uint64_t)frame + span + CLIP_GUARD_FRAMES;
    list_range(cursor->stream, frame_behind(frame), reach < end ? reach : end, most, list);
    if (cursor->loop_end && reach > end) {
        reach -= end - cursor->loop_start;
        list_range(cursor->stream, frame_behind(cursor->loop_start), reach < end ? reach : end, most, list);
    }
}

static void list_ahead(const stream_cursor *cursor, uint32_t frame, uint32_t most, chunk_list *list) {
    // What lies behind a seam is asked for last, since a voice that is only starting there never reads it.
    enum { SEAM_CHUNKS = 2 };
    bool after_seam = is_after_seam(cursor, frame);
    list_span(cursor, frame, UINT32_MAX, most - (after_seam && most == STREAM_SLOTS ? SEAM_CHUNKS : 0), list);
    if (after_seam)
        list_range(cursor->stream, frame_behind(cursor->loop_end), cursor->loop_end, most, list);
}

static chunk_request request_of(const stream *self, int slot) {
    return atomic_load_explicit(&self->requests[slot], memory_order_relaxed);
}

/// Returns -1 if no slot is for that chunk.
static int slot_for(const stream *self, uint32_t chunk) {
    for (int slot = 0; slot < STREAM_SLOTS; slot++)
        if (request_of(self, slot) && chunk_of_request(request_of(self, slot)) == chunk)
            return slot;
    return -1;
}

/// Returns NULL if the chunk has not come.
static const unsigned char *samples_of(const stream *self, uint32_t chunk) {
    int slot = slot_for(self, chunk);
    if (slot < 0 || atomic_load_explicit(&self->answers[slot], memory_order_acquire) != request_of(self, slot))
        return NULL;
    return self->samples + slot * slot_size(self);
}

static void request_only(stream *self, const chunk_list *wanted) {
    for (int slot = 0; slot < STREAM_SLOTS; slot++)
        if (!is_listed(wanted, chunk_of_request(request_of(self, slot))))
            atomic_store_explicit(&self->requests[slot], 0, memory_order_release);
    int slot = 0;
    for (uint32_t i = 0; i < wanted->count; i++) {
        if (slot_for(self, wanted->chunks[i]) >= 0)
            continue;
        while (request_of(self, slot))
            slot++;
        self->serial = self->serial % INT32_MAX + 1;
        atomic_store_explicit(&self->requests[slot], (chunk_request)self->serial << 32 | wanted->chunks[i],
                              memory_order_release);
    }
}

static void aim(const stream_cursor *cursor, uint32_t frame, int32_t seek_frame) {
    stream *self = cursor->stream;
    bool seeking = seek_frame != STREAM_NO_SEEK;
    uint32_t destination = seeking ? (uint32_t)seek_frame : frame;
    stream_aim next = {.chunk_behind = chunk_at(self, frame_behind(destination)),
                       .chunk_left = seeking ? chunk_at(self, frame_behind(frame)) : NOWHERE,
                       .after_seam = is_after_seam(cursor, destination)};
    if (next.chunk_behind == self->aim.chunk_behind && next.chunk_left == self->aim.chunk_left &&
        next.after_seam == self->aim.after_seam)
        return;
    self->aim = next;
    chunk_list wanted = {0};
    if (seeking)
        list_ahead(cursor, frame, CHUNKS_BEFORE_SEEK, &wanted);
    list_ahead(cursor, destination, STREAM_SLOTS, &wanted);
    request_only(self, &wanted);
}

/// Chunks grow with the clip's rate: so as to last as long in real time, and to cover as many output frames offline.
static uint32_t chunk_frames_for(const stream_pool *self, const clip *streamed) {
    uint32_t rate = self->config.offline ? self->config.sample_rate : 48000;
    return (self->config.offline ? OFFLINE_CHUNK_FRAMES : CHUNK_FRAMES) * ((streamed->rate + rate - 1) / rate);
}

static stream *take_stream(stream_pool *self, const clip *streamed) {
    uint32_t in_use = ear_streams_in_use(self);
    if (in_use == self->config.max_streams) {
        atomic_store_explicit(&self->ran_out, true, memory_order_relaxed);
        return NULL;
    }
    for (uint32_t i = 0; i < self->config.max_streams; i++) {
        stream *taken = &self->streams[i];
        if (atomic_load_explicit(&taken->state, memory_order_acquire) != STREAM_FREE)
            continue;
        taken->clip = streamed;
        taken->chunk_frames = chunk_frames_for(self, streamed);
        taken->aim = (stream_aim){.chunk_behind = NOWHERE};
        for (int slot = 0; slot < STREAM_SLOTS; slot++)
            atomic_store_explicit(&taken->requests[slot], 0, memory_order_relaxed);
        atomic_store_explicit(&taken->state, STREAM_TAKEN, memory_order_release);
        atomic_store_explicit(&self->in_use, in_use + 1, memory_order_relaxed);
        return taken;
    }
    return NULL;
}

static bool is_ready(const stream_cursor *cursor, uint32_t frame, uint32_t span, uint32_t most_chunks) {
    if (!cursor->stream)
        return (uint64_t)frame + span + CLIP_GUARD_FRAMES <= cursor->clip->resident_frame_count;
    chunk_list needed = {0};
    list_span(cursor, frame, span, most_chunks, &needed);
    for (uint32_t i = 0; i < needed.count; i++)
        if (!samples_of(cursor->stream, needed.chunks[i]))
            return false;
    return true;
}

bool ear_stream_follow(stream_pool *self, stream_cursor *cursor, uint32_t frame, int32_t seek_frame, uint32_t span) {
    if (end_of_play(cursor) <= cursor->clip->resident_frame_count)
        return true;
    if (!cursor->stream)
        cursor->stream = take_stream(self, cursor->clip);
    if (cursor->stream)
        aim(cursor, frame, seek_frame);
    if (seek_frame != STREAM_NO_SEEK) {
        cursor->flowing = false;
        return is_ready(cursor, frame, span, CHUNKS_BEFORE_SEEK);
    }
    // A voice that is waiting wants a chunk to spare, or a slow disk would make it flutter.
    uint32_t spare = cursor->flowing || self->config.offline ? 0 : CHUNK_FRAMES;
    bool ready = is_ready(cursor, frame, span + spare, STREAM_SLOTS - CHUNKS_BEFORE_SEEK);
    if (cursor->flowing && !ready)
        atomic_fetch_add_explicit(&self->underruns, 1, memory_order_relaxed);
    cursor->flowing = ready;
    return ready;
}

static void copy_as_floats(const clip *streamed, const void *from, size_t first, uint32_t count, float *to) {
    if (!from) {
        memset(to, 0, count * sizeof *to);
    } else if (streamed->format == SAMPLES_FLOAT) {
        memcpy(to, (const float *)from + first, count * sizeof *to);
    } else {
        for (uint32_t i = 0; i < count; i++)
            to[i] = (float)((const int16_t *)from)[first + i] * (1.0f / 32768);
    }
}

void ear_stream_copy(const stream_cursor *cursor, uint32_t channel, uint32_t first_frame, uint32_t frame_count,
                     float *samples) {
    const clip *streamed = cursor->clip;
    const stream *self = cursor->stream;
    for (uint32_t frame = first_frame, end = first_frame + frame_count; frame < end;) {
        const void *from = NULL;
        size_t first = 0;
        uint32_t stop = end;
        if (frame < streamed->resident_frame_count) {
            from = streamed->samples;
            first = (size_t)channel * streamed->channel_stride + frame;
            stop = streamed->resident_frame_count;
        } else if (self) {
            int32_t chunk = chunk_at(self, frame);
            from = samples_of(self, (uint32_t)chunk);
            stop = end_of_chunk(self, chunk);
            first = (size_t)(channel + 1) * self->chunk_frames - (stop - frame);
        }
        stop = stop < end ? stop : end;
        copy_as_floats(streamed, from, first, stop - frame, samples + (frame - first_frame));
        frame = stop;
    }
}

void ear_stream_leave(stream_pool *self, stream_cursor *cursor) {
    cursor->flowing = false;
    if (!cursor->stream)
        return;
    atomic_store(&cursor->stream->state, STREAM_LEFT);
    atomic_store_explicit(&self->in_use, ear_streams_in_use(self) - 1, memory_order_relaxed);
    cursor->stream = NULL;
}
