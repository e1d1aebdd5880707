#include "scene/stage.h"

#include "base/memory.h"

#include <string.h>

static const float STRIKE_FADE_SECONDS = 0.1f;

static uint32_t actor_count(const stage *self) {
    return EAR_MAX_LISTENERS + self->script->name_count;
}

static actor *actor_named(const stage *self, uint32_t number) {
    return &self->actors[EAR_MAX_LISTENERS + number - 1];
}

// A null emitter would mean "none" to a post, so one that does not exist yet has a handle that is stale instead.
static void reset_actors(stage *self) {
    for (uint32_t i = 0; i < actor_count(self); i++)
        self->actors[i] = (actor){.slot = UINT32_MAX, .generation = UINT32_MAX};
    self->mover_count = 0;
}

bool ear_stage_open(stage *self, const scene_script *script, ear_engine *engine) {
    *self = (stage){.engine = engine, .script = script};
    self->actors = ear_allocate(&script->allocator, actor_count(self), sizeof *self->actors);
    self->movers = ear_allocate(&script->allocator, actor_count(self), sizeof *self->movers);
    if (!self->actors || !self->movers)
        return false;
    reset_actors(self);
    return true;
}

void ear_stage_close(stage *self) {
    if (self->script) {
        ear_release(&self->script->allocator, self->actors);
        ear_release(&self->script->allocator, self->movers);
    }
}

void ear_stage_strike(stage *self) {
    ear_stop_all(self->engine, STRIKE_FADE_SECONDS);
    for (uint32_t number = 1; number <= self->script->name_count; number++) {
        const actor *named = actor_named(self, number);
        if (self->script->names[number - 1].kind == EAR_SCOPE_EMITTER)
            ear_emitter_destroy(self->engine, (ear_emitter){named->slot, named->generation});
    }
    ear_engine_info info;
    ear_engine_get(self->engine, &info);
    ear_set_listener_count(self->engine, 1);
    ear_listener_set_position(self->engine, 0, (ear_vector){0});
    ear_listener_set_orientation(self->engine, 0, (ear_vector){0, 0, info.right_handed ? -1 : 1},
                                 (ear_vector){0, 1, 0});
    ear_listener_set_velocity(self->engine, 0, NULL);
    ear_listener_teleport(self->engine, 0);
    ear_listener_set_mix(self->engine, 0, 1, 1);
    ear_update(self->engine, 0);
    reset_actors(self);
}

static bool is_listener(const stage *self, const actor *subject) {
    return subject - self->actors < EAR_MAX_LISTENERS;
}

static void place(const stage *self, const actor *subject, ear_vector position) {
    if (is_listener(self, subject))
        ear_listener_set_position(self->engine, (uint32_t)(subject - self->actors), position);
    else
        ear_emitter_set_position(self->engine, (ear_emitter){subject->slot, subject->generation}, position);
}

static ear_pose pose_of(const stage *self, const actor *subject) {
    ear_listener_info listener = {0};
    ear_emitter_info emitter = {0};
    if (is_listener(self, subject))
        ear_listener_get(self->engine, (uint32_t)(subject - self->actors), &listener);
    else
        ear_emitter_get(self->engine, (ear_emitter){subject->slot, subject->generation}, &emitter);
    return is_listener(self, subject) ? listener.pose : emitter.pose;
}

static float between(float from, float to, double share) {
    return (float)(from + ((double)to - from) * share);
}

/// Where a mover is at a time. It stops when it gets to the end.
static ear_vector travel(actor *mover, int64_t time) {
    double share = (double)(time - mover->departure) / NANOSECONDS / mover->seconds;
    mover->moving = share < 1;
    if (!mover->moving)
        return mover->to;
    return (ear_vector){between(mover->from.x, mover->to.x, share), between(mover->from.y, mover->to.y, share),
                        between(mover->from.z, mover->to.z, share)};
}

void ear_stage_move(stage *self, int64_t time) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->mover_count; i++) {
        actor *mover = &self->actors[self->movers[i]];
        if (mover->moving)
            place(self, mover, travel(mover, time));
        mover->listed = mover->moving;
        if (mover->listed)
            self->movers[kept++] = self->movers[i];
    }
    self->mover_count = kept;
}

