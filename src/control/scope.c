#include "control/engine.h"

float ear_slew_step(const ear_slew *slew, float current, float target, float seconds) {
    double gap = (double)target - current;
    double amount = gap > 0 ? slew->up : slew->down;
    if (slew->mode == EAR_SLEW_NONE || !(amount > 0))
        return target;
    if (!(seconds > 0))
        return current;
    if (slew->mode == EAR_SLEW_RATE)
        return fabs(gap) <= amount * seconds ? target : (float)(current + copysign(amount * seconds, gap));
    const double log2_of_five_percent = -4.321928094887363;
    return (float)(target - gap * exp2_exact(log2_of_five_percent * seconds / amount));
}

static void announce(ear_engine *engine, const value *self) {
    self->scope->changed = engine_stamp(engine);
    if (self->scope->parent)
        return;
    engine->global_changed[__builtin_ctzll(self->variable->bit)] = self->scope->changed;
    engine->mix.stale |= (engine->mix.reads & self->variable->bit) != 0;
}

static value *value_for(ear_engine *engine, scope *self, variable *wanted) {
    value *found = scope_find(self, wanted);
    if (found || !(found = POOL_TAKE(&engine->values, value)))
        return found;
    found->variable = wanted;
    found->scope = self;
    found->next = self->values;
    self->values = found;
    self->bits |= wanted->bit;
    if (!self->parent)
        wanted->global = found;
    return found;
}

void ear_scope_release(ear_engine *engine, scope *self) {
    while (self->values) {
        value *first = self->values;
        self->values = first->next;
        list_remove(&first->in_moving);
        pool_give(&engine->values, first);
    }
}

static float goal_of(const value *self) {
    const variable *parameter = self->variable;
    if (self->state == VALUE_LEAVING)
        return scope_read(self->scope->parent, parameter);
    return clamp_float((float)self->written.value, parameter->min, parameter->max);
}

// Brings what is heard toward what is written. With no time passing, only what takes none happens.
static inline void follow(ear_engine *engine, value *self, float seconds, bool at_once) {
    const variable *parameter = self->variable;
    const ear_slew *slew = self->has_slew ? &self->slew : &parameter->slew;
    float goal = goal_of(self), heard = goal;
    if (slew->mode != EAR_SLEW_NONE && !at_once && !self->unsmoothed &&
        !(parameter->bypass && scope_read(self->scope, parameter->bypass) >= 0.5f)) {
        heard = ear_slew_step(slew, self->heard, goal, seconds);
        // An ease never quite arrives, and a value that still moves keeps its sounds awake.
        if (slew->mode == EAR_SLEW_EASE && seconds > 0 &&
            fabs((double)goal - heard) <= 1e-6 * ((double)parameter->max - parameter->min) + 1e-5 * fabsf(goal))
            heard = goal;
    }
    if (heard != self->heard || at_once) {
        self->heard = heard;
        announce(engine, self);
    }
    if (heard != goal || ramp_is_moving(&self->written)) {
        list_add(&engine->moving_values, &self->in_moving);
        return;
    }
    list_remove(&self->in_moving);
    if (self->state == VALUE_LEAVING)
        self->state = VALUE_UNSET;
}

void ear_values_step(ear_engine *engine, float seconds) {
    LIST_EACH (value, moving, &engine->moving_values, in_moving) {
        ramp_step(&moving->written, seconds);
        follow(engine, moving, seconds, false);
    }
}

static ear_result refuse_write(ear_engine *engine, const variable *target) {
    ear_warn_once(engine, WARNING_NOT_WRITABLE, target->name.id,
                  target->is_switch ? "switch '%s' is driven by a parameter, so values set on it are ignored"
                                    : "parameter '%s' is measured by the engine, so values set on it are ignored",
                  target->name.text);
    return EAR_IGNORED;
}

ear_result ear_scope_write(ear_engine *engine, scope *self, variable *parameter, float target, float seconds,
                           bool unsmoothed) {
    if (parameter->source != EAR_SOURCE_GAME)
        return refuse_write(engine, parameter);
    value *written = value_for(engine, self, parameter);
    if (!written)
        return EAR_OUT_OF_MEMORY;
    if ((target < parameter->min || target > parameter->max) && !parameter->warned) {
        parameter->warned = true;
        ear_warn_once(engine, WARNING_OUT_OF_RANGE, parameter->name.id,
                      "parameter '%s' was set to %g, outside its range of %g to %g; it reads as the nearer end",
                      parameter->name.text, target, parameter->min, parameter->max);
    }
    if (seconds > 0 && (written->state != VALUE_SET || unsmoothed))
        written->written.value = scope_read(self, parameter);
    bool is_first = written->state == VALUE_UNSET;
    written->state = VALUE_SET;
    written->unsmoothed = unsmoothed;
    ramp_to(&written->written, target, seconds);
    follow(engine, written, 0, is_first);
    return EAR_OK;
}

static bool declares(const edition *current, const bank_switch *definition, ear_id label) {
    const bank_name *values = current->tables.labels + definition->values.first;
    return ear_edition_search(current, values, definition->values.count, sizeof *values, label) != NULL;
}

