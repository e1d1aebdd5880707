// The records of a bank: a project's definitions, flat, little-endian and free of pointers.
//
// Stored banks hold these, so a record only ever gains fields, at its end, for which zero means "as before", and an
// enum only gains values. A reference is an index into a table, or BANK_NONE. Text is an offset into the text table,
// where offset 0 is "". No record has padding.
#pragma once

#include "base/curve.h"
#include "base/effect_types.h"

#include <earshot/base.h>

#define BANK_NONE UINT32_MAX

enum {
    BANK_MAX_DEPTH = 32,        ///< Of nested containers, and of nested buses.
    BANK_MAX_PLAY_NODES = 4096, ///< Containers that one container can have going at once, itself included.
    BANK_MAX_EXPANSION = 65536, ///< Containers under one container, counting each use of a shared one.
    BANK_MAX_CONTAINER_SENDS = 4,
};

/// `count` records from index `first`.
typedef struct bank_span {
    uint32_t first, count;
} bank_span;

/// A value drawn each time, with low <= high.
typedef struct bank_range {
    float low, high;
} bank_range;

/// The start of every record that has a name. `id` is ear_id_of() the text, or 0 for a definition written in place.
typedef struct bank_name {
    ear_id id;
    uint32_t text;
    uint32_t reserved;
} bank_name;

typedef struct bank_settings {
    uint32_t max_real_voices, max_virtual_voices;
    float steal_fade;
    uint32_t limiter, right_handed;
    uint32_t reserved;
} bank_settings;

/// A switch value is a bank_name in the `labels` table.
typedef struct bank_parameter {
    bank_name name;
    uint32_t unit;            ///< Text.
    uint32_t source;          ///< ear_parameter_source.
    float min, max, fallback; ///< min <= fallback <= max.
    uint32_t slew_mode;       ///< ear_slew_mode.
    float slew_up, slew_down;
    uint32_t bypass; ///< A parameter, or BANK_NONE.
    uint32_t reserved;
} bank_parameter;

typedef struct bank_switch_range {
    ear_id value;
    float from;
    uint32_t reserved;
} bank_switch_range;

typedef struct bank_switch {
    bank_name name;
    ear_id fallback;    ///< 0 for none.
    bank_span values;   ///< Labels: the declared values or, if `open`, every value that the project mentions.
    bank_span ranges;   ///< In order of `from`. Empty unless it is driven.
    uint32_t open;      ///< It declares no values, so any is allowed.
    uint32_t driven_by; ///< A parameter, or BANK_NONE.
    float hysteresis;
    uint32_t reserved;
} bank_switch;

/// Curves are spans of `keys`, in order of x, and empty if absent. The y of a curve in Hz is log2(Hz).
typedef struct bank_attenuation {
    bank_name name;
    bank_span volume_db; ///< Never empty.
    bank_span low_pass, high_pass, spread;
    float max_distance;
    uint32_t reserved;
} bank_attenuation;

typedef enum bank_curve_target {
    CURVE_VOLUME_DB,
    CURVE_PITCH_CENTS,
    CURVE_LOW_PASS,
    CURVE_HIGH_PASS,
    CURVE_TARGET_COUNT
} bank_curve_target;

/// One property over one parameter.
typedef struct bank_curve {
    uint32_t parameter;
    uint32_t target; ///< bank_curve_target.
    bank_span keys;  ///< Never empty.
} bank_curve;

typedef struct bank_send {
    uint32_t bus;
    float level_db;
    bank_span curves;
    uint32_t pre_fader;
    uint32_t reserved;
} bank_send;

typedef struct bank_effect {
    bank_name name;          ///< "BUS.EFFECT".
    uint32_t type;           ///< effect_type.
    uint32_t sidechain;      ///< A bus, or BANK_NONE.
    uint32_t first_property; ///< Its type's properties follow one another, in order, in `properties`.
    uint32_t reserved;
} bank_effect;

typedef struct bank_property {
    bank_name name; ///< "BUS.EFFECT.PROPERTY".
    uint32_t effect;
    float value;
} bank_property;

/// A bus with a level: a duck's target, or one of a state's buses.
typedef struct bank_bus_level {
    uint32_t bus;
    float db;
} bank_bus_level;

