// Capture: the observer copies each call into a ring, and a thread of its own spells them into the file.
#include "base/memory.h"
#include "base/thread.h"
#include "scene/capture_file.h"

#include <earshot/capture.h>

#include <string.h>

enum { RING_BYTES = 4 << 20, NAME_BYTES = 32, MAX_HELD_BYTES = 1 << 20 };
static const double WAKE_SECONDS = 0.01, WAIT_SECONDS = 0.0005, DRAFT_SECONDS = 0.04;

/// Precedes each step's keys in `held`.
typedef struct held_step {
    uint64_t frame;
    uint32_t size;
} held_step;

struct ear_capture {
    ear_engine *engine;
    ear_allocator allocator;
    thread writer;
    bool running;
    atomic_bool stopping, failed;

    // Counts of bytes since the start. The engine calls its observers one at a time, so there is one producer.
    _Alignas(MEMORY_ALIGNMENT) _Atomic uint64_t put;
    _Alignas(MEMORY_ALIGNMENT) _Atomic uint64_t taken;
    char *ring;

    // The rest is the writer's.
    capture_file file;
    speller speller;
    ear_value *values;
    uint32_t value_capacity;
    text_buffer held;    ///< From an update on, steps wait here to learn the frame on which it took effect.
    uint64_t held_frame; ///< The soonest that can be: updates that wait together take effect together.
    bool undrafted;      ///< The file lacks some held steps.
    double next_draft;
};

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static void put(ear_capture *self, const void *bytes, size_t size) {
    uint64_t at = atomic_load_explicit(&self->put, memory_order_relaxed);
    while (size > 0 && !atomic_load_explicit(&self->failed, memory_order_relaxed)) {
        size_t room = RING_BYTES - (size_t)(at - atomic_load_explicit(&self->taken, memory_order_acquire));
        size_t count = least(size, least(room, RING_BYTES - at % RING_BYTES));
        if (count == 0)
            ear_sleep(WAIT_SECONDS);
        memcpy(self->ring + at % RING_BYTES, bytes, count);
        bytes = (const char *)bytes + count;
        size -= count;
        atomic_store_explicit(&self->put, at += count, memory_order_release);
    }
}

// It waits only in the middle of a call that is being put.
static void take(ear_capture *self, void *bytes, size_t size) {
    uint64_t at = atomic_load_explicit(&self->taken, memory_order_relaxed);
    while (size > 0) {
        size_t ready = (size_t)(atomic_load_explicit(&self->put, memory_order_acquire) - at);
        size_t count = least(size, least(ready, RING_BYTES - at % RING_BYTES));
        if (count == 0)
            ear_sleep(WAIT_SECONDS);
        memcpy(bytes, self->ring + at % RING_BYTES, count);
        bytes = (char *)bytes + count;
        size -= count;
        atomic_store_explicit(&self->taken, at += count, memory_order_release);
    }
}

static bool is_post(const ear_call *call) {
    return call->kind == EAR_CALL_POST || call->kind == EAR_CALL_CROSSFADE;
}

static void put_call(void *user, const ear_call *call) {
    ear_capture *self = user;
    put(self, call, sizeof *call);
    if (call->kind == EAR_CALL_EMITTER_CREATE) {
        char name[NAME_BYTES] = {0};
        memcpy(name, call->name, strnlen(call->name, NAME_BYTES - 1));
        put(self, name, sizeof name);
    } else if (is_post(call)) {
        put(self, call->post, sizeof *call->post);
        put(self, call->post->positions, least(call->post->position_count, EAR_MAX_POSITIONS) * sizeof(ear_vector));
        put(self, call->post->values, call->post->value_count * sizeof(ear_value));
    }
}

static void add_held(ear_capture *self) {
    if (self->held.out_of_memory)
        ear_capture_file_fail(&self->file, EAR_OUT_OF_MEMORY, "out of memory");
    held_step step;
    for (uint32_t at = 0; at < self->held.size && self->file.result == EAR_OK; at += step.size) {
        memcpy(&step, self->held.bytes + at, sizeof step);
        at += sizeof step;
        ear_capture_file_add(&self->file, later(step.frame, self->held_frame), self->held.bytes + at, step.size);
    }
}

static void release_held(ear_capture *self) {
    add_held(self);
    self->held.size = 0;
}

// If the game hangs or crashes, the file should have the calls that led there. So held steps are written on the soonest
// frame, to be written over, by text that is no shorter, once their true frame is known.
static void draft_held(ear_capture *self) {
    capture_place settled = self->file.place;
    add_held(self);
    ear_capture_file_flush(&self->file);
    self->file.place = settled;
    self->undrafted = false;
    self->next_draft = ear_seconds_now() + DRAFT_SECONDS;
}

static void record(ear_capture *self, const scene_call *call) {
    if (call->call.kind == EAR_CALL_TOOK_EFFECT) {
        self->held_frame = call->call.frame;
        release_held(self);
        return;
    }
    if (call->call.kind == EAR_CALL_UPDATE)
        self->held_frame = call->call.frame;
    uint32_t start = self->held.size;
    held_step step = {.frame = call->call.frame};
    ear_text_append(&self->held, (const char *)&step, sizeof step);
    if (ear_spell_call(&self->speller, call, &self->held) && !self->held.out_of_memory) {
        step.size = self->held.size - start - (uint32_t)sizeof step;
        memcpy(self->held.bytes + start, &step, sizeof step);
    } else {
        self->held.size = start;
    }
    self->undrafted = true;
    if ((start == 0 && call->call.kind != EAR_CALL_UPDATE) || self->held.size > MAX_HELD_BYTES ||
        self->held.out_of_memory)
        release_held(self);
}