ear_result ear_scope_write_switch(ear_engine *engine, scope *self, variable *switch_variable, ear_id label) {
    const bank_switch *definition = switch_variable->name.definition;
    if (definition && definition->ranges.count)
        return refuse_write(engine, switch_variable);
    value *written = value_for(engine, self, switch_variable);
    if (!written)
        return EAR_OUT_OF_MEMORY;
    if (written->state == VALUE_SET && written->label == label)
        return EAR_OK;
    if (definition && !definition->open && !declares(engine->catalog.current, definition, label))
        ear_warn_once(engine, WARNING_UNKNOWN_VALUE, switch_variable->name.id ^ scramble(label),
                      "switch '%s' was set to a value that it does not declare (id.%016" PRIx64 ")",
                      switch_variable->name.text, label);
    written->state = VALUE_SET;
    written->label = label;
    announce(engine, written);
    return EAR_OK;
}

ear_result ear_scope_write_all(ear_engine *engine, scope *self, const ear_value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const ear_value *each = &values[i];
        variable *parameter = engine_find(engine, EAR_KIND_PARAMETER, each->id);
        ear_result result =
            parameter
                ? ear_scope_write(engine, self, parameter, each->number, 0, true)
                : ear_scope_write_switch(engine, self, engine_find(engine, EAR_KIND_SWITCH, each->id), each->value);
        if (result == EAR_OUT_OF_MEMORY)
            return result;
    }
    return EAR_OK;
}

ear_result ear_scope_set_slew(ear_engine *engine, scope *self, variable *parameter, const ear_slew *slew) {
    if (parameter->source != EAR_SOURCE_GAME)
        return refuse_write(engine, parameter);
    value *target = value_for(engine, self, parameter);
    if (!target)
        return EAR_OUT_OF_MEMORY;
    target->has_slew = slew != NULL;
    if (slew)
        target->slew = *slew;
    return EAR_OK;
}

void ear_value_snap(ear_engine *engine, value *self) {
    if (!self || self->state == VALUE_UNSET || self->variable->is_switch)
        return;
    ramp_to(&self->written, self->written.target, 0);
    follow(engine, self, 0, true);
}

void ear_value_clear(ear_engine *engine, value *self) {
    if (!self || self->state != VALUE_SET)
        return;
    announce(engine, self);
    if (self->variable->is_switch) {
        self->state = VALUE_UNSET;
        return;
    }
    self->state = VALUE_LEAVING;
    self->unsmoothed = false;
    self->written.seconds_left = 0;
    follow(engine, self, 0, false);
}

uint32_t ear_switch_range(const bank_tables *tables, const bank_switch *definition, float number, uint32_t from) {
    const bank_switch_range *ranges = tables->switch_ranges + definition->ranges.first;
    uint32_t last = definition->ranges.count - 1;
    float margin = definition->hysteresis;
    if (from <= last && (from == 0 || number >= ranges[from].from - margin) &&
        (from == last || number < ranges[from + 1].from + margin))
        return from;
    uint32_t range = 0;
    while (range < last && number >= ranges[range + 1].from)
        range++;
    return range;
}

ear_id ear_scope_read_switch(const scope *self, const edition *definitions, uint32_t switch_index) {
    const bank_tables *tables = &definitions->tables;
    const bank_switch *definition = &tables->switches[switch_index];
    if (definition->ranges.count) {
        float number = scope_read(self, edition_name(definitions, EAR_KIND_PARAMETER, definition->driven_by));
        uint32_t range = ear_switch_range(tables, definition, number, BANK_NONE);
        return tables->switch_ranges[definition->ranges.first + range].value;
    }
    const value *found = scope_resolve(self, edition_name(definitions, EAR_KIND_SWITCH, switch_index));
    return found ? found->label : definition->fallback;
}

void ear_variables_adopt(ear_engine *engine) {
    const edition *current = engine->catalog.current;
    for (uint32_t i = 0; i < current->tables.parameters_count; i++) {
        const bank_parameter *definition = &current->tables.parameters[i];
        variable *parameter = edition_name(current, EAR_KIND_PARAMETER, i);
        parameter->bit = UINT64_C(1) << parameter->name.item.slot % 64;
        parameter->min = definition->min;
        parameter->max = definition->max;
        parameter->fallback = definition->fallback;
        parameter->source = (ear_parameter_source)definition->source;
        parameter->slew = (ear_slew){(ear_slew_mode)definition->slew_mode, definition->slew_up, definition->slew_down};
        parameter->bypass = edition_name(current, EAR_KIND_PARAMETER, definition->bypass);
    }
    for (uint32_t i = 0; i < current->tables.switches_count; i++) {
        variable *switch_variable = edition_name(current, EAR_KIND_SWITCH, i);
        switch_variable->bit = UINT64_C(1) << (63 - switch_variable->name.item.slot % 64);
        switch_variable->is_switch = true;
    }
    // Ranges may have changed under the values.
    POOL_EACH (value, each, &engine->values) {
        if (each->state != VALUE_UNSET && !each->variable->is_switch) {
            each->heard = clamp_float(each->heard, each->variable->min, each->variable->max);
            follow(engine, each, 0, false);
        }
    }
}
