// The pool of streams, and the worker that fills them. The audio thread may wake nobody, so the worker polls.
#include "base/log.h"
#include "base/memory.h"
#include "mixer/stream_pool.h"

static const double busy_poll_seconds = 0.003, idle_poll_seconds = 0.01;
enum { RETRY_PASSES = 20 };

static void close_stream(stream_pool *self, stream *closing) {
    if (closing->holds_clip) {
        closing->clip->source->close(closing->decoder);
        closing->clip->source->release(closing->clip);
    }
    ear_release(&self->config.allocator, closing->samples);
    closing->samples = NULL;
    closing->decoder = NULL;
    closing->holds_clip = false;
    closing->passes_to_retry = 0;
    atomic_store_explicit(&closing->state, STREAM_FREE, memory_order_release);
}

/// A voice leaves its stream before control may let its clip go, and control passes through the lock in between. So a
/// stream that is still taken under the lock has a live clip.
static bool hold_clip(stream_pool *self, stream *opening) {
    if (!opening->holds_clip) {
        lock_acquire(&self->clips);
        opening->holds_clip = atomic_load(&opening->state) == STREAM_TAKEN;
        if (opening->holds_clip)
            opening->clip->source->retain(opening->clip);
        lock_release(&self->clips);
    }
    return opening->holds_clip;
}

static ear_result read_chunk(stream_pool *self, stream *reading, int slot, uint32_t chunk) {
    const clip *streamed = reading->clip;
    if (!reading->samples)
        reading->samples = ear_allocate(&self->config.allocator, STREAM_SLOTS, slot_size(reading));
    if (!reading->samples)
        return EAR_OUT_OF_MEMORY;
    if (!reading->decoder) {
        ear_result result = streamed->source->open(streamed, &self->config.allocator, &reading->decoder);
        if (result != EAR_OK)
            return result;
    }
    uint32_t frame = streamed->resident_frame_count + chunk * reading->chunk_frames;
    uint32_t left = streamed->frame_count - frame;
    return streamed->source->read(reading->decoder, frame, left < reading->chunk_frames ? left : reading->chunk_frames,
                                  reading->samples + slot * slot_size(reading), reading->chunk_frames);
}

/// Answers a stream's oldest request. Returns whether it did.
static bool serve(stream_pool *self, stream *serving) {
    int slot = -1;
    chunk_request oldest = UINT64_MAX;
    for (int i = 0; i < STREAM_SLOTS; i++) {
        chunk_request request = atomic_load_explicit(&serving->requests[i], memory_order_acquire);
        if (request && request < oldest &&
            request != atomic_load_explicit(&serving->answers[i], memory_order_relaxed)) {
            oldest = request;
            slot = i;
        }
    }
    if (slot < 0 || !hold_clip(self, serving))
        return false;
    ear_result result = read_chunk(self, serving, slot, chunk_of_request(oldest));
    if (result == EAR_OK) {
        atomic_store_explicit(&serving->answers[slot], oldest, memory_order_release);
        return true;
    }
    serving->passes_to_retry = self->config.offline ? 0 : RETRY_PASSES;
    if (result == EAR_OUT_OF_MEMORY && !self->told_no_memory) {
        self->told_no_memory = true;
        ear_log(&self->config.logger, EAR_LOG_WARNING, NULL, "a stream is silent until there is memory for it");
    }
    return false;
}

/// Reads one chunk for each stream that wants one, so that none waits for another to fill. Returns whether any did.
static bool serve_all(stream_pool *self) {
    bool served = false;
    for (uint32_t i = 0; i < self->config.max_streams; i++) {
        stream *next = &self->streams[i];
        stream_state state = atomic_load_explicit(&next->state, memory_order_acquire);
        if (state == STREAM_LEFT)
            close_stream(self, next);
        else if (state == STREAM_TAKEN && next->passes_to_retry > 0)
            next->passes_to_retry--;
        else if (state == STREAM_TAKEN)
            served |= serve(self, next);
    }
    if (atomic_load_explicit(&self->ran_out, memory_order_relaxed) && !self->told_ran_out) {
        self->told_ran_out = true;
        ear_log(&self->config.logger, EAR_LOG_WARNING, NULL,
                "more than max_streams (%u) streamed voices are playing; the rest are silent until one ends",
                self->config.max_streams);
    }
    return served;
}

static void work(void *argument) {
    stream_pool *self = argument;
    while (!atomic_load(&self->quitting))
        if (!serve_all(self))
            ear_sleep(atomic_load(&self->voices) > 0 ? busy_poll_seconds : idle_poll_seconds);
}

stream_pool *ear_streams_create(const stream_config *config) {
    uint64_t size = sizeof(stream_pool) + (uint64_t)config->max_streams * sizeof(stream);
    stream_pool *self = size == (size_t)size ? ear_allocate(&config->allocator, 1, (size_t)size) : NULL;
    if (self)
        self->config = *config;
    return self;
}

void ear_streams_destroy(stream_pool *self) {
    if (!self)
        return;
    atomic_store(&self->quitting, true);
    if (self->has_worker)
        ear_thread_join(&self->worker);
    for (uint32_t i = 0; i < self->config.max_streams; i++)
        close_stream(self, &self->streams[i]);
    ear_release(&self->config.allocator, self);
}

void ear_streams_add_voice(stream_pool *self) {
    atomic_fetch_add(&self->voices, 1);
    if (self->has_worker || self->config.offline)
        return;
    self->has_worker = ear_thread_start(&self->worker, work, self);
    if (!self->has_worker)
        ear_log(&self->config.logger, EAR_LOG_ERROR, NULL, "could not start the thread that reads streams");
}

void ear_streams_remove_voice(stream_pool *self) {
    lock_acquire(&self->clips);
    atomic_fetch_sub(&self->voices, 1);
    lock_release(&self->clips);
}

void ear_streams_fill(stream_pool *self) {
    for (bool more = self->config.offline; more;)
        more = serve_all(self);
}

uint32_t ear_streams_in_use(const stream_pool *self) {
    return atomic_load_explicit(&self->in_use, memory_order_relaxed);
}

uint64_t ear_streams_underruns(const stream_pool *self) {
    return atomic_load_explicit(&self->underruns, memory_order_relaxed);
}
