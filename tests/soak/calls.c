#include "soak/calls.h"

#include "base/memory.h"

#include <math.h>

static uint32_t below(caller *self, uint32_t count) {
    return (uint32_t)(random_next(&self->random) % count);
}

static bool one_in(caller *self, uint32_t count) {
    return below(self, count) == 0;
}

static float number(caller *self, float low, float high) {
    static const float odd[] = {0, -1, NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e-40f};
    return one_in(self, 50) ? odd[below(self, COUNT_OF(odd))] : random_between(&self->random, low, high);
}

static float seconds(caller *self) {
    return one_in(self, 3) ? 0 : number(self, 0, 0.3f);
}

static float decibels(caller *self) {
    return one_in(self, 10) ? -80 : number(self, -20, 6);
}

static float cents(caller *self) {
    return number(self, -2400, 2400);
}

static ear_vector vector(caller *self) {
    return (ear_vector){number(self, -30, 30), number(self, -3, 3), number(self, -30, 30)};
}

static ear_id named(caller *self, ear_kind kind) {
    ear_id ids[64];
    uint32_t count = ear_list(self->engine, kind, ids, COUNT_OF(ids));
    return count == 0 || one_in(self, 100) ? below(self, 2) : ids[below(self, count) % COUNT_OF(ids)];
}

static ear_id point(caller *self) {
    return below(self, 4);
}

static uint64_t pack(uint32_t slot, uint32_t generation) {
    return (uint64_t)slot << 32 | generation;
}

static ear_sound some_sound(caller *self) {
    uint64_t packed = self->shared->sounds[below(self, KEPT_SOUNDS)];
    return (ear_sound){(uint32_t)(packed >> 32), (uint32_t)packed};
}

static ear_emitter emitter_of(uint64_t packed) {
    return (ear_emitter){(uint32_t)(packed >> 32), (uint32_t)packed};
}

static ear_emitter some_emitter(caller *self) {
    return emitter_of(self->shared->emitters[below(self, KEPT_EMITTERS)]);
}

static ear_scope some_scope(caller *self) {
    if (one_in(self, 3))
        return ear_global_scope();
    return one_in(self, 2) ? ear_emitter_scope(some_emitter(self)) : ear_sound_scope(some_sound(self));
}

static void post(caller *self) {
    ear_vector positions[] = {vector(self), vector(self), vector(self)};
    ear_value values[] = {{.id = named(self, EAR_KIND_PARAMETER), .number = number(self, 0, 9000)},
                          {.id = named(self, EAR_KIND_SWITCH), .value = named(self, EAR_KIND_SWITCH_VALUE)}};
    ear_post_options options = {.emitter = one_in(self, 4) ? (ear_emitter){0} : some_emitter(self)};
    if (one_in(self, 2)) {
        options.point = point(self);
        options.placement = (ear_placement)below(self, 3);
        options.position = vector(self);
        options.positions = positions;
        options.position_count = one_in(self, 4) ? COUNT_OF(positions) : 0;
        options.positions_mode = (ear_positions_mode)below(self, 3);
        options.values = values;
        options.value_count = below(self, 3);
        options.volume_db = decibels(self);
        options.pitch_cents = cents(self);
        options.priority = (ear_priority)below(self, 5);
        options.seed = below(self, 2);
        options.bus = one_in(self, 4) ? named(self, EAR_KIND_BUS) : 0;
        options.timing = (ear_timing)below(self, 3);
        options.start_time = ear_mixer_time(self->engine) + number(self, -1, 0.3f);
        options.start_offset = seconds(self) * 4;
    }
    ear_id event = named(self, EAR_KIND_EVENT);
    ear_event_estimate(self->engine, event, &options, &(ear_duration){0});
    ear_sound sound = one_in(self, 8) ? ear_crossfade(self->engine, some_sound(self), event, &options, seconds(self),
                                                      (ear_shape)below(self, 3))
                                      : ear_post(self->engine, event, &options);
    self->shared->posts++;
    self->shared->sounds[below(self, KEPT_SOUNDS)] = pack(sound.slot, sound.generation);
}

