// The public calls on sounds.
#include "control/engine.h"

// Declares `self`, the sound that a public call names, under the lock and as of the last mix.
#define WITH_SOUND(engine, handle)              \
    HOLD_LOCK(engine);                          \
    sound *self = engine_sound(engine, handle); \
    if (!self)                                  \
    return EAR_STALE

// The same, and `at`, one of its positions.
#define WITH_SPOT(engine, handle, index) \
    WITH_SOUND(engine, handle);          \
    spot *at = spot_at(self, index);     \
    REQUIRE(at)

static spot *spot_at(sound *self, uint32_t index) {
    spot *found = &self->spot;
    while (found && index--)
        found = found->next;
    return found;
}

static void mark(ear_engine *engine, sound *self) {
    self->scope.changed = engine_stamp(engine);
}

static void move_spot(ear_engine *engine, sound *self, spot *at, ear_vector position) {
    if (ear_spot_put(engine, self, at, position))
        ear_sound_wake(engine, self);
    else
        mark(engine, self);
}

ear_result ear_sound_stop(ear_engine *engine, ear_sound handle, float fade_seconds) {
    WITH_SOUND(engine, handle);
    REQUIRE(is_amount(fade_seconds));
    ear_sound_end(engine, self, fade_seconds, EAR_END_STOPPED);
    return DONE(engine, EAR_CALL_SOUND_STOP, .sound = handle, .numbers = {fade_seconds});
}

ear_result ear_sound_set_paused(ear_engine *engine, ear_sound handle, bool paused) {
    WITH_SOUND(engine, handle);
    ear_sound_hold(engine, self, PAUSE_OWN, paused);
    return DONE(engine, EAR_CALL_SOUND_SET_PAUSED, .sound = handle, .flag = paused);
}

ear_result ear_sound_seek(ear_engine *engine, ear_sound handle, double seconds) {
    WITH_SOUND(engine, handle);
    REQUIRE(is_amount(seconds));
    LIST_EACH (play, each, &self->plays, in_sound) {
        for (node *leaf = each->voices; leaf; leaf = leaf->voice.next)
            if (node_is_current(leaf))
                ear_voice_move(engine, leaf, fmin(seconds, 1e9));
        ear_play_wake_timer(engine, each);
    }
    return DONE(engine, EAR_CALL_SOUND_SEEK, .sound = handle, .numbers = {seconds});
}

ear_result ear_sound_set_volume(ear_engine *engine, ear_sound handle, float volume_db) {
    WITH_SOUND(engine, handle);
    REQUIRE(isfinite(volume_db));
    self->volume_db = volume_db;
    self->gain = gain_of_control(volume_db);
    mark(engine, self);
    return DONE(engine, EAR_CALL_SOUND_SET_VOLUME, .sound = handle, .numbers = {volume_db});
}

ear_result ear_sound_set_pitch(ear_engine *engine, ear_sound handle, float pitch_cents) {
    WITH_SOUND(engine, handle);
    REQUIRE(isfinite(pitch_cents));
    self->pitch_cents = pitch_cents;
    mark(engine, self);
    return DONE(engine, EAR_CALL_SOUND_SET_PITCH, .sound = handle, .numbers = {pitch_cents});
}

ear_result ear_sound_set_position(ear_engine *engine, ear_sound handle, ear_vector position) {
    WITH_SOUND(engine, handle);
    REQUIRE(vector_is_finite(position) && !self->is_multi);
    move_spot(engine, self, &self->spot, position);
    return DONE(engine, EAR_CALL_SOUND_SET_POSITION, .sound = handle, .vectors = {position});
}

ear_result ear_sound_set_offset(ear_engine *engine, ear_sound handle, ear_vector offset) {
    WITH_SOUND(engine, handle);
    REQUIRE(vector_is_finite(offset) && self->emitter && !self->is_multi);
    self->spot.kind = SPOT_ON_EMITTER;
    self->spot.body.position = offset;
    mark(engine, self);
    return DONE(engine, EAR_CALL_SOUND_SET_OFFSET, .sound = handle, .vectors = {offset});
}

ear_result ear_sound_set_attenuation(ear_engine *engine, ear_sound handle, ear_id id) {
    WITH_SOUND(engine, handle);
    // The sound's own edition holds the curves, and is the one that is sure to outlive it.
    const bank_tables *tables = &self->edition->tables;
    const bank_attenuation *found = NULL;
    for (uint32_t i = 0; id && i < tables->attenuations_count; i++)
        found = tables->attenuations[i].name.id == id ? &tables->attenuations[i] : found;
    if (id && !found && id != ear_id_of("none"))
        return EAR_UNKNOWN_ID;
    self->has_attenuation = id != 0;
    self->attenuation = found;
    ear_sound_wake(engine, self);
    return DONE(engine, EAR_CALL_SOUND_SET_ATTENUATION, .sound = handle, .id = id);
}