static void take_call(ear_capture *self) {
    scene_call call = {0};
    char name[NAME_BYTES];
    ear_vector positions[EAR_MAX_POSITIONS];
    take(self, &call.call, sizeof call.call);
    if (call.call.kind == EAR_CALL_EMITTER_CREATE) {
        take(self, name, sizeof name);
        call.call.name = name;
    } else if (is_post(&call.call)) {
        ear_post_options *post = &call.post;
        take(self, post, sizeof *post);
        if (!ear_reserve(&self->allocator, (void *)&self->values, &self->value_capacity, post->value_count,
                         sizeof *self->values)) {
            ear_capture_file_fail(&self->file, EAR_OUT_OF_MEMORY, "out of memory");
            return;
        }
        post->position_count = (uint32_t)least(post->position_count, EAR_MAX_POSITIONS);
        take(self, positions, post->position_count * sizeof *positions);
        take(self, self->values, post->value_count * sizeof *self->values);
        post->positions = positions;
        post->values = self->values;
    }
    record(self, &call);
}

static void write_calls(void *argument) {
    ear_capture *self = argument;
    for (bool last = false; !last && self->file.result == EAR_OK;) {
        last = self->stopping;
        for (uint64_t end = self->put; self->taken < end && self->file.result == EAR_OK;)
            take_call(self);
        if (last)
            release_held(self);
        ear_capture_file_flush(&self->file);
        if (self->undrafted && ear_seconds_now() >= self->next_draft)
            draft_held(self);
        if (!last && self->put - self->taken < RING_BYTES / 8)
            ear_sleep(WAKE_SECONDS);
    }
    self->failed = self->file.result != EAR_OK;
}

static ear_result destroy(ear_capture *self, uint64_t end_frame) {
    ear_result result = ear_capture_file_close(&self->file, end_frame);
    ear_speller_close(&self->speller);
    ear_release(&self->allocator, self->held.bytes);
    ear_release(&self->allocator, self->values);
    ear_release(&self->allocator, self->ring);
    ear_release(&self->allocator, self);
    return result;
}

static bool is_in_use(ear_engine *engine, const ear_engine_info *info) {
    return info->sounds || info->emitters || ear_parameter_list(engine, ear_global_scope(), NULL, 0) ||
           ear_switch_list(engine, ear_global_scope(), NULL, 0);
}

static void begin_recording(ear_capture *self) {
    self->ring = ear_allocate(&self->allocator, RING_BYTES, 1);
    if (!self->ring || !ear_speller_open(&self->speller, self->engine, &self->allocator, self->file.project)) {
        ear_capture_file_fail(&self->file, EAR_OUT_OF_MEMORY, "out of memory");
        return;
    }
    ear_result result = ear_observer_add(self->engine, &(ear_observer){.call = put_call, .user = self});
    if (result != EAR_OK)
        ear_capture_file_fail(&self->file, result, "the engine has no room for another observer");
    else if (ear_thread_start(&self->writer, write_calls, self))
        self->running = true;
    else
        ear_capture_file_fail(&self->file, EAR_OUT_OF_MEMORY, "its thread would not start");
}

ear_result ear_capture_start(ear_engine *engine, const char *path, const char *project,
                             const ear_capture_options *options, ear_capture **capture) {
    if (capture)
        *capture = NULL;
    if (!engine || !path || !project || !capture)
        return EAR_INVALID;
    ear_capture_options given = options ? *options : (ear_capture_options){0};
    ear_engine_info info;
    ear_engine_get(engine, &info);
    if (is_in_use(engine, &info)) {
        ear_log(&given.logger, EAR_LOG_ERROR, path,
                "cannot start a capture: the engine is already in use, and a replay would start from a new one; start "
                "it straight after ear_engine_create()");
        return EAR_INVALID;
    }
    ear_capture *self = ear_allocate(&given.allocator, 1, sizeof *self);
    if (!self) {
        ear_log(&given.logger, EAR_LOG_ERROR, path, "cannot start a capture: out of memory");
        return EAR_OUT_OF_MEMORY;
    }
    self->engine = engine;
    self->allocator = given.allocator;
    self->held.allocator = &self->allocator;
    if (ear_capture_file_open(&self->file, path, project, &info, &self->allocator, &given.logger) == EAR_OK)
        begin_recording(self);
    if (!self->running) {
        self->failed = true;
        ear_observer_remove(engine, self);
        return destroy(self, 0);
    }
    *capture = self;
    return EAR_OK;
}

ear_result ear_capture_stop(ear_capture *capture) {
    if (!capture)
        return EAR_OK;
    ear_observer_remove(capture->engine, capture);
    ear_engine_info info;
    ear_engine_get(capture->engine, &info);
    capture->stopping = true;
    ear_thread_join(&capture->writer);
    return destroy(capture, info.mixed_frames);
}
