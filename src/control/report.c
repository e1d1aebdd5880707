// What the engine tells the game and its tools: warnings, notifications, traces and calls.
#include "control/engine.h"

// A game that makes up new bad names for ever must not fill memory or its log.
enum { MAX_WARNINGS = 4096 };

void ear_warn_once(ear_engine *engine, warning cause, uint64_t subject, const char *format, ...) {
    uint64_t key = scramble(subject) + cause;
    if (engine->warned.count >= MAX_WARNINGS || id_map_find(&engine->warned, key) ||
        !ear_id_map_add(&engine->warned, &engine->allocator, key, engine))
        return;
    va_list arguments;
    va_start(arguments, format);
    ear_log_list(&engine->logger, EAR_LOG_WARNING, NULL, format, arguments);
    va_end(arguments);
}

void ear_warn_out_of_memory(ear_engine *engine) {
    if (!engine->warned_of_memory)
        ear_log(&engine->logger, EAR_LOG_WARNING, NULL, "out of memory: part or all of a post was left out");
    engine->warned_of_memory = true;
}

void ear_warn_mixer_full(ear_engine *engine, const sound *left_out) {
    ear_warn_once(engine, WARNING_POOL_FULL, 1,
                  "event '%s' was left out: too many voices and delays are waiting in the mixer; check that ear_mix() "
                  "is running, or raise max_virtual_voices",
                  left_out->event->name.text);
}

ear_notification *ear_notify(ear_engine *engine, const sound *about, ear_notification_kind kind) {
    notifications *queue = &engine->notifications;
    if (queue->count >= (kind == EAR_SOUND_FINISHED ? queue->capacity : (queue->capacity + 1) / 2)) {
        queue->dropped++;
        return NULL;
    }
    uint32_t index = queue->first + queue->count++;
    ear_notification *added = &queue->ring[index < queue->capacity ? index : index - queue->capacity];
    *added = (ear_notification){.kind = kind,
                                .reason = kind >= EAR_SOUND_STOPPING ? about->reason : EAR_END_COMPLETED,
                                .sound = sound_handle(about),
                                .event = about->event_id,
                                .tag = about->tag};
    return added;
}

bool ear_next_notification(ear_engine *engine, ear_notification *notification) {
    HOLD_LOCK(engine);
    notifications *queue = &engine->notifications;
    if (!queue->count)
        return false;
    *notification = queue->ring[queue->first];
    queue->first = queue->first + 1 < queue->capacity ? queue->first + 1 : 0;
    queue->count--;
    return true;
}

static void tell_call(const ear_engine *engine, const ear_call *call) {
    for (uint32_t i = 0; i < engine->observer_count; i++)
        if (engine->observers[i].call)
            engine->observers[i].call(engine->observers[i].user, call);
}

void ear_observe(ear_engine *engine, ear_call *call) {
    call->frame = ear_mixer_clock(engine->mixer);
    tell_call(engine, call);
}

void ear_observe_update(ear_engine *engine, float seconds, uint64_t frame) {
    ear_call took_effect = {.kind = EAR_CALL_TOOK_EFFECT};
    if (ear_mixer_earlier_commits_frame(engine->mixer, &took_effect.frame))
        tell_call(engine, &took_effect);
    tell_call(engine, &(ear_call){.kind = EAR_CALL_UPDATE, .frame = frame, .numbers = {seconds}});
}

void ear_tell_trace(ear_engine *engine, ear_trace_kind kind, const sound *about, const node *leaf,
                    ear_end_reason reason) {
    ear_trace trace = {.kind = kind,
                       .frame = ear_mixer_clock(engine->mixer),
                       .sound = sound_handle(about),
                       .emitter = emitter_handle(about->emitter),
                       .event = about->event_id,
                       .event_name = about->event ? about->event->name.text : "",
                       .clip_name = "",
                       .bus_name = "",
                       .reason = reason};
    if (leaf) {
        const bank_tables *tables = node_tables(leaf);
        trace.clip_name = tables->text + tables->clips[leaf->container->clip].name.text;
        trace.bus_name = leaf->play->bus->name.text;
        trace.voice = leaf->voice.id;
        trace.status = leaf->voice.status;
    }
    for (uint32_t i = 0; i < engine->observer_count; i++)
        if (engine->observers[i].trace)
            engine->observers[i].trace(engine->observers[i].user, &trace);
}

static void review_observers(ear_engine *engine) {
    engine->observes_calls = engine->observes_traces = false;
    for (uint32_t i = 0; i < engine->observer_count; i++) {
        engine->observes_calls |= engine->observers[i].call != NULL;
        engine->observes_traces |= engine->observers[i].trace != NULL;
    }
}

ear_result ear_observer_add(ear_engine *engine, const ear_observer *observer) {
    HOLD_LOCK(engine);
    REQUIRE(observer);
    if (engine->observer_count == MAX_OBSERVERS)
        return EAR_UNSUPPORTED;
    engine->observers[engine->observer_count++] = *observer;
    review_observers(engine);
    return EAR_OK;
}

void ear_observer_remove(ear_engine *engine, const void *user) {
    HOLD_LOCK(engine);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < engine->observer_count; i++)
        if (engine->observers[i].user != user)
            engine->observers[kept++] = engine->observers[i];
    engine->observer_count = kept;
    review_observers(engine);
}

const char *ear_end_reason_text(ear_end_reason reason) {
    static const char *const words[] = {
        [EAR_END_COMPLETED] = "completed",
        [EAR_END_STOPPED] = "stopped",
        [EAR_END_CROSSFADED] = "crossfaded",
        [EAR_END_EMITTER] = "emitter_gone",
        [EAR_END_STOLEN_BY_LIMIT] = "stolen_by_limit",
        [EAR_END_STOLEN_BY_POOL] = "stolen_by_pool",
        [EAR_REFUSED_INVALID] = "invalid",
        [EAR_REFUSED_COOLDOWN] = "cooldown",
        [EAR_REFUSED_LIMIT] = "instance_limit",
        [EAR_REFUSED_EMITTER] = "emitter_disabled",
        [EAR_REFUSED_BUS_PAUSED] = "bus_paused",
        [EAR_REFUSED_POOL_FULL] = "pool_full",
        [EAR_REFUSED_LATE] = "too_late",
        [EAR_REFUSED_OUT_OF_MEMORY] = "out_of_memory",
    };
    return (unsigned)reason < COUNT_OF(words) ? words[reason] : "unknown";
}

const char *ear_voice_status_text(ear_voice_status status) {
    static const char *const words[] = {
        [EAR_VOICE_REAL] = "real",       [EAR_VOICE_PAUSED] = "paused",         [EAR_VOICE_SILENT] = "silent",
        [EAR_VOICE_TOO_FAR] = "too_far", [EAR_VOICE_ENGINE_CAP] = "engine_cap", [EAR_VOICE_BUS_CAP] = "bus_cap",
    };
    return (unsigned)status < COUNT_OF(words) ? words[status] : "unknown";
}
