// Buses, ducks, effect properties and states, as control keeps them.
#pragma once

#include "control/scope.h"
#include "mixer/mixer.h"

enum { MAX_DUCKS = 16 };

typedef struct duck {
    double elapsed;
    float from_db, db;
    float attack, hold, release;
    ear_clock clock;
    ear_sound holder; ///< While this sound lasts, so does the hold.
} duck;

/// What the mixer and the plays last heard of a bus.
typedef struct bus_news {
    bus_target target;
    float level, throughput, reach;
    bool is_paused;
} bus_news;

/// A bus's index in the mixer is the slot of its name.
typedef struct bus {
    named name;
    struct bus *parent;
    uint32_t depth;

    // What plays read. ear_mix_refresh() works these out.
    uint64_t changed;
    float reach;    ///< The gain of the loudest path to the output for a voice on it.
    bool is_paused; ///< By itself or by a parent.
    bool is_muted, is_soloed;
    bool passes_solo; ///< A bus under it is soloed.
    bool is_sidechain;
    float level;      ///< Its own, without mute and solo.
    float throughput; ///< As `reach`, for a child or a send.
    float state_offset_db, duck_db, curve_gain;
    bus_target target;
    bus_news told;

    // The voice budget's.
    uint32_t max_real_voices, real_voices, ranked_voices;

    // What the project and the game set.
    bool mute, solo, paused;
    ear_pause_policy pause_policy;
    ear_clock duck_clock;
    ramp volume_db;
    float player_volume_db, multiplier;
    bank_bus authored; ///< As last loaded, so that a reload can tell what was edited. Its spans are not kept up.
    bool was_loaded;
    uint32_t duck_count;
    duck ducks[MAX_DUCKS];
} bus;

typedef struct effect_property {
    named name;
    const effect_property_info *info; ///< NULL until it is first loaded.
    ramp value;                       ///< In octaves, if it is in Hz.
    float target, authored;           ///< In its own unit.
    list_link in_moving;
} effect_property;

/// What one group's offset states add to one bus.
typedef struct state_offset {
    pool_item item;
    struct state_offset *next;
    bus *bus;
    ramp db;
} state_offset;

typedef struct state_group {
    named name;
    const named *active;
    state_offset *offsets;
} state_group;

typedef struct mix {
    bus **buses; ///< Each after those that it feeds. Those that a reload removed come last, under the master.
    uint32_t bus_count;
    bool stale;  ///< Something has changed since ear_mix_refresh().
    bool moving; ///< A volume, an offset or a duck may be under way.
    bool any_solo;
    uint64_t reads;   ///< The bits of the parameters that buses' curves follow.
    uint64_t changed; ///< A stamp, for any bus.
    list_link moving_properties;
    pool offsets;
} mix;

/// What curves give, combined: dB and cents add, the lowest low-pass and the highest high-pass win.
typedef struct shaping {
    float gain, cents;
    float low_pass, high_pass; ///< log2(Hz); infinite while no curve has set them.
} shaping;

#define NO_SHAPING ((shaping){1, 0, INFINITY, -INFINITY})

static inline void shaping_add(shaping *self, const bank_tables *tables, const bank_curve *curve, float x) {
    float y = bank_curve_at(tables, curve->keys, x);
    if (curve->target == CURVE_VOLUME_DB)
        self->gain = min_float(self->gain * gain_of_volume(y), MAX_GAIN);
    else if (curve->target == CURVE_PITCH_CENTS)
        self->cents += y;
    else if (curve->target == CURVE_LOW_PASS)
        self->low_pass = min_float(self->low_pass, y);
    else
        self->high_pass = max_float(self->high_pass, y);
}

// The margins let a curve that ends on the open frequency open its filter despite rounding.
static inline float low_pass_hz_of(float octaves) {
    return octaves > 14.4251f ? LOW_PASS_OPEN_HZ : max_float((float)exp2_exact(octaves), HIGH_PASS_OPEN_HZ);
}

static inline float high_pass_hz_of(float octaves) {
    return octaves < 3.3220f ? HIGH_PASS_OPEN_HZ : min_float((float)exp2_exact(octaves), LOW_PASS_OPEN_HZ);
}

static inline bool bus_is_under(const bus *self, const bus *ancestor) {
    while (self->depth > ancestor->depth)
        self = self->parent;
    return self == ancestor;
}

/// Does all that can fail in taking on an edition's buses and states. If it succeeds, ear_mix_adopt() must follow.
ear_result ear_mix_prepare(ear_engine *engine, const edition *next);
void ear_mix_adopt(ear_engine *engine);

void ear_mix_step(ear_engine *engine, float seconds);

/// Works out every bus's level, filters and sends, and tells the mixer.
void ear_mix_refresh(ear_engine *engine);

/// Works them out and tells no one, so that a query changes nothing that is heard.
void ear_mix_preview(ear_engine *engine);

/// The levels that a post-fader send takes: those of `from` and its ancestors, short of any that `to` is under too.
float ear_bus_gain_toward(const bus *from, const bus *to);

/// A bus's send's own level: `level_db` and its curves.
float ear_bus_send_level(const ear_engine *engine, const bank_send *send);
void ear_bus_move_volume(ear_engine *engine, bus *self, float volume_db, float seconds);

/// Ducks every target of `trigger`, for `hold` seconds or, if `holder` is not null, while that sound lasts.
void ear_ducks_trigger(ear_engine *engine, const bus *trigger, float hold, ear_sound holder);
void ear_duck_add(ear_engine *engine, bus *target, duck added);

/// Moves a bus's ducks on, and returns whether any is left.
bool ear_ducks_step(ear_engine *engine, bus *self, float seconds);

void ear_properties_adopt(ear_engine *engine);
void ear_properties_step(ear_engine *engine, float seconds);
void ear_property_move(ear_engine *engine, effect_property *self, float target, float seconds);

bool ear_states_prepare(ear_engine *engine, const edition *next);
void ear_states_adopt(ear_engine *engine);
void ear_state_enter(ear_engine *engine, const named *name, float seconds);
void ear_state_leave(ear_engine *engine, state_group *group, float seconds);
