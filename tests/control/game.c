#include "control/game.h"

#include "base/memory.h"

#define COMMON                                                                                                         \
    "parameters:\n"                                                                                                    \
    "  x: {ease: {up: 0.1, down: 0.2}, bypass_slew_while: y}\n  y: {rate: {up: 2}}\n  closing: {source: "              \
    "approach_speed}\n"                                                                                                \
    "switches: {s: {default: a}, d: {driven_by: x, ranges: {a: 0, b: 0.5}, hysteresis: 0.1}}\n"                        \
    "containers:\n"                                                                                                    \
    "  short: {clip: 500hz_30ms.wav, random_pitch_cents: [-300, 300]}\n"                                               \
    "  loop: {clip: cued.wav, loop: true, attenuation: default, curves: [{parameter: closing, volume_db: [[0, 0], "    \
    "[9, -9]]}]}\n"                                                                                                    \
    "  pick: {random: [short, pip.wav, {layers: [short, 500hz_stereo.wav]}, {layers: []}]}\n"                          \
    "  run: {sequence: [{use: pick, delay_after: [0, 0.05]}, {sequence: [short, pick], order: random}, follow]}\n"     \
    "  follow: {switch: s, cases: {a: pick, b: {sequence: [short, short]}}, on_change: crossfade}\n"                   \
    "  motor: {by: x, follow: y, loop: true, blend: [{use: loop, root: 0.2}, {use: short, root: 0.5}, {use: short, "   \
    "root: 1}]}\n"                                                                                                     \
    "events:\n"                                                                                                        \
    "  e0: {play: short, bus: cars, max_instances_per_emitter: 2, steal: quietest}\n"                                  \
    "  e1: {play: loop, persistent: true, max_instances: 2, steal: furthest, fade: 0.1}\n"                             \
    "  e2: {play: {use: run, loop: true}, bus: rivals, delay: [0, 0.4], max_instances: 3}\n"                           \
    "  e3: {play: {switch: d, cases: {a: motor, b: run}, on_change: restart, sends: [{to: echo}]}, bus: rivals}\n"     \
    "  e4: {actions: [{stop: loop, event: e1, fade: 0.1, chance: 0.5}, {switch: s, value: b, delay: 0.1}, {play: "     \
    "follow, delay: 0.1}]}\n"                                                                                          \
    "  e5: {actions: [{crossfade: [loop, motor], event: e1, over: 0.2, delay: [0, 0.1]}, {duck: cars, hold: sound}], " \
    "cooldown: 0.1}\n"                                                                                                 \
    "  e6: {actions: [{pause: all, event: e2, scope: this_emitter}, {resume: all, event: e2, delay: 0.2}, {state: "    \
    "on}]}\n"                                                                                                          \
    "  e7: {actions: [{play: {sequence: [pick, run], auto_advance: false}}, {stop: all, delay: 0.3}], max_instances: " \
    "2, steal: none}\n"                                                                                                \
    "states: {g: {on: {mode: offset, buses: {cars: -80}, parameters: {x: 1}, transition: 0.1}, off: {}}}\n"

const char *const game_projects[2] = {
    "settings: {max_real_voices: 6, max_virtual_voices: 18}\n"
    "buses: {cars: {max_real_voices: 4, ducks: {echo: -9}}, rivals: {parent: cars, max_real_voices: 2},\n"
    "  echo: {effects: [{type: delay, time: 0.05}]}}\n" COMMON,
    "settings: {max_real_voices: 4, max_virtual_voices: 18, handedness: right}\n"
    "buses: {extra: {}, cars: {parent: rivals}, rivals: {parent: extra, max_real_voices: 3}, echo: {}}\n" COMMON,
};

static uint32_t below(game *self, size_t count) {
    return (uint32_t)(random_next(&self->random) % count);
}

static float between(game *self, float low, float high) {
    return random_between(&self->random, low, high);
}

static ear_id one_of(game *self, const char *const *names, size_t count) {
    return ear_id_of(names[below(self, count)]);
}

