// The public calls on parameters and switches.
#include "control/engine.h"

typedef struct place {
    scope *scope;
    variable *variable;
    ear_result result;
} place;

static inline scope *find_scope(ear_engine *engine, ear_scope handle) {
    if (handle.kind == EAR_SCOPE_GLOBAL)
        return &engine->global;
    if (handle.kind == EAR_SCOPE_EMITTER) {
        emitter *found = engine_emitter(engine, (ear_emitter){handle.slot, handle.generation});
        return found ? &found->scope : NULL;
    }
    if (handle.kind != EAR_SCOPE_SOUND)
        return NULL;
    sound *found = engine_sound(engine, (ear_sound){handle.slot, handle.generation});
    return found ? &found->scope : NULL;
}

static inline place find_place(ear_engine *engine, ear_scope handle, ear_kind kind, ear_id id) {
    place found = {find_scope(engine, handle), engine_find(engine, kind, id), EAR_OK};
    found.result = !found.scope ? EAR_STALE : !found.variable ? EAR_UNKNOWN_ID : EAR_OK;
    return found;
}

static inline ear_result write_parameter(ear_engine *engine, ear_call_kind kind, ear_scope handle, ear_id id,
                                         float target, float seconds) {
    HOLD_LOCK(engine);
    place at = find_place(engine, handle, EAR_KIND_PARAMETER, id);
    TRY(at.result);
    REQUIRE(isfinite(target) && is_amount(seconds));
    TRY(ear_scope_write(engine, at.scope, at.variable, target, seconds, false));
    return DONE(engine, kind, .scope = handle, .id = id, .numbers = {target, seconds});
}

ear_result ear_parameter_set(ear_engine *engine, ear_scope handle, ear_id parameter, float number) {
    return write_parameter(engine, EAR_CALL_PARAMETER_SET, handle, parameter, number, 0);
}

ear_result ear_parameter_ramp(ear_engine *engine, ear_scope handle, ear_id parameter, float target, float seconds) {
    return write_parameter(engine, EAR_CALL_PARAMETER_RAMP, handle, parameter, target, seconds);
}

static ear_result change_value(ear_engine *engine, ear_call_kind call, ear_scope handle, ear_kind kind, ear_id id,
                               void (*change)(ear_engine *, value *)) {
    HOLD_LOCK(engine);
    place at = find_place(engine, handle, kind, id);
    TRY(at.result);
    change(engine, scope_find(at.scope, at.variable));
    return DONE(engine, call, .scope = handle, .id = id);
}

ear_result ear_parameter_snap(ear_engine *engine, ear_scope handle, ear_id parameter) {
    return change_value(engine, EAR_CALL_PARAMETER_SNAP, handle, EAR_KIND_PARAMETER, parameter, ear_value_snap);
}

ear_result ear_parameter_clear(ear_engine *engine, ear_scope handle, ear_id parameter) {
    return change_value(engine, EAR_CALL_PARAMETER_CLEAR, handle, EAR_KIND_PARAMETER, parameter, ear_value_clear);
}

ear_result ear_switch_clear(ear_engine *engine, ear_scope handle, ear_id switch_id) {
    return change_value(engine, EAR_CALL_SWITCH_CLEAR, handle, EAR_KIND_SWITCH, switch_id, ear_value_clear);
}

ear_result ear_parameter_snap_all(ear_engine *engine, ear_scope handle) {
    HOLD_LOCK(engine);
    scope *found = find_scope(engine, handle);
    if (!found)
        return EAR_STALE;
    for (value *each = found->values; each; each = each->next)
        ear_value_snap(engine, each);
    return DONE(engine, EAR_CALL_PARAMETER_SNAP_ALL, .scope = handle);
}

ear_result ear_parameter_set_slew(ear_engine *engine, ear_scope handle, ear_id parameter, const ear_slew *slew) {
    HOLD_LOCK(engine);
    place at = find_place(engine, handle, EAR_KIND_PARAMETER, parameter);
    TRY(at.result);
    ear_slew given = slew ? *slew : (ear_slew){0};
    REQUIRE((unsigned)given.mode <= EAR_SLEW_RATE && is_amount(given.up) && is_amount(given.down));
    TRY(ear_scope_set_slew(engine, at.scope, at.variable, slew));
    return DONE(engine, EAR_CALL_PARAMETER_SET_SLEW, .scope = handle, .id = parameter, .flag = slew != NULL,
                .index = given.mode, .numbers = {given.up, given.down});
}

