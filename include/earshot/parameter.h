/// Parameters and switches. A sound reads its own value, else its emitter's, else the global one, else the default.
#ifndef EARSHOT_PARAMETER_H
#define EARSHOT_PARAMETER_H

#include <earshot/base.h>

typedef enum ear_scope_kind { EAR_SCOPE_GLOBAL, EAR_SCOPE_EMITTER, EAR_SCOPE_SOUND } ear_scope_kind;

/// Where a value is set. All zeros is global.
typedef struct ear_scope {
    ear_scope_kind kind;
    uint32_t slot, generation;
} ear_scope;

static inline ear_scope ear_global_scope(void) {
    ear_scope scope = {EAR_SCOPE_GLOBAL, 0, 0};
    return scope;
}

static inline ear_scope ear_emitter_scope(ear_emitter emitter) {
    ear_scope scope = {EAR_SCOPE_EMITTER, emitter.slot, emitter.generation};
    return scope;
}

static inline ear_scope ear_sound_scope(ear_sound sound) {
    ear_scope scope = {EAR_SCOPE_SOUND, sound.slot, sound.generation};
    return scope;
}

typedef enum ear_slew_mode {
    EAR_SLEW_NONE,
    EAR_SLEW_EASE, ///< `up` and `down` are the seconds to close 95% of the gap.
    EAR_SLEW_RATE, ///< `up` and `down` are units a second.
} ear_slew_mode;

/// How fast what sounds hear follows what is written, in real time. In either mode, 0 is at once.
typedef struct ear_slew {
    ear_slew_mode mode;
    float up, down;
} ear_slew;

/// Where a value at `current` is after following `target` for `seconds`.
EAR_API float ear_slew_step(const ear_slew *slew, float current, float target, float seconds);

/// Writes a value. Sounds follow it through the slew, except that a scope's first value is heard at once. A value out
/// of range is kept as written, read clamped, and warned of once.
EAR_API ear_result ear_parameter_set(ear_engine *engine, ear_scope scope, ear_id parameter, float value);

/// Moves the written value in a straight line, in real time, from the one written before or else the one heard. The
/// slew applies on top. A new ramp, a set or a clear replaces it.
EAR_API ear_result ear_parameter_ramp(ear_engine *engine, ear_scope scope, ear_id parameter, float target,
                                      float seconds);

/// Makes sounds hear the written value now; a ramp jumps to its end.
EAR_API ear_result ear_parameter_snap(ear_engine *engine, ear_scope scope, ear_id parameter);
EAR_API ear_result ear_parameter_snap_all(ear_engine *engine, ear_scope scope);

/// Removes a scope's value. Its sounds go over to the next scope's through the slew.
EAR_API ear_result ear_parameter_clear(ear_engine *engine, ear_scope scope, ear_id parameter);

/// Gives one scope's value its own slew. NULL goes back to the parameter's.
EAR_API ear_result ear_parameter_set_slew(ear_engine *engine, ear_scope scope, ear_id parameter, const ear_slew *slew);

typedef struct ear_parameter_value {
    ear_id id;
    float written; ///< As set in this scope, unclamped; `heard` if it is not set here.
    float heard;   ///< From this scope or the next, after the slew, clamped. A built-in is measured for a sound.
    bool is_set;
    bool moving; ///< Ramping, slewing, or easing away after a clear.
    uint64_t reserved[2];
} ear_parameter_value;

EAR_API ear_result ear_parameter_get(ear_engine *engine, ear_scope scope, ear_id parameter, ear_parameter_value *value);

/// Sets a switch to the id of a value's name. One that the switch does not declare is set too, and warned of once.
EAR_API ear_result ear_switch_set(ear_engine *engine, ear_scope scope, ear_id switch_id, ear_id value);
EAR_API ear_result ear_switch_clear(ear_engine *engine, ear_scope scope, ear_id switch_id);

typedef struct ear_switch_value {
    ear_id id;
    ear_id written; ///< As set in this scope, or 0.
    ear_id heard;   ///< From this scope or the next, or from the driving parameter; 0 for none.
    uint64_t reserved[2];
} ear_switch_value;

EAR_API ear_result ear_switch_get(ear_engine *engine, ear_scope scope, ear_id switch_id, ear_switch_value *value);

/// List the values that a scope itself holds. Like every list, each fills in up to `capacity` items and returns how
/// many there are.
EAR_API uint32_t ear_parameter_list(ear_engine *engine, ear_scope scope, ear_parameter_value *values,
                                    uint32_t capacity);
EAR_API uint32_t ear_switch_list(ear_engine *engine, ear_scope scope, ear_switch_value *values, uint32_t capacity);

#endif