#define ONE_OF(self, ...) \
    one_of(self, (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static ear_vector somewhere(game *self) {
    float reach = below(self, 4) ? 5 : 150;
    ear_vector place = {between(self, -reach, reach), 0, 0};
    place.z = between(self, -reach, reach);
    return place;
}

static void post_something(game *self, ear_sound *sound, ear_emitter emitter) {
    ear_vector places[3];
    for (size_t i = 0; i < COUNT_OF(places); i++)
        places[i] = somewhere(self);
    ear_value value = {.id = ear_id_of("x"), .number = between(self, 0, 1)};
    ear_post_options options = {.positions = places, .values = &value, .tag = self->posts};
    options.emitter = below(self, 2) ? emitter : (ear_emitter){0};
    options.position_count = below(self, 6) ? 0 : 3;
    options.positions_mode = (ear_positions_mode)below(self, 3);
    options.value_count = below(self, 2);
    options.volume_db = between(self, -20, 0);
    options.priority = (ear_priority)below(self, 5);
    options.seed = below(self, 4) == 0;
    if (!below(self, 6)) {
        options.timing = (ear_timing)below(self, 3);
        options.start_time = ear_mixer_time(self->engine) + between(self, -0.1f, 0.4f);
        options.start_offset = between(self, 0, 0.04f);
    }
    ear_id event = ONE_OF(self, "e0", "e0", "e1", "e2", "e3", "e4", "e5", "e6", "e7");
    ear_duration duration;
    (void)ear_event_estimate(self->engine, event, &options, &duration);
    *sound = below(self, 8) ? ear_post(self->engine, event, &options)
                            : ear_crossfade(self->engine, *sound, event, &options, 0.1f, EAR_SHAPE_S_CURVE);
    self->posts += sound->generation != 0;
}

static ear_result call_sound(game *self, ear_sound sound) {
    ear_engine *engine = self->engine;
    uint32_t index = below(self, 3);
    switch (below(self, 10)) {
    case 0:
    case 1:
        return ear_sound_stop(engine, sound, (float)index * 0.05f);
    case 2:
        return ear_sound_set_paused(engine, sound, !index);
    case 3:
        return ear_sound_seek(engine, sound, between(self, 0, 1.2f));
    case 4:
        return ear_sound_set_volume(engine, sound, between(self, -100, 6));
    case 5:
        return ear_sound_set_pitch(engine, sound, between(self, -2400, 3600));
    case 6:
        return ear_position_move(engine, sound, index, somewhere(self));
    case 7:
        return ear_position_set_paused(engine, sound, index, !below(self, 3));
    case 8:
        return ear_position_stop(engine, sound, index, 0.02f);
    default:
        return ear_sound_get(engine, sound, &(ear_sound_info){0});
    }
}

static ear_result call_scope(game *self, ear_scope scope) {
    ear_engine *engine = self->engine;
    ear_id parameter = ONE_OF(self, "x", "y");
    switch (below(self, 7)) {
    case 0:
        return ear_parameter_set(engine, scope, parameter, between(self, 0, 1));
    case 1:
        return ear_parameter_ramp(engine, scope, parameter, between(self, 0, 1), 0.2f);
    case 2:
        return ear_parameter_clear(engine, scope, parameter);
    case 3:
        return ear_parameter_snap_all(engine, scope);
    case 4:
        return ear_switch_clear(engine, scope, ear_id_of("s"));
    case 5:
        return ear_switch_get(engine, scope, ear_id_of("d"), &(ear_switch_value){0});
    default:
        return ear_switch_set(engine, scope, ear_id_of("s"), ONE_OF(self, "a", "b", "c"));
    }
}

static ear_result call_emitter(game *self, ear_emitter *emitter) {
    ear_engine *engine = self->engine;
    switch (below(self, 8)) {
    case 0:
        (void)ear_emitter_destroy(engine, *emitter);
        *emitter = ear_emitter_create(engine, NULL);
        return ear_emitter_set_disable_mode(engine, *emitter, (ear_disable_mode)below(self, 3), 0.05f);
    case 1:
        return ear_emitter_set_enabled(engine, *emitter, below(self, 4));
    case 2:
        return ear_emitter_teleport(engine, *emitter);
    case 3:
        return ear_set_listener_count(engine, 1 + below(self, 2));
    case 4:
        return ear_listener_set_position(engine, 0, somewhere(self));
    case 5:
        return ear_emitter_set_point(engine, *emitter, ear_id_of("p"), somewhere(self));
    default:
        return ear_emitter_set_position(engine, *emitter, somewhere(self));
    }
}

static ear_result call_mix(game *self) {
    ear_engine *engine = self->engine;
    ear_id bus = ONE_OF(self, "master", "cars", "rivals", "echo");
    bool seldom = !below(self, 5);
    switch (below(self, 9)) {
    case 0:
        return ear_bus_set_paused(engine, bus, seldom);
    case 1:
        return ear_bus_set_mute(engine, bus, seldom);
    case 2:
        return ear_bus_set_solo(engine, bus, seldom);
    case 3:
        return ear_bus_set_max_real_voices(engine, bus, below(self, 5));
    case 4:
        return ear_set_all_paused(engine, seldom);
    case 5:
        return ear_set_time_scale(engine, seldom ? 0 : between(self, 0.5f, 2));
    case 6:
        return seldom ? ear_stop_all(engine, 0.1f) : EAR_OK;
    default:
        return ear_state_set(engine, ear_id_of("off"), 0.1f);
    }
}

void game_call(game *self) {
    ear_sound *sound = &self->sounds[below(self, GAME_SOUNDS)];
    ear_emitter *emitter = &self->emitters[below(self, GAME_EMITTERS)];
    const ear_scope scopes[] = {ear_global_scope(), ear_emitter_scope(*emitter), ear_sound_scope(*sound)};
    uint32_t kind = below(self, 10);
    if (kind < 2)
        post_something(self, sound, *emitter);
    else if (kind < 6)
        (void)call_sound(self, *sound);
    else if (kind < 8)
        (void)call_scope(self, scopes[below(self, 3)]);
    else
        (void)(kind == 8 ? call_emitter(self, emitter) : call_mix(self));
}
