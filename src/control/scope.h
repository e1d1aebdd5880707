// Parameter and switch values: one mechanism for global, emitter and sound scope.
#pragma once

#include "base/units.h"
#include "control/catalog.h"
#include "control/ramp.h"

/// A parameter or a switch. It keeps its own copy of a parameter's settings for sounds that outlive their edition.
typedef struct variable {
    named name;
    struct value *global;
    uint64_t bit; ///< One of 64, shared with others: a quick way to rule a variable out.
    float min, max, fallback;
    ear_parameter_source source;
    ear_slew slew;
    const struct variable *bypass;
    bool is_switch;
    bool warned; ///< Of a write out of range.
} variable;

typedef enum value_state {
    VALUE_UNSET, ///< It is there only for its slew override.
    VALUE_SET,
    VALUE_LEAVING, ///< Cleared, and easing over to the next scope's.
} value_state;

typedef struct value {
    pool_item item;
    struct value *next;
    variable *variable;
    float heard;
    value_state state;
    struct scope *scope;
    ramp written;
    ear_id label; ///< A switch's.
    list_link in_moving;
    ear_slew slew;
    bool has_slew;
    bool unsmoothed; ///< A state or an action wrote it.
} value;

typedef struct scope {
    const struct scope *parent; ///< NULL for the global one.
    value *values;
    uint64_t bits;
    uint64_t changed; ///< A stamp, for any change that the sounds under it may hear.
} scope;

void ear_variables_adopt(ear_engine *engine);

/// Moves ramps and slews on.
void ear_values_step(ear_engine *engine, float seconds);

void ear_scope_release(ear_engine *engine, scope *self);

ear_result ear_scope_write(ear_engine *engine, scope *self, variable *parameter, float target, float seconds,
                           bool unsmoothed);
ear_result ear_scope_write_switch(ear_engine *engine, scope *self, variable *switch_variable, ear_id label);
ear_result ear_scope_set_slew(ear_engine *engine, scope *self, variable *parameter, const ear_slew *slew);
void ear_value_snap(ear_engine *engine, value *self);
void ear_value_clear(ear_engine *engine, value *self);

/// Writes a post's values, which the caller has checked.
ear_result ear_scope_write_all(ear_engine *engine, scope *self, const ear_value *values, uint32_t count);

/// Which of a driven switch's ranges a number is in, coming from range `from`, or from BANK_NONE for no hysteresis.
uint32_t ear_switch_range(const bank_tables *tables, const bank_switch *definition, float number, uint32_t from);

/// A switch's value with no sound to remember a range or measure a built-in parameter.
ear_id ear_scope_read_switch(const scope *self, const edition *definitions, uint32_t switch_index);

/// The value that this scope itself holds, or NULL.
static inline value *scope_find(const scope *self, const variable *wanted) {
    if (!self->parent)
        return wanted->global;
    value *found = self->bits & wanted->bit ? self->values : NULL;
    while (found && found->variable != wanted)
        found = found->next;
    return found;
}

/// The value that is heard from here, or NULL for the default.
static inline const value *scope_resolve(const scope *self, const variable *wanted) {
    for (; self; self = self->parent) {
        const value *found = scope_find(self, wanted);
        if (found && found->state != VALUE_UNSET)
            return found;
    }
    return NULL;
}

/// A parameter as heard from here. A NULL scope gives its default.
static inline float scope_read(const scope *self, const variable *parameter) {
    const value *found = scope_resolve(self, parameter);
    return found ? found->heard : parameter->fallback;
}