/// Bus 0 is the master. A bus comes after every bus that it feeds: its parent, its sends' targets, and any whose effect
/// has it as a sidechain. The buses' spans of effects follow one another and cover that table.
typedef struct bank_bus {
    bank_name name;
    uint32_t parent; ///< BANK_NONE for the master alone.
    float volume_db;
    uint32_t mute, solo, max_real_voices;
    uint32_t while_paused; ///< ear_pause_policy.
    float duck_attack, duck_release;
    uint32_t duck_time; ///< ear_clock.
    uint32_t reserved;
    bank_span ducks; ///< Bus levels.
    bank_span curves, effects, sends;
} bank_bus;

typedef enum bank_encoding { ENCODING_INT16, ENCODING_FLOAT, ENCODING_VORBIS, ENCODING_COUNT } bank_encoding;

typedef struct bank_clip {
    bank_name name; ///< Its path, from the project's folder.
    uint64_t data_offset, data_size;
    uint32_t encoding; ///< bank_encoding.
    uint32_t stream;
    uint32_t channel_count, rate, frame_count;
    uint32_t reserved;
    bank_span markers; ///< Into both `marker_frames` and `marker_names`.
} bank_clip;

typedef enum bank_container_kind {
    CONTAINER_CLIP,
    CONTAINER_USE, ///< Has exactly one child.
    CONTAINER_LAYERS,
    CONTAINER_RANDOM,
    CONTAINER_SEQUENCE,
    CONTAINER_SWITCH,
    CONTAINER_BLEND,
    CONTAINER_KIND_COUNT
} bank_container_kind;

typedef enum bank_order { ORDER_FORWARD, ORDER_REVERSE, ORDER_PING_PONG, ORDER_RANDOM, ORDER_COUNT } bank_order;
typedef enum bank_on_change { CHANGE_NEXT_PLAY, CHANGE_CROSSFADE, CHANGE_RESTART, CHANGE_COUNT } bank_on_change;

/// The inherited keys that a container sets for itself.
enum {
    SETS_LOOP = 1 << 0,
    SETS_SENDS = 1 << 1,
    SETS_PAN = 1 << 2,
    SETS_ATTENUATION = 1 << 3,
    SETS_DOPPLER = 1 << 4,
    SETS_DOPPLER_MAX = 1 << 5,
    SETS_PITCH_LIMIT = 1 << 6,
};

/// A container's place in its parent.
typedef struct bank_child {
    ear_id value;           ///< Switch: its case, or 0 for `default`.
    uint32_t container;     ///< Always an earlier record than the parent, so there is no cycle.
    float weight;           ///< Random.
    bank_range delay_after; ///< Sequence.
    bank_span level;        ///< Blend: a curve to gain. If it is empty, `region` applies.
    /// Blend: A <= B <= C <= D. The compiler turns roots into regions, and uses -FLT_MAX and FLT_MAX for open ends.
    float region[4];
    float root; ///< Blend: with `follow`, it plays at value / root. 0 for none.
    float follow_range_cents;
} bank_child;

typedef struct bank_container {
    bank_name name;
    /// Finds its history and cursor, and lasts through reloads: its name's id or, if it is written in place, a hash of
    /// the name of the definition that holds it and its place there.
    ear_id key;
    uint32_t kind; ///< bank_container_kind.
    uint32_t sets;
    bank_span children;

    float volume_db, pitch_cents;
    bank_range random_volume_db, random_pitch_cents, scatter;
    float low_pass_hz, high_pass_hz; ///< LOW_PASS_OPEN_HZ and HIGH_PASS_OPEN_HZ if absent.
    bank_span curves;

    uint32_t loop;
    uint32_t attenuation; ///< BANK_NONE for 2D.
    bank_span sends;
    float pan, doppler, doppler_max_cents, pitch_limit_cents;

    uint32_t clip, loop_start, loop_end; ///< Clip: always a region within it, with start < end.
    uint32_t avoid_repeat;               ///< Random: already shortened to leave a child to pick.
    uint32_t order, auto_advance;        ///< Sequence.
    uint32_t switch_index, on_change;    ///< Switch.
    float crossfade;
    uint32_t by, follow; ///< Blend: parameters, or BANK_NONE. With no `by`, every child is at full level.
    uint32_t shape;      ///< Blend: ear_shape.
} bank_container;