static void replace_emitter(caller *self) {
    ear_emitter made = ear_emitter_create(
        self->engine, &(ear_emitter_options){.name = "car", .position = vector(self), .seed = below(self, 2)});
    uint64_t replaced =
        atomic_exchange(&self->shared->emitters[below(self, KEPT_EMITTERS)], pack(made.slot, made.generation));
    ear_emitter_destroy(self->engine, emitter_of(replaced));
}

/// Makes a call once in `odds` times.
#define MAYBE(odds, call) (one_in(self, (odds)) ? (void)(call), (void)self->shared->calls++ : (void)0)

static void control_sound(caller *self) {
    ear_engine *engine = self->engine;
    ear_sound sound = some_sound(self);
    uint32_t index = below(self, 4);
    MAYBE(16, ear_sound_stop(engine, sound, seconds(self)));
    MAYBE(8, ear_sound_set_paused(engine, sound, one_in(self, 3)));
    MAYBE(8, ear_sound_seek(engine, sound, number(self, 0, 3)));
    MAYBE(4, ear_sound_set_volume(engine, sound, decibels(self)));
    MAYBE(4, ear_sound_set_pitch(engine, sound, cents(self)));
    MAYBE(8, ear_sound_set_position(engine, sound, vector(self)));
    MAYBE(8, ear_sound_set_offset(engine, sound, vector(self)));
    MAYBE(8, ear_sound_set_attenuation(engine, sound,
                                       one_in(self, 4) ? ear_id_of("none") : named(self, EAR_KIND_ATTENUATION)));
    MAYBE(4, ear_position_set_volume(engine, sound, index, decibels(self)));
    MAYBE(4, ear_position_set_pitch(engine, sound, index, cents(self)));
    MAYBE(4, ear_position_move(engine, sound, index, vector(self)));
    MAYBE(8, ear_position_set_paused(engine, sound, index, one_in(self, 3)));
    MAYBE(16, ear_position_stop(engine, sound, index, seconds(self)));
    MAYBE(2, ear_sound_get(engine, sound, &(ear_sound_info){0}));
    MAYBE(8, ear_sequence_set_cursor(engine, some_emitter(self), named(self, EAR_KIND_CONTAINER), below(self, 9)));
}

static void control_engine(caller *self) {
    ear_engine *engine = self->engine;
    MAYBE(1000, ear_stop_all(engine, seconds(self)));
    MAYBE(100, ear_set_all_paused(engine, one_in(self, 10)));
    MAYBE(50, ear_set_time_scale(engine, number(self, 0, 3)));
    MAYBE(10, ear_update(engine, 0));
    MAYBE(1000, ear_update(engine, number(self, 0, 3)));
    MAYBE(1, ear_next_notification(engine, &(ear_notification){0}));
    MAYBE(4, ear_engine_get(engine, &(ear_engine_info){0}));
    MAYBE(8, ear_voice_list(engine, one_in(self, 2) ? 0 : named(self, EAR_KIND_BUS), (ear_voice_info[32]){0}, 32));
}

