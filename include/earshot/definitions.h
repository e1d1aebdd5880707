/// What the engine's bank defines: names, and the settings behind them.
#ifndef EARSHOT_DEFINITIONS_H
#define EARSHOT_DEFINITIONS_H

#include <earshot/bus.h>
#include <earshot/parameter.h>
#include <earshot/sound.h>

/// Each kind has its own names, except that parameters and switches share theirs.
typedef enum ear_kind {
    EAR_KIND_EVENT,
    EAR_KIND_BUS,
    EAR_KIND_PARAMETER,
    EAR_KIND_SWITCH,
    EAR_KIND_SWITCH_VALUE,
    EAR_KIND_STATE,
    EAR_KIND_STATE_GROUP,
    EAR_KIND_EFFECT_PROPERTY,
    EAR_KIND_ATTENUATION,
    EAR_KIND_CONTAINER,
    EAR_KIND_CLIP,
} ear_kind;

/// The id of a name. If the bank has no such thing, it is null, and the log is warned once.
EAR_API ear_id ear_find(ear_engine *engine, ear_kind kind, const char *name);

/// The name behind an id, as the project spells it, or NULL. The text is good until the engine is destroyed.
EAR_API const char *ear_name(ear_engine *engine, ear_kind kind, ear_id id);

/// Fills in up to `capacity` ids, and returns how many things of that kind have a name.
EAR_API uint32_t ear_list(ear_engine *engine, ear_kind kind, ear_id *ids, uint32_t capacity);

/// Which play ends when an event is at its instance limit.
typedef enum ear_steal {
    EAR_STEAL_OLDEST,
    EAR_STEAL_QUIETEST,
    EAR_STEAL_FURTHEST,
    EAR_STEAL_LOWEST_PRIORITY,
    EAR_STEAL_NONE, ///< The new post is refused.
} ear_steal;

typedef struct ear_event_info {
    ear_priority priority;
    ear_steal steal;
    ear_clock clock;
    uint32_t actions;
    uint32_t max_instances, max_instances_per_emitter;
    uint32_t instances; ///< Its plays now.
    float cooldown_seconds, cooldown_per_emitter_seconds;
    bool persistent;
    uint64_t reserved[4];
} ear_event_info;

EAR_API ear_result ear_event_describe(ear_engine *engine, ear_id event, ear_event_info *info);

/// The game sets a parameter, or the engine measures it for each sound.
typedef enum ear_parameter_source {
    EAR_SOURCE_GAME,
    EAR_SOURCE_DISTANCE,       ///< Metres to the listener.
    EAR_SOURCE_APPROACH_SPEED, ///< Metres a second; positive is closing.
    EAR_SOURCE_ANGLE,          ///< Degrees across the ground: 0 ahead, 90 right, 180 or -180 behind.
} ear_parameter_source;

typedef struct ear_parameter_info {
    const char *unit; ///< Good until the engine is destroyed.
    ear_parameter_source source;
    float min, max, default_value;
    ear_slew slew;
    ear_id bypass_slew_while;
    uint64_t reserved[4];
} ear_parameter_info;

EAR_API ear_result ear_parameter_describe(ear_engine *engine, ear_id parameter, ear_parameter_info *info);

typedef struct ear_switch_info {
    ear_id default_value;
    ear_id driven_by;
    float hysteresis;
    bool any_value; ///< It declares no values.
    uint64_t reserved[4];
} ear_switch_info;

EAR_API ear_result ear_switch_describe(ear_engine *engine, ear_id switch_id, ear_switch_info *info);

typedef struct ear_switch_option {
    ear_id value;
    float from;     ///< Where its range starts,
    bool has_range; ///< if it has one.
} ear_switch_option;

/// Lists a switch's declared values or, if it declares none, those that the project mentions.
EAR_API uint32_t ear_switch_list_options(ear_engine *engine, ear_id switch_id, ear_switch_option *options,
                                         uint32_t capacity);

/// The value that a driven switch has when its parameter is `number`, without hysteresis; 0 if it is not driven.
EAR_API ear_id ear_switch_value_for(ear_engine *engine, ear_id switch_id, float number);

typedef struct ear_state_info {
    ear_id group;
    float transition_seconds;
    bool offset_mode, active;
    uint32_t buses, switches, parameters, effects; ///< How many of each it sets.
    uint64_t reserved[4];
} ear_state_info;

EAR_API ear_result ear_state_describe(ear_engine *engine, ear_id state, ear_state_info *info);

typedef struct ear_attenuation_info {
    float max_distance;
    float volume_db, gain, low_pass_hz, high_pass_hz, spread; ///< At the distance asked for.
    bool has_low_pass, has_high_pass, has_spread;
    uint64_t reserved[4];
} ear_attenuation_info;

EAR_API ear_result ear_attenuation_describe(ear_engine *engine, ear_id attenuation, float distance,
                                            ear_attenuation_info *info);

#endif
