#include "trace.h"

#include "base/memory.h"
#include "cli.h"
#include "yaml/reader.h"

#include <earshot/engine.h>

#include <jansson.h>

static const ear_allocator heap = {0};

static const char *const kind_words[] = {
    [EAR_TRACE_POSTED] = "posted",
    [EAR_TRACE_STARTED] = "started",
    [EAR_TRACE_STOPPING] = "stopping",
    [EAR_TRACE_FINISHED] = "finished",
    [EAR_TRACE_PLAY_DROPPED] = "play_dropped",
    [EAR_TRACE_VOICE] = "voice",
    [EAR_TRACE_VOICE_ENDED] = "voice_ended",
};

static void set(trace_log *self, json_t *line, const char *key, json_t *value) {
    self->out_of_memory |= json_object_set_new_nocheck(line, key, value) != 0;
}

static void set_text(trace_log *self, json_t *line, const char *key, const char *text) {
    char clean[4096];
    (void)snprintf(clean, sizeof clean, "%s", text);
    ear_make_printable(clean);
    set(self, line, key, json_string(clean));
}

static void write_decision(void *user, const ear_trace *trace) {
    trace_log *self = user;
    uint32_t slot = trace->sound.slot;
    if (!ear_reserve(&heap, (void *)&self->post_numbers, &self->sound_capacity, (size_t)slot + 1,
                     sizeof *self->post_numbers)) {
        self->out_of_memory = true;
        return;
    }
    if (trace->kind == EAR_TRACE_POSTED)
        self->post_numbers[slot] = ++self->post_count;
    bool refused = trace->kind == EAR_TRACE_FINISHED && trace->reason >= EAR_REFUSED_INVALID;

    json_t *line = json_object();
    set(self, line, "time", json_real((double)trace->frame / self->sample_rate));
    set(self, line, "frame", json_integer((json_int_t)trace->frame));
    set_text(self, line, "kind", refused ? "refused" : kind_words[trace->kind]);
    set(self, line, "sound", json_integer((json_int_t)self->post_numbers[slot]));
    set_text(self, line, "event", trace->event_name);
    if (trace->emitter.generation && trace->emitter.slot < self->emitter_capacity)
        set_text(self, line, "emitter", self->emitter_names[trace->emitter.slot]);
    if (trace->kind == EAR_TRACE_VOICE || trace->kind == EAR_TRACE_VOICE_ENDED) {
        set(self, line, "voice", json_integer(trace->voice));
        set_text(self, line, "clip", trace->clip_name);
        set_text(self, line, "bus", trace->bus_name);
    }
    if (trace->kind == EAR_TRACE_VOICE)
        set_text(self, line, "status", trace->status == EAR_VOICE_REAL ? "real" : "virtual");
    if (trace->kind == EAR_TRACE_VOICE && trace->status != EAR_VOICE_REAL)
        set_text(self, line, "reason", ear_voice_status_text(trace->status));
    if (trace->kind == EAR_TRACE_STOPPING || trace->kind == EAR_TRACE_FINISHED || trace->kind == EAR_TRACE_PLAY_DROPPED)
        set_text(self, line, "reason", ear_end_reason_text(trace->reason));
    // A failed write shows on the stream.
    json_dumpf(line, self->stream, JSON_REAL_PRECISION(12));
    (void)fputc('\n', self->stream);
    json_decref(line);
}

static void note_emitter(void *user, const ear_call *call) {
    trace_log *self = user;
    if (call->kind != EAR_CALL_EMITTER_CREATE)
        return;
    if (ear_reserve(&heap, (void *)&self->emitter_names, &self->emitter_capacity, (size_t)call->emitter.slot + 1,
                    sizeof *self->emitter_names))
        (void)snprintf(self->emitter_names[call->emitter.slot], sizeof *self->emitter_names, "%s", call->name);
    else
        self->out_of_memory = true;
}

ear_result trace_log_open(trace_log *self, ear_engine *engine, FILE *stream) {
    ear_engine_info info;
    ear_engine_get(engine, &info);
    *self = (trace_log){.stream = stream, .sample_rate = info.sample_rate};
    return ear_observer_add(engine, &(ear_observer){.trace = write_decision, .call = note_emitter, .user = self});
}

void trace_log_close(trace_log *self) {
    ear_release(&heap, self->post_numbers);
    ear_release(&heap, (void *)self->emitter_names);
}