static void set_position(stage *self, actor *subject, const ear_call *call, int64_t time) {
    if (call->numbers[0] == 0) {
        subject->moving = false;
        place(self, subject, call->vectors[0]);
        return;
    }
    subject->from = subject->moving ? travel(subject, time) : pose_of(self, subject).position;
    subject->to = call->vectors[0];
    subject->departure = time;
    subject->seconds = call->numbers[0];
    if (!subject->listed)
        self->movers[self->mover_count++] = (uint32_t)(subject - self->actors);
    subject->moving = subject->listed = true;
}

// The forms whose keys are both optional keep whichever the step leaves out.
static void keep_unsaid(const stage *self, const actor *subject, scene_call *step) {
    ear_call *call = &step->call;
    bool keep_first = !key_given(step, 1), keep_second = !key_given(step, 2);
    if (call->kind == EAR_CALL_EMITTER_SET_ORIENTATION || call->kind == EAR_CALL_LISTENER_SET_ORIENTATION) {
        ear_pose pose = pose_of(self, subject);
        call->vectors[0] = keep_first ? pose.forward : call->vectors[0];
        call->vectors[1] = keep_second ? pose.up : call->vectors[1];
    } else if (call->kind == EAR_CALL_EMITTER_SET_DISABLE_MODE) {
        ear_emitter_info info = {0};
        ear_emitter_get(self->engine, call->emitter, &info);
        call->index = keep_first ? info.disable_mode : call->index;
        call->numbers[0] = keep_second ? info.stop_fade_seconds : call->numbers[0];
    } else if (call->kind == EAR_CALL_LISTENER_SET_MIX) {
        ear_listener_info info = {0};
        ear_listener_get(self->engine, call->index, &info);
        call->numbers[0] = keep_first ? info.weight : call->numbers[0];
        call->numbers[1] = keep_second ? info.width : call->numbers[1];
    }
}

/// Turns a name's number into the handle that it stands for now, and gives its actor; or NULL for no name.
static actor *resolve(const stage *self, uint32_t *slot, uint32_t *generation) {
    if (*slot == 0)
        return NULL;
    actor *named = actor_named(self, *slot);
    *slot = named->slot;
    *generation = named->generation;
    return named;
}

static void post(const stage *self, scene_call *step, actor *named) {
    const ear_call *call = &step->call;
    resolve(self, &step->post.emitter.slot, &step->post.emitter.generation);
    step->post.start_time += self->mixer_origin;
    ear_sound sound = call->kind == EAR_CALL_POST
                          ? ear_post(self->engine, call->id, &step->post)
                          : ear_crossfade(self->engine, (ear_sound){call->scope.slot, call->scope.generation}, call->id,
                                          &step->post, (float)call->numbers[0], (ear_shape)call->index);
    if (named) {
        named->slot = sound.slot;
        named->generation = sound.generation;
    }
}

static void create(const stage *self, const ear_call *call, actor *named) {
    const char *name = self->script->names[named - actor_named(self, 1)].text;
    ear_emitter_destroy(self->engine, call->emitter);
    ear_emitter emitter = ear_emitter_create(
        self->engine, &(ear_emitter_options){.name = name, .position = call->vectors[0], .seed = call->value});
    named->slot = emitter.slot;
    named->generation = emitter.generation;
    named->moving = false;
}

