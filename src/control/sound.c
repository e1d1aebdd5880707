// A sound's life after its post: stopping, pausing and finishing.
#include "control/engine.h"

static void announce_stopping(ear_engine *engine, sound *self, ear_end_reason reason) {
    self->stopping = true;
    self->reason = reason;
    ear_notify(engine, self, EAR_SOUND_STOPPING);
    engine_trace(engine, EAR_TRACE_STOPPING, self, NULL, reason);
}

static void finish(ear_engine *engine, sound *self) {
    ear_notify(engine, self, EAR_SOUND_FINISHED);
    engine_trace(engine, EAR_TRACE_FINISHED, self, NULL, self->reason);
    ear_scope_release(engine, &self->scope);
    ear_notebook_clear(engine, &self->notebook);
    for (spot *each = self->spot.next, *next; each; each = next) {
        next = each->next;
        pool_give(&engine->spots, each);
    }
    list_remove(&self->in_event);
    if (self->emitter) {
        list_remove(&self->in_emitter);
        self->emitter->sound_count--;
        ear_emitter_review(engine, self->emitter);
    }
    ear_edition_release(engine, self->edition);
    pool_give(&engine->sounds, self);
}

void ear_sound_review(ear_engine *engine, sound *self) {
    if (self->busy || !list_is_empty(&self->pending))
        return;
    if (list_is_empty(&self->plays)) {
        finish(engine, self);
        return;
    }
    if (self->stopping)
        return;
    ear_end_reason reason = EAR_END_STOPPED;
    LIST_EACH (play, each, &self->plays, in_sound) {
        if ((!each->stopping && !each->leaving) || each->reason >= EAR_REFUSED_INVALID)
            return;
        reason = each->reason;
    }
    announce_stopping(engine, self, reason);
}

void ear_sound_end(ear_engine *engine, sound *self, float fade_seconds, ear_end_reason reason) {
    if (!self->stopping)
        announce_stopping(engine, self, reason);
    ear_actions_cancel(engine, self);
    LIST_EACH (play, each, &self->plays, in_sound) {
        ear_play_stop(engine, each, fade_seconds, reason);
    }
    ear_sound_review(engine, self);
}

void ear_sound_end_loops(ear_engine *engine, sound *self, float fade_seconds) {
    self->loops_ended = true;
    LIST_EACH (play, each, &self->plays, in_sound) {
        if (each->root && !each->retired && !ear_node_stop_loops(engine, each->root, fade_seconds))
            ear_play_stop(engine, each, fade_seconds, EAR_END_EMITTER);
    }
}

void ear_sound_hold(ear_engine *engine, sound *self, uint8_t pause, bool held) {
    self->paused_itself &= pause != PAUSE_OWN;
    self->pauses = (uint8_t)(held ? self->pauses | pause : self->pauses & ~pause);
    LIST_EACH (play, each, &self->plays, in_sound) {
        if (pause == PAUSE_OWN)
            each->own_pauses = held ? PAUSE_OWN : 0;
        if (play_pauses(each) != each->pauses)
            ear_play_refresh(engine, each);
    }
}

void ear_sound_wake(ear_engine *engine, sound *self) {
    self->scope.changed = engine_stamp(engine);
    LIST_EACH (play, each, &self->plays, in_sound) {
        if (!each->retired)
            list_add(&engine->budget.awake, &each->in_awake);
    }
}

void ear_sound_looped(ear_engine *engine, sound *self, uint64_t count) {
    if (self->looped_in == engine->updates + 1)
        return;
    self->looped_in = engine->updates + 1;
    ear_notification *told = ear_notify(engine, self, EAR_SOUND_LOOPED);
    if (told)
        told->loop_count = (uint32_t)(count < UINT32_MAX ? count : UINT32_MAX);
}