ear_result ear_position_set_volume(ear_engine *engine, ear_sound handle, uint32_t index, float volume_db) {
    WITH_SPOT(engine, handle, index);
    REQUIRE(isfinite(volume_db));
    at->gain = gain_of_control(volume_db);
    mark(engine, self);
    return DONE(engine, EAR_CALL_POSITION_SET_VOLUME, .sound = handle, .index = index, .numbers = {volume_db});
}

ear_result ear_position_set_pitch(ear_engine *engine, ear_sound handle, uint32_t index, float pitch_cents) {
    WITH_SPOT(engine, handle, index);
    REQUIRE(isfinite(pitch_cents));
    at->pitch_cents = pitch_cents;
    mark(engine, self);
    return DONE(engine, EAR_CALL_POSITION_SET_PITCH, .sound = handle, .index = index, .numbers = {pitch_cents});
}

ear_result ear_position_move(ear_engine *engine, ear_sound handle, uint32_t index, ear_vector position) {
    WITH_SPOT(engine, handle, index);
    REQUIRE(vector_is_finite(position));
    move_spot(engine, self, at, position);
    return DONE(engine, EAR_CALL_POSITION_MOVE, .sound = handle, .index = index, .vectors = {position});
}

static void refresh_plays(ear_engine *engine, sound *self) {
    LIST_EACH (play, each, &self->plays, in_sound) {
        ear_play_refresh(engine, each);
    }
}

ear_result ear_position_set_paused(ear_engine *engine, ear_sound handle, uint32_t index, bool paused) {
    WITH_SPOT(engine, handle, index);
    at->paused = paused;
    refresh_plays(engine, self);
    return DONE(engine, EAR_CALL_POSITION_SET_PAUSED, .sound = handle, .index = index, .flag = paused);
}

ear_result ear_position_stop(ear_engine *engine, ear_sound handle, uint32_t index, float fade_seconds) {
    WITH_SPOT(engine, handle, index);
    REQUIRE(is_amount(fade_seconds));
    at->stopped = true;
    // A play that follows the nearest position moves on to another, if there is one.
    refresh_plays(engine, self);
    LIST_EACH (play, each, &self->plays, in_sound) {
        if (each->spot->stopped && each->spot == at)
            ear_play_stop(engine, each, fade_seconds, EAR_END_STOPPED);
    }
    return DONE(engine, EAR_CALL_POSITION_STOP, .sound = handle, .index = index, .numbers = {fade_seconds});
}

ear_result ear_stop_all(ear_engine *engine, float fade_seconds) {
    HOLD_LOCK(engine);
    REQUIRE(is_amount(fade_seconds));
    POOL_EACH (sound, each, &engine->sounds) {
        ear_sound_end(engine, each, fade_seconds, EAR_END_STOPPED);
    }
    return DONE(engine, EAR_CALL_STOP_ALL, .numbers = {fade_seconds});
}

ear_result ear_set_all_paused(ear_engine *engine, bool paused) {
    HOLD_LOCK(engine);
    POOL_EACH (sound, each, &engine->sounds) {
        ear_sound_hold(engine, each, PAUSE_ALL, paused);
    }
    return DONE(engine, EAR_CALL_SET_ALL_PAUSED, .flag = paused);
}

// The first in written order that is not waiting its turn.
static const node *first_voice(const node *from) {
    if (from->kind == CONTAINER_CLIP)
        return from->voice.id ? from : NULL;
    for (const node *child = from->first_child; child; child = child->next) {
        const node *found = child->retired && child->next ? NULL : first_voice(child);
        if (found)
            return found;
    }
    return NULL;
}

static void describe_plays(const ear_engine *engine, const sound *self, ear_sound_info *info) {
    const node *first = NULL;
    info->paused = self->pauses || !list_is_empty(&self->plays);
    LIST_EACH (play, each, &self->plays, in_sound) {
        info->paused &= play_pauses(each) != 0;
        info->voices += each->held;
        info->real_voices += each->granted;
        first = first || !each->root ? first : first_voice(each->root);
    }
    if (first) {
        const clip *played = first->voice.clip;
        info->duration = (double)played->frame_count / played->rate;
        info->time = fmin(ear_voice_place(engine->mixer, first->voice.id).frame / played->rate, info->duration);
    }
}

ear_result ear_sound_get(ear_engine *engine, ear_sound handle, ear_sound_info *info) {
    if (info)
        *info = (ear_sound_info){0};
    WITH_SOUND(engine, handle);
    if (!info)
        return EAR_OK;
    const play *first = LIST_FIRST(play, &self->plays, in_sound);
    bool moving = false;
    source from = first ? ear_play_source(engine, first, &moving) : ear_spot_source(engine, self, &self->spot, &moving);
    *info =
        (ear_sound_info){.event = self->event_id,
                         .emitter = emitter_handle(self->emitter),
                         .tag = self->tag,
                         .volume_db = self->volume_db,
                         .pitch_cents = self->pitch_cents,
                         .position = from.has_place ? ear_vector_of(from.position) : engine->listeners[0].body.position,
                         .position_count = self->spot_count,
                         .stopping = self->stopping};
    describe_plays(engine, self, info);
    info->playing = !info->paused;
    info->is_virtual = info->voices && !info->real_voices;
    return EAR_OK;
}
