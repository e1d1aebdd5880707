#include "scene/game.h"

#include "base/memory.h"

static uint32_t below(game *self, size_t count) {
    return (uint32_t)(random_next(&self->random) % count);
}

#define ANY(self, items) (items)[below((self), COUNT_OF(items))]

static ear_vector any_vector(game *self, float reach) {
    float x = random_between(&self->random, -reach, reach), y = random_between(&self->random, -reach, reach);
    return (ear_vector){x, y, random_between(&self->random, -reach, reach)};
}

static void post(game *self, bool crossfade) {
    static const char *const events[] = {"once", "tone", "theme", "note", "engine", "tyres", "bark", "bark", "bark"};
    ear_vector positions[] = {any_vector(self, 5), any_vector(self, 5), any_vector(self, 5)};
    ear_value values[] = {{ear_id_of("rpm"), .number = 1000},
                          {ear_id_of("surface"), ear_id_of("grass"), 0},
                          {ear_id_of("rpm"), .number = 9000 * random_unit(&self->random)}};
    ear_post_options options = {.positions = positions, .values = values, .position = any_vector(self, 3)};
    options.emitter = below(self, 3) ? ANY(self, self->emitters) : (ear_emitter){0};
    options.point = options.emitter.generation && below(self, 2) ? ear_id_of("exhaust") : 0;
    options.placement = (ear_placement)below(self, options.emitter.generation ? 3 : 2);
    options.position_count = below(self, 3) ? 0 : COUNT_OF(positions);
    options.positions_mode = (ear_positions_mode)below(self, 3);
    options.value_count = below(self, COUNT_OF(values) + 1);
    options.volume_db = -10 * random_unit(&self->random);
    options.pitch_cents = random_between(&self->random, -500, 500);
    options.priority = (ear_priority)below(self, 5);
    options.seed = below(self, 4) ? 0 : random_next(&self->random);
    options.bus = below(self, 4) ? 0 : ear_id_of("music");
    options.timing = (ear_timing)below(self, 3);
    options.start_time = ear_mixer_time(self->engine) + random_between(&self->random, -0.1f, 0.1f);
    options.start_offset = below(self, 2) ? 0 : random_unit(&self->random) / 7.0;
    ear_id event = ear_id_of(ANY(self, events));
    ear_sound *sound = &ANY(self, self->sounds);
    if (!crossfade)
        ear_sound_stop(self->engine, *sound, 0.3f);
    *sound = crossfade ? ear_crossfade(self->engine, *sound, event, &options, 0.2f, (ear_shape)below(self, 3))
                       : ear_post(self->engine, event, &options);
    self->spread = options.position_count ? *sound : self->spread;
}

static void create_emitter(game *self) {
    static const char *const names[] = {NULL, "car", "a: {b} # \"c\"\n", "caf\xc3\xa9.1", "all"};
    ear_emitter *emitter = &ANY(self, self->emitters);
    ear_emitter_destroy(self->engine, *emitter);
    ear_emitter_options options = {.name = ANY(self, names)};
    options.position = any_vector(self, 5);
    options.seed = below(self, 3);
    *emitter = ear_emitter_create(self->engine, &options);
}