static void set_values(caller *self) {
    ear_engine *engine = self->engine;
    ear_scope scope = some_scope(self);
    ear_id parameter = named(self, EAR_KIND_PARAMETER), switch_id = named(self, EAR_KIND_SWITCH);
    float value = number(self, 0, one_in(self, 2) ? 1 : 9000);
    ear_slew slew = {(ear_slew_mode)below(self, 3), seconds(self), seconds(self)};
    MAYBE(2, ear_parameter_set(engine, scope, parameter, value));
    MAYBE(4, ear_parameter_ramp(engine, scope, parameter, value, seconds(self)));
    MAYBE(8, ear_parameter_snap(engine, scope, parameter));
    MAYBE(16, ear_parameter_snap_all(engine, scope));
    MAYBE(8, ear_parameter_clear(engine, scope, parameter));
    MAYBE(8, ear_parameter_set_slew(engine, scope, parameter, one_in(self, 2) ? &slew : NULL));
    MAYBE(4, ear_parameter_get(engine, scope, parameter, &(ear_parameter_value){0}));
    MAYBE(8, ear_parameter_list(engine, scope, (ear_parameter_value[4]){0}, 4));
    MAYBE(4, ear_switch_set(engine, scope, switch_id, named(self, EAR_KIND_SWITCH_VALUE)));
    MAYBE(8, ear_switch_clear(engine, scope, switch_id));
    MAYBE(4, ear_switch_get(engine, scope, switch_id, &(ear_switch_value){0}));
    MAYBE(8, ear_switch_list(engine, scope, (ear_switch_value[1]){0}, 1));
}

static void move_emitter(caller *self) {
    ear_engine *engine = self->engine;
    ear_emitter emitter = some_emitter(self);
    ear_vector vectors[] = {vector(self), vector(self)};
    MAYBE(60, replace_emitter(self));
    MAYBE(4, ear_emitter_set_position(engine, emitter, vectors[0]));
    MAYBE(4, ear_emitters_set_positions(engine, (ear_emitter[]){emitter, some_emitter(self)}, vectors, 2));
    MAYBE(4, ear_emitter_set_orientation(engine, emitter, vectors[0], vectors[1]));
    MAYBE(16, ear_emitter_set_scale(engine, emitter, vectors[1]));
    MAYBE(8, ear_emitter_set_velocity(engine, emitter, one_in(self, 2) ? vectors : NULL));
    MAYBE(8, ear_emitter_teleport(engine, emitter));
    MAYBE(8, ear_emitter_set_volume(engine, emitter, decibels(self)));
    MAYBE(8, ear_emitter_set_pitch(engine, emitter, cents(self)));
    MAYBE(16, ear_emitter_set_seed(engine, emitter, below(self, 3)));
    MAYBE(16, ear_emitter_set_enabled(engine, emitter, !one_in(self, 8)));
    MAYBE(16, ear_emitter_set_disable_mode(engine, emitter, (ear_disable_mode)below(self, 3), seconds(self)));
    MAYBE(8, ear_emitter_set_point(engine, emitter, point(self), vectors[0]));
    MAYBE(8, ear_emitter_get_point(engine, emitter, point(self), &(ear_point){0}));
    MAYBE(8, ear_emitter_list_points(engine, emitter, (ear_point[2]){0}, 2));
    MAYBE(8, ear_emitter_get(engine, emitter, &(ear_emitter_info){0}));
    MAYBE(16, ear_emitter_list(engine, (ear_emitter_info[8]){0}, 8));
}

static void move_listener(caller *self) {
    ear_engine *engine = self->engine;
    uint32_t listener = below(self, 4);
    ear_vector somewhere = vector(self);
    MAYBE(50, ear_set_listener_count(engine, below(self, EAR_MAX_LISTENERS + 2)));
    MAYBE(4, ear_listener_set_position(engine, listener, somewhere));
    MAYBE(4, ear_listener_set_orientation(engine, listener, somewhere, vector(self)));
    MAYBE(8, ear_listener_set_velocity(engine, listener, one_in(self, 2) ? &somewhere : NULL));
    MAYBE(8, ear_listener_teleport(engine, listener));
    MAYBE(8, ear_listener_set_mix(engine, listener, number(self, 0, 1), number(self, 0, 1)));
    MAYBE(8, ear_listener_get(engine, listener, &(ear_listener_info){0}));
}