typedef enum bank_action_kind {
    ACTION_PLAY,
    ACTION_STOP,
    ACTION_PAUSE,
    ACTION_RESUME,
    ACTION_SWITCH,
    ACTION_SET,
    ACTION_STATE,
    ACTION_CLEAR_STATE,
    ACTION_DUCK,
    ACTION_CROSSFADE,
    ACTION_KIND_COUNT
} bank_action_kind;

/// `all` and `global` are both SCOPE_ALL.
typedef enum bank_scope { SCOPE_ALL, SCOPE_THIS_EMITTER, SCOPE_THIS_SOUND, SCOPE_COUNT } bank_scope;

typedef struct bank_action {
    /// Stop, pause, resume, crossfade: the name of the container whose plays it reaches, or 0 for all. Switch: the
    /// value.
    ear_id label;
    uint32_t kind; ///< bank_action_kind.
    float chance;
    bank_range delay;
    /// Play, crossfade: the container to start. Switch: the switch. Set: the parameter. State: the state. Clear state:
    /// the group. Otherwise BANK_NONE.
    uint32_t target;
    uint32_t bus;        ///< Play, crossfade, duck; otherwise 0.
    uint32_t event;      ///< Whose plays it reaches. Always an event: its own unless it names another.
    uint32_t scope;      ///< bank_scope.
    float seconds;       ///< `fade`, `over` or `hold`, with its default filled in.
    float value;         ///< Set.
    uint32_t shape;      ///< Crossfade: ear_shape.
    uint32_t hold_sound; ///< Duck: it holds while the post's sound lasts.
} bank_action;

typedef struct bank_event {
    bank_name name;
    bank_span actions;
    uint32_t priority; ///< ear_priority, never EAR_PRIORITY_DEFAULT.
    uint32_t max_instances, max_instances_per_emitter;
    uint32_t steal; ///< ear_steal.
    float cooldown, cooldown_per_emitter;
    uint32_t persistent;
    uint32_t time; ///< ear_clock.
} bank_event;

/// What a state writes to a switch (`label`), or to a parameter or an effect property (`value`).
typedef struct bank_setting {
    ear_id label;
    uint32_t target;
    float value;
} bank_setting;

typedef struct bank_state {
    bank_name name;
    uint32_t group; ///< Into `groups`, a table of bank_name.
    uint32_t offset_mode;
    float transition;
    uint32_t reserved;
    bank_span buses;                            ///< Bus levels.
    bank_span switches, parameters, properties; ///< Settings.
} bank_state;

/// X(record type, name) for every table, in the order that a bank stores them: only append.
#define BANK_TABLES(X)                  \
    X(char, text)                       \
    X(bank_settings, settings)          \
    X(curve_key, keys)                  \
    X(bank_name, labels)                \
    X(bank_parameter, parameters)       \
    X(bank_switch_range, switch_ranges) \
    X(bank_switch, switches)            \
    X(bank_attenuation, attenuations)   \
    X(bank_curve, curves)               \
    X(bank_send, sends)                 \
    X(bank_effect, effects)             \
    X(bank_property, properties)        \
    X(bank_bus_level, bus_levels)       \
    X(bank_bus, buses)                  \
    X(uint32_t, marker_frames)          \
    X(uint32_t, marker_names)           \
    X(bank_clip, clips)                 \
    X(bank_child, children)             \
    X(bank_container, containers)       \
    X(bank_action, actions)             \
    X(bank_event, events)               \
    X(bank_name, groups)                \
    X(bank_setting, state_settings)     \
    X(bank_state, states)

/// A bank's definitions: for each table, `events` and `events_count`. There is one `settings`, and the attenuation
/// named "default" is always there.
typedef struct bank_tables {
#define X(type, name) const type *name;
    BANK_TABLES(X)
#undef X
#define X(type, name) uint32_t name##_count;
    BANK_TABLES(X)
#undef X
} bank_tables;

static inline float bank_curve_at(const bank_tables *tables, bank_span keys, float x) {
    return curve_at(tables->keys + keys.first, keys.count, x);
}

/// Whether a play of `container` is one that an action aimed at `name` reaches: the container has that name, or is a
/// `use` of one that does. A zero name reaches every play.
static inline bool bank_container_is(const bank_tables *tables, const bank_container *container, ear_id name) {
    while (name && container->name.id != name) {
        if (container->kind != CONTAINER_USE)
            return false;
        container = &tables->containers[tables->children[container->children.first].container];
    }
    return true;
}