// The calls that need nothing but their arguments. One that the engine refuses is no error in a scene.
static ear_result call_engine(ear_engine *engine, const ear_call *call) {
    const float first = (float)call->numbers[0], second = (float)call->numbers[1];
    const ear_vector vector = call->vectors[0];
    // clang-format off
    switch (call->kind) {
    case EAR_CALL_SET_TIME_SCALE:           return ear_set_time_scale(engine, first);
    case EAR_CALL_SEQUENCE_SET_CURSOR:      return ear_sequence_set_cursor(engine, call->emitter, call->id, call->index);
    case EAR_CALL_SOUND_STOP:               return ear_sound_stop(engine, call->sound, first);
    case EAR_CALL_SOUND_SET_PAUSED:         return ear_sound_set_paused(engine, call->sound, call->flag);
    case EAR_CALL_SOUND_SEEK:               return ear_sound_seek(engine, call->sound, call->numbers[0]);
    case EAR_CALL_SOUND_SET_VOLUME:         return ear_sound_set_volume(engine, call->sound, first);
    case EAR_CALL_SOUND_SET_PITCH:          return ear_sound_set_pitch(engine, call->sound, first);
    case EAR_CALL_SOUND_SET_POSITION:       return ear_sound_set_position(engine, call->sound, vector);
    case EAR_CALL_SOUND_SET_OFFSET:         return ear_sound_set_offset(engine, call->sound, vector);
    case EAR_CALL_SOUND_SET_ATTENUATION:    return ear_sound_set_attenuation(engine, call->sound, call->id);
    case EAR_CALL_POSITION_SET_VOLUME:      return ear_position_set_volume(engine, call->sound, call->index, first);
    case EAR_CALL_POSITION_SET_PITCH:       return ear_position_set_pitch(engine, call->sound, call->index, first);
    case EAR_CALL_POSITION_MOVE:            return ear_position_move(engine, call->sound, call->index, vector);
    case EAR_CALL_POSITION_SET_PAUSED:      return ear_position_set_paused(engine, call->sound, call->index, call->flag);
    case EAR_CALL_POSITION_STOP:            return ear_position_stop(engine, call->sound, call->index, first);
    case EAR_CALL_STOP_ALL:                 return ear_stop_all(engine, first);
    case EAR_CALL_SET_ALL_PAUSED:           return ear_set_all_paused(engine, call->flag);
    case EAR_CALL_PARAMETER_SET:            return ear_parameter_set(engine, call->scope, call->id, first);
    case EAR_CALL_PARAMETER_RAMP:           return ear_parameter_ramp(engine, call->scope, call->id, first, second);
    case EAR_CALL_PARAMETER_SNAP:           return ear_parameter_snap(engine, call->scope, call->id);
    case EAR_CALL_PARAMETER_SNAP_ALL:       return ear_parameter_snap_all(engine, call->scope);
    case EAR_CALL_PARAMETER_CLEAR:          return ear_parameter_clear(engine, call->scope, call->id);
    case EAR_CALL_PARAMETER_SET_SLEW:
        return ear_parameter_set_slew(engine, call->scope, call->id,
                                      call->flag ? &(ear_slew){(ear_slew_mode)call->index, first, second} : NULL);
    case EAR_CALL_SWITCH_SET:               return ear_switch_set(engine, call->scope, call->id, call->value);
    case EAR_CALL_SWITCH_CLEAR:             return ear_switch_clear(engine, call->scope, call->id);
    case EAR_CALL_EMITTER_DESTROY:          return ear_emitter_destroy(engine, call->emitter);
    case EAR_CALL_EMITTER_SET_ORIENTATION:  return ear_emitter_set_orientation(engine, call->emitter, vector, call->vectors[1]);
    case EAR_CALL_EMITTER_SET_SCALE:        return ear_emitter_set_scale(engine, call->emitter, vector);
    case EAR_CALL_EMITTER_SET_VELOCITY:     return ear_emitter_set_velocity(engine, call->emitter, call->flag ? &vector : NULL);
    case EAR_CALL_EMITTER_TELEPORT:         return ear_emitter_teleport(engine, call->emitter);
    case EAR_CALL_EMITTER_SET_VOLUME:       return ear_emitter_set_volume(engine, call->emitter, first);
    case EAR_CALL_EMITTER_SET_PITCH:        return ear_emitter_set_pitch(engine, call->emitter, first);
    case EAR_CALL_EMITTER_SET_SEED:         return ear_emitter_set_seed(engine, call->emitter, call->value);
    case EAR_CALL_EMITTER_SET_ENABLED:      return ear_emitter_set_enabled(engine, call->emitter, call->flag);
    case EAR_CALL_EMITTER_SET_DISABLE_MODE:
        return ear_emitter_set_disable_mode(engine, call->emitter, (ear_disable_mode)call->index, first);
    case EAR_CALL_EMITTER_SET_POINT:        return ear_emitter_set_point(engine, call->emitter, call->id, vector);
    case EAR_CALL_SET_LISTENER_COUNT:       return ear_set_listener_count(engine, call->index);
    case EAR_CALL_LISTENER_SET_ORIENTATION: return ear_listener_set_orientation(engine, call->index, vector, call->vectors[1]);
    case EAR_CALL_LISTENER_SET_VELOCITY:    return ear_listener_set_velocity(engine, call->index, call->flag ? &vector : NULL);
    case EAR_CALL_LISTENER_TELEPORT:        return ear_listener_teleport(engine, call->index);
    case EAR_CALL_LISTENER_SET_MIX:         return ear_listener_set_mix(engine, call->index, first, second);
    case EAR_CALL_BUS_SET_VOLUME:           return ear_bus_set_volume(engine, call->id, first, second);
    case EAR_CALL_BUS_SET_PLAYER_VOLUME:    return ear_bus_set_player_volume(engine, call->id, first);
    case EAR_CALL_BUS_SET_MULTIPLIER:       return ear_bus_set_multiplier(engine, call->id, first);
    case EAR_CALL_BUS_SET_MUTE:             return ear_bus_set_mute(engine, call->id, call->flag);
    case EAR_CALL_BUS_SET_SOLO:             return ear_bus_set_solo(engine, call->id, call->flag);
    case EAR_CALL_BUS_SET_PAUSED:           return ear_bus_set_paused(engine, call->id, call->flag);
    case EAR_CALL_BUS_SET_PAUSE_POLICY:     return ear_bus_set_pause_policy(engine, call->id, (ear_pause_policy)call->index);
    case EAR_CALL_BUS_SET_MAX_REAL_VOICES:  return ear_bus_set_max_real_voices(engine, call->id, call->index);
    case EAR_CALL_BUS_TRIGGER_DUCKS:        return ear_bus_trigger_ducks(engine, call->id, first);
    case EAR_CALL_BUS_DUCK:
        return ear_bus_duck(engine, call->id, first, second, (float)call->numbers[2], (float)call->numbers[3]);
    case EAR_CALL_BUS_SET_DUCK_CLOCK:       return ear_bus_set_duck_clock(engine, call->id, (ear_clock)call->index);
    case EAR_CALL_EFFECT_SET:               return ear_effect_set(engine, call->id, first, second);
    case EAR_CALL_STATE_SET:                return ear_state_set(engine, call->id, first);
    case EAR_CALL_STATE_CLEAR:              return ear_state_clear(engine, call->id, first);
    default:                                return EAR_UNSUPPORTED;
    }
    // clang-format on
}

void ear_stage_perform(stage *self, scene_call *step, int64_t time) {
    ear_call *call = &step->call;
    actor *sound = resolve(self, &call->sound.slot, &call->sound.generation);
    actor *emitter = resolve(self, &call->emitter.slot, &call->emitter.generation);
    resolve(self, &call->scope.slot, &call->scope.generation);
    actor *subject = emitter ? emitter : &self->actors[call->index % EAR_MAX_LISTENERS];
    switch (call->kind) {
    case EAR_CALL_UPDATE:
        ear_stage_move(self, time);
        ear_update(self->engine, (float)call->numbers[0]);
        break;
    case EAR_CALL_POST:
    case EAR_CALL_CROSSFADE:
        post(self, step, sound);
        break;
    case EAR_CALL_EMITTER_CREATE:
        create(self, call, subject);
        break;
    case EAR_CALL_EMITTER_SET_POSITION:
    case EAR_CALL_LISTENER_SET_POSITION:
        set_position(self, subject, call, time);
        break;
    case EAR_CALL_RELOAD:
        ear_engine_reload(self->engine, self->script->reloads[call->index].bank);
        break;
    default:
        keep_unsaid(self, subject, step);
        call_engine(self->engine, call);
    }
}