static void work_the_desk(caller *self) {
    ear_engine *engine = self->engine;
    ear_id bus = named(self, EAR_KIND_BUS), property = named(self, EAR_KIND_EFFECT_PROPERTY);
    ear_effect_info effect = {0};
    ear_effect_get(engine, property, &effect);
    MAYBE(2, ear_effect_set(engine, property, number(self, effect.min, effect.max), seconds(self)));
    MAYBE(16, ear_bus_set_volume(engine, bus, decibels(self), seconds(self)));
    MAYBE(16, ear_bus_set_player_volume(engine, bus, number(self, -6, 6)));
    MAYBE(16, ear_bus_set_multiplier(engine, bus, number(self, 0, 2)));
    MAYBE(16, ear_bus_set_mute(engine, bus, one_in(self, 16)));
    MAYBE(16, ear_bus_set_solo(engine, bus, one_in(self, 32)));
    MAYBE(16, ear_bus_set_paused(engine, bus, one_in(self, 16)));
    MAYBE(16, ear_bus_set_pause_policy(engine, bus, (ear_pause_policy)below(self, 2)));
    MAYBE(16, ear_bus_set_max_real_voices(engine, bus, below(self, 32)));
    MAYBE(32, ear_bus_trigger_ducks(engine, bus, seconds(self)));
    MAYBE(32, ear_bus_duck(engine, bus, number(self, -12, 0), seconds(self), seconds(self), seconds(self)));
    MAYBE(16, ear_bus_set_duck_clock(engine, bus, (ear_clock)below(self, 2)));
    MAYBE(4, ear_bus_get(engine, bus, &(ear_bus_info){0}));
    MAYBE(8, ear_bus_list(engine, (ear_bus_info[4]){0}, 4));
    MAYBE(8, ear_bus_list_sends(engine, bus, (ear_bus_link[1]){0}, 1));
    MAYBE(8, ear_bus_list_ducks(engine, bus, (ear_bus_link[1]){0}, 1));
    MAYBE(16,
          ear_state_set(engine, named(self, EAR_KIND_STATE), one_in(self, 2) ? EAR_STATE_TRANSITION : seconds(self)));
    MAYBE(16, ear_state_clear(engine, named(self, EAR_KIND_STATE_GROUP), seconds(self)));
    MAYBE(8, ear_state_active(engine, named(self, EAR_KIND_STATE_GROUP)));
}

static void read_definitions(caller *self) {
    ear_engine *engine = self->engine;
    ear_kind kind = (ear_kind)below(self, EAR_KIND_CLIP + 1);
    ear_id switch_id = named(self, EAR_KIND_SWITCH);
    MAYBE(2, ear_find(engine, kind, ear_name(engine, kind, named(self, kind))));
    MAYBE(4, ear_event_describe(engine, named(self, EAR_KIND_EVENT), &(ear_event_info){0}));
    MAYBE(4, ear_parameter_describe(engine, named(self, EAR_KIND_PARAMETER), &(ear_parameter_info){0}));
    MAYBE(4, ear_switch_describe(engine, switch_id, &(ear_switch_info){0}));
    MAYBE(4, ear_switch_list_options(engine, switch_id, (ear_switch_option[2]){0}, 2));
    MAYBE(4, ear_switch_value_for(engine, switch_id, number(self, 0, 9000)));
    MAYBE(4, ear_state_describe(engine, named(self, EAR_KIND_STATE), &(ear_state_info){0}));
    MAYBE(4, ear_attenuation_describe(engine, named(self, EAR_KIND_ATTENUATION), number(self, 0, 200),
                                      &(ear_attenuation_info){0}));
}

static void ignore_call(void *user, const ear_call *call) {
    (void)user, (void)call;
}

static void observe_briefly(caller *self) {
    ear_observer_add(self->engine, &(ear_observer){.call = ignore_call, .user = self});
    set_values(self);
    ear_observer_remove(self->engine, self);
}

void call_at_random(caller *self) {
    static void (*const families[])(caller *) = {
        control_sound, control_sound, control_engine,   set_values,      move_emitter,
        move_listener, work_the_desk, read_definitions, observe_briefly,
    };
    MAYBE(20, post(self));
    families[below(self, COUNT_OF(families))](self);
}