void game_call(game *self, ear_call_kind kind) {
    static const char *const buses[] = {"music", "world", "dialogue"};
    static const char *const attenuations[] = {"flat", "none", ""}, *const surfaces[] = {"grass", "asphalt", "lava"};
    ear_engine *engine = self->engine;
    const ear_emitter emitter = ANY(self, self->emitters);
    const ear_sound sound = ANY(self, self->sounds);
    const ear_scope scopes[] = {ear_global_scope(), ear_emitter_scope(emitter), ear_sound_scope(sound)};
    const ear_scope scope = ANY(self, scopes);
    const ear_id bus = ear_id_of(ANY(self, buses)), rpm = ear_id_of("rpm"), surface = ear_id_of("surface");
    const ear_vector place = any_vector(self, 5), way = any_vector(self, 1);
    const float unit = random_unit(&self->random), seconds = 0.3f * random_unit(&self->random);
    const uint32_t index = below(self, 3), listener = below(self, 2);
    const bool seldom = below(self, 5) == 0;
    // clang-format off
    switch (kind) {
    case EAR_CALL_UPDATE:                   ear_update(engine, 0); break;
    case EAR_CALL_TOOK_EFFECT:              break;
    case EAR_CALL_SET_TIME_SCALE:           ear_set_time_scale(engine, 2 * unit); break;
    case EAR_CALL_POST:                     post(self, false); break;
    case EAR_CALL_CROSSFADE:                post(self, true); break;
    case EAR_CALL_SEQUENCE_SET_CURSOR:      ear_sequence_set_cursor(engine, seldom ? (ear_emitter){0} : emitter, ear_id_of("scale"), index); break;
    case EAR_CALL_SOUND_STOP:               ear_sound_stop(engine, sound, seconds); break;
    case EAR_CALL_SOUND_SET_PAUSED:         ear_sound_set_paused(engine, sound, seldom); break;
    case EAR_CALL_SOUND_SEEK:               ear_sound_seek(engine, sound, unit / 3.0); break;
    case EAR_CALL_SOUND_SET_VOLUME:         ear_sound_set_volume(engine, sound, -9 * unit); break;
    case EAR_CALL_SOUND_SET_PITCH:          ear_sound_set_pitch(engine, sound, 700 * unit); break;
    case EAR_CALL_SOUND_SET_POSITION:       ear_sound_set_position(engine, sound, place); break;
    case EAR_CALL_SOUND_SET_OFFSET:         ear_sound_set_offset(engine, sound, place); break;
    case EAR_CALL_SOUND_SET_ATTENUATION:    ear_sound_set_attenuation(engine, sound, ear_id_of(attenuations[index])); break;
    case EAR_CALL_POSITION_SET_VOLUME:      ear_position_set_volume(engine, self->spread, index, -9 * unit); break;
    case EAR_CALL_POSITION_SET_PITCH:       ear_position_set_pitch(engine, self->spread, index, 300 * unit); break;
    case EAR_CALL_POSITION_MOVE:            ear_position_move(engine, self->spread, index, place); break;
    case EAR_CALL_POSITION_SET_PAUSED:      ear_position_set_paused(engine, self->spread, index, seldom); break;
    case EAR_CALL_POSITION_STOP:            ear_position_stop(engine, self->spread, index, seconds); break;
    case EAR_CALL_STOP_ALL:                 ear_stop_all(engine, 0.5f + seconds); break;
    case EAR_CALL_SET_ALL_PAUSED:           ear_set_all_paused(engine, seldom); break;
    case EAR_CALL_PARAMETER_SET:            ear_parameter_set(engine, scope, rpm, 9000 * unit); break;
    case EAR_CALL_PARAMETER_RAMP:           ear_parameter_ramp(engine, scope, rpm, 9000 * unit, seldom ? 0 : seconds); break;
    case EAR_CALL_PARAMETER_SNAP:           ear_parameter_snap(engine, scope, rpm); break;
    case EAR_CALL_PARAMETER_SNAP_ALL:       ear_parameter_snap_all(engine, scope); break;
    case EAR_CALL_PARAMETER_CLEAR:          ear_parameter_clear(engine, scope, rpm); break;
    case EAR_CALL_PARAMETER_SET_SLEW:       ear_parameter_set_slew(engine, scope, rpm, seldom ? NULL : &(ear_slew){(ear_slew_mode)index, unit, seconds}); break;
    case EAR_CALL_SWITCH_SET:               ear_switch_set(engine, scope, surface, ear_id_of(surfaces[index])); break;
    case EAR_CALL_SWITCH_CLEAR:             ear_switch_clear(engine, scope, surface); break;
    case EAR_CALL_EMITTER_CREATE:           create_emitter(self); break;
    case EAR_CALL_EMITTER_DESTROY:          ear_emitter_destroy(engine, seldom ? emitter : (ear_emitter){0}); break;
    case EAR_CALL_EMITTER_SET_POSITION:     ear_emitters_set_positions(engine, &emitter, &place, 1); break;
    case EAR_CALL_EMITTER_SET_ORIENTATION:  ear_emitter_set_orientation(engine, emitter, way, place); break;
    case EAR_CALL_EMITTER_SET_SCALE:        ear_emitter_set_scale(engine, emitter, way); break;
    case EAR_CALL_EMITTER_SET_VELOCITY:     ear_emitter_set_velocity(engine, emitter, seldom ? &place : NULL); break;
    case EAR_CALL_EMITTER_TELEPORT:         ear_emitter_teleport(engine, emitter); break;
    case EAR_CALL_EMITTER_SET_VOLUME:       ear_emitter_set_volume(engine, emitter, -9 * unit); break;
    case EAR_CALL_EMITTER_SET_PITCH:        ear_emitter_set_pitch(engine, emitter, 200 * unit); break;
    case EAR_CALL_EMITTER_SET_SEED:         ear_emitter_set_seed(engine, emitter, index); break;
    case EAR_CALL_EMITTER_SET_ENABLED:      ear_emitter_set_enabled(engine, emitter, !seldom); break;
    case EAR_CALL_EMITTER_SET_DISABLE_MODE: ear_emitter_set_disable_mode(engine, emitter, (ear_disable_mode)index, seldom ? 0 : seconds); break;
    case EAR_CALL_EMITTER_SET_POINT:        ear_emitter_set_point(engine, emitter, ear_id_of("exhaust"), way); break;
    case EAR_CALL_SET_LISTENER_COUNT:       ear_set_listener_count(engine, 1 + index); break;
    case EAR_CALL_LISTENER_SET_POSITION:    ear_listener_set_position(engine, listener, way); break;
    case EAR_CALL_LISTENER_SET_ORIENTATION: ear_listener_set_orientation(engine, listener, way, place); break;
    case EAR_CALL_LISTENER_SET_VELOCITY:    ear_listener_set_velocity(engine, listener, seldom ? &place : NULL); break;
    case EAR_CALL_LISTENER_TELEPORT:        ear_listener_teleport(engine, listener); break;
    case EAR_CALL_LISTENER_SET_MIX:         ear_listener_set_mix(engine, listener, 0.5f + unit, seldom ? 0 : unit); break;
    case EAR_CALL_BUS_SET_VOLUME:           ear_bus_set_volume(engine, bus, -6 * unit, seconds); break;
    case EAR_CALL_BUS_SET_PLAYER_VOLUME:    ear_bus_set_player_volume(engine, bus, -6 * unit); break;
    case EAR_CALL_BUS_SET_MULTIPLIER:       ear_bus_set_multiplier(engine, bus, 0.5f + unit); break;
    case EAR_CALL_BUS_SET_MUTE:             ear_bus_set_mute(engine, bus, seldom); break;
    case EAR_CALL_BUS_SET_SOLO:             ear_bus_set_solo(engine, bus, seldom); break;
    case EAR_CALL_BUS_SET_PAUSED:           ear_bus_set_paused(engine, bus, seldom); break;
    case EAR_CALL_BUS_SET_PAUSE_POLICY:     ear_bus_set_pause_policy(engine, bus, (ear_pause_policy)listener); break;
    case EAR_CALL_BUS_SET_MAX_REAL_VOICES:  ear_bus_set_max_real_voices(engine, bus, 2 * index); break;
    case EAR_CALL_BUS_TRIGGER_DUCKS:        ear_bus_trigger_ducks(engine, ear_id_of("dialogue"), seconds); break;
    case EAR_CALL_BUS_DUCK:                 ear_bus_duck(engine, bus, -12 * unit, seldom ? 0 : seconds, unit / 4, unit / 3); break;
    case EAR_CALL_BUS_SET_DUCK_CLOCK:       ear_bus_set_duck_clock(engine, bus, (ear_clock)listener); break;
    case EAR_CALL_EFFECT_SET:               ear_effect_set(engine, ear_id_of("music.low_pass.cutoff_hz"), 300 + 900 * unit, seconds); break;
    case EAR_CALL_STATE_SET:                ear_state_set(engine, ear_id_of(index ? "cave" : "field"), seldom ? EAR_STATE_TRANSITION : seconds); break;
    case EAR_CALL_STATE_CLEAR:              ear_state_clear(engine, ear_id_of("place"), seconds); break;
    case EAR_CALL_RELOAD:                   ear_engine_reload(engine, self->bank); break;
    }
    // clang-format on
}