ear_result ear_switch_set(ear_engine *engine, ear_scope handle, ear_id switch_id, ear_id label) {
    HOLD_LOCK(engine);
    place at = find_place(engine, handle, EAR_KIND_SWITCH, switch_id);
    TRY(at.result);
    if (!label)
        return EAR_UNKNOWN_ID;
    TRY(ear_scope_write_switch(engine, at.scope, at.variable, label));
    return DONE(engine, EAR_CALL_SWITCH_SET, .scope = handle, .id = switch_id, .value = label);
}

// Built-in parameters and hysteresis belong to a play, so a sound's scope answers for its first.
static play *first_play(ear_scope handle, scope *found) {
    return handle.kind == EAR_SCOPE_SOUND ? LIST_FIRST(play, &CONTAINER_OF(found, sound, scope)->plays, in_sound)
                                          : NULL;
}

static ear_parameter_value parameter_value(ear_engine *engine, ear_scope handle, scope *from, const variable *wanted) {
    const value *own = scope_find(from, wanted);
    play *measured = first_play(handle, from);
    bool is_set = own && own->state == VALUE_SET;
    float heard = measured && measured->root ? ear_node_read(engine, measured->root, wanted) : scope_read(from, wanted);
    return (ear_parameter_value){.id = wanted->name.id,
                                 .written = is_set ? (float)own->written.value : heard,
                                 .heard = heard,
                                 .is_set = is_set,
                                 .moving = own && list_is_linked(&own->in_moving)};
}

static ear_switch_value switch_value(ear_engine *engine, ear_scope handle, scope *from, const variable *wanted) {
    const value *own = scope_find(from, wanted);
    const edition *current = engine->catalog.current;
    uint32_t index = (uint32_t)((const bank_switch *)wanted->name.definition - current->tables.switches);
    play *first = first_play(handle, from);
    bool remembers = first && first->root && first->sound->edition == current;
    return (ear_switch_value){.id = wanted->name.id,
                              .written = own && own->state == VALUE_SET ? own->label : 0,
                              .heard = remembers ? ear_node_read_switch(engine, first->root, index, false)
                                                 : ear_scope_read_switch(from, current, index)};
}

ear_result ear_parameter_get(ear_engine *engine, ear_scope handle, ear_id parameter, ear_parameter_value *found) {
    HOLD_LOCK(engine);
    place at = find_place(engine, handle, EAR_KIND_PARAMETER, parameter);
    *found = at.result ? (ear_parameter_value){0} : parameter_value(engine, handle, at.scope, at.variable);
    return at.result;
}

ear_result ear_switch_get(ear_engine *engine, ear_scope handle, ear_id switch_id, ear_switch_value *found) {
    HOLD_LOCK(engine);
    place at = find_place(engine, handle, EAR_KIND_SWITCH, switch_id);
    *found = at.result ? (ear_switch_value){0} : switch_value(engine, handle, at.scope, at.variable);
    return at.result;
}

static bool is_listed(const value *self, bool switches) {
    return self->state != VALUE_UNSET && self->variable->is_switch == switches && self->variable->name.definition;
}

uint32_t ear_parameter_list(ear_engine *engine, ear_scope handle, ear_parameter_value *values, uint32_t capacity) {
    HOLD_LOCK(engine);
    scope *from = find_scope(engine, handle);
    uint32_t count = 0;
    for (const value *each = from ? from->values : NULL; each; each = each->next)
        if (is_listed(each, false) && count++ < capacity)
            values[count - 1] = parameter_value(engine, handle, from, each->variable);
    return count;
}

uint32_t ear_switch_list(ear_engine *engine, ear_scope handle, ear_switch_value *values, uint32_t capacity) {
    HOLD_LOCK(engine);
    scope *from = find_scope(engine, handle);
    uint32_t count = 0;
    for (const value *each = from ? from->values : NULL; each; each = each->next)
        if (is_listed(each, true) && count++ < capacity)
            values[count - 1] = switch_value(engine, handle, from, each->variable);
    return count;
}
