// The public queries on what the bank defines.
#include "control/engine.h"

// Declares `self`, the definition that a public call names, under the lock, and clears `*info`.
#define WITH_DEFINITION(engine, type, kind, id, info)       \
    HOLD_LOCK(engine);                                      \
    memset(info, 0, sizeof *(info));                        \
    const type *self = engine_definition(engine, kind, id); \
    if (!self)                                              \
    return EAR_UNKNOWN_ID

static bool is_kind(ear_kind kind) {
    return (unsigned)kind < KIND_COUNT;
}

ear_id ear_find(ear_engine *engine, ear_kind kind, const char *name) {
    static const char *const words[KIND_COUNT] = {"event",        "bus",       "parameter",   "switch",
                                                  "switch value", "state",     "state group", "effect property",
                                                  "attenuation",  "container", "clip"};
    HOLD_LOCK(engine);
    ear_id id = ear_id_of(name);
    if (!is_kind(kind))
        return 0;
    if (engine_find(engine, kind, id))
        return id;
    ear_warn_once(engine, WARNING_UNKNOWN_NAME, id + kind, "there is no %s named '%s'", words[kind], name ? name : "");
    return 0;
}

const char *ear_name(ear_engine *engine, ear_kind kind, ear_id id) {
    HOLD_LOCK(engine);
    // A name that a reload removed is still known, since sounds that use it may still play.
    const named *found = is_kind(kind) ? id_map_find(&engine->catalog.names[kind], id) : NULL;
    return found ? found->text : NULL;
}

uint32_t ear_list(ear_engine *engine, ear_kind kind, ear_id *ids, uint32_t capacity) {
    HOLD_LOCK(engine);
    const edition *current = engine->catalog.current;
    uint32_t count = 0;
    for (uint32_t i = 0; is_kind(kind) && i < ear_edition_count(current, kind); i++) {
        const named *each = current->names[kind][i];
        // Switches may share a value, and then only one of its records is the name's.
        if (each && each->definition == ear_edition_record(current, kind, i) && count++ < capacity)
            ids[count - 1] = each->id;
    }
    return count;
}

ear_result ear_event_describe(ear_engine *engine, ear_id id, ear_event_info *info) {
    WITH_DEFINITION(engine, bank_event, EAR_KIND_EVENT, id, info);
    *info = (ear_event_info){.priority = (ear_priority)self->priority,
                             .steal = (ear_steal)self->steal,
                             .clock = (ear_clock)self->time,
                             .actions = self->actions.count,
                             .max_instances = self->max_instances,
                             .max_instances_per_emitter = self->max_instances_per_emitter,
                             .instances = ((const event *)engine_find(engine, EAR_KIND_EVENT, id))->play_count,
                             .cooldown_seconds = self->cooldown,
                             .cooldown_per_emitter_seconds = self->cooldown_per_emitter,
                             .persistent = self->persistent};
    return EAR_OK;
}

static ear_id parameter_id(const ear_engine *engine, uint32_t index) {
    return index == BANK_NONE ? 0 : engine_tables(engine)->parameters[index].name.id;
}

ear_result ear_parameter_describe(ear_engine *engine, ear_id id, ear_parameter_info *info) {
    WITH_DEFINITION(engine, bank_parameter, EAR_KIND_PARAMETER, id, info);
    const char *unit = ear_keep_text(engine, engine_tables(engine)->text + self->unit);
    if (!unit)
        return EAR_OUT_OF_MEMORY;
    *info = (ear_parameter_info){.unit = unit,
                                 .source = (ear_parameter_source)self->source,
                                 .min = self->min,
                                 .max = self->max,
                                 .default_value = self->fallback,
                                 .slew = {(ear_slew_mode)self->slew_mode, self->slew_up, self->slew_down},
                                 .bypass_slew_while = parameter_id(engine, self->bypass)};
    return EAR_OK;
}

ear_result ear_switch_describe(ear_engine *engine, ear_id id, ear_switch_info *info) {
    WITH_DEFINITION(engine, bank_switch, EAR_KIND_SWITCH, id, info);
    *info = (ear_switch_info){.default_value = self->fallback,
                              .driven_by = self->ranges.count ? parameter_id(engine, self->driven_by) : 0,
                              .hysteresis = self->hysteresis,
                              .any_value = self->open};
    return EAR_OK;
}

uint32_t ear_switch_list_options(ear_engine *engine, ear_id id, ear_switch_option *options, uint32_t capacity) {
    HOLD_LOCK(engine);
    const bank_tables *tables = engine_tables(engine);
    const bank_switch *self = engine_definition(engine, EAR_KIND_SWITCH, id);
    for (uint32_t i = 0; self && i < self->values.count && i < capacity; i++) {
        options[i] = (ear_switch_option){.value = tables->labels[self->values.first + i].id};
        for (uint32_t range = self->ranges.first; range < self->ranges.first + self->ranges.count; range++)
            if (tables->switch_ranges[range].value == options[i].value)
                options[i] = (ear_switch_option){options[i].value, tables->switch_ranges[range].from, true};
    }
    return self ? self->values.count : 0;
}

ear_id ear_switch_value_for(ear_engine *engine, ear_id id, float number) {
    HOLD_LOCK(engine);
    const bank_tables *tables = engine_tables(engine);
    const bank_switch *self = engine_definition(engine, EAR_KIND_SWITCH, id);
    if (!self || !self->ranges.count)
        return 0;
    return tables->switch_ranges[self->ranges.first + ear_switch_range(tables, self, number, BANK_NONE)].value;
}

ear_result ear_state_describe(ear_engine *engine, ear_id id, ear_state_info *info) {
    WITH_DEFINITION(engine, bank_state, EAR_KIND_STATE, id, info);
    const state_group *group = edition_name(engine->catalog.current, EAR_KIND_STATE_GROUP, self->group);
    *info = (ear_state_info){.group = group->name.id,
                             .transition_seconds = self->transition,
                             .offset_mode = self->offset_mode,
                             .active = group->active && group->active->id == id,
                             .buses = self->buses.count,
                             .switches = self->switches.count,
                             .parameters = self->parameters.count,
                             .effects = self->properties.count};
    return EAR_OK;
}

static float curve_or(const bank_tables *tables, bank_span keys, float x, float otherwise) {
    return keys.count ? bank_curve_at(tables, keys, x) : otherwise;
}

ear_result ear_attenuation_describe(ear_engine *engine, ear_id id, float distance, ear_attenuation_info *info) {
    WITH_DEFINITION(engine, bank_attenuation, EAR_KIND_ATTENUATION, id, info);
    REQUIRE(is_amount(distance));
    const bank_tables *tables = engine_tables(engine);
    float volume_db = bank_curve_at(tables, self->volume_db, distance);
    *info =
        (ear_attenuation_info){.max_distance = self->max_distance,
                               .volume_db = volume_db,
                               .gain = gain_of_volume(volume_db),
                               .low_pass_hz = low_pass_hz_of(curve_or(tables, self->low_pass, distance, INFINITY)),
                               .high_pass_hz = high_pass_hz_of(curve_or(tables, self->high_pass, distance, -INFINITY)),
                               .spread = curve_or(tables, self->spread, distance, 0),
                               .has_low_pass = self->low_pass.count > 0,
                               .has_high_pass = self->high_pass.count > 0,
                               .has_spread = self->spread.count > 0};
    return EAR_OK;
}
