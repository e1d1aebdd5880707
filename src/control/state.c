// States and their groups.
#include "control/engine.h"

static state_offset *find_offset(const state_group *group, const bus *wanted) {
    state_offset *found = group->offsets;
    while (found && found->bus != wanted)
        found = found->next;
    return found;
}

// Every offset that a state could need is made here, so that setting a state cannot fail half way.
bool ear_states_prepare(ear_engine *engine, const edition *next) {
    const bank_tables *tables = &next->tables;
    for (const bank_state *state = tables->states; state != tables->states + tables->states_count; state++) {
        state_group *group = edition_name(next, EAR_KIND_STATE_GROUP, state->group);
        for (uint32_t i = 0; state->offset_mode && i < state->buses.count; i++) {
            bus *moved = edition_name(next, EAR_KIND_BUS, tables->bus_levels[state->buses.first + i].bus);
            if (find_offset(group, moved))
                continue;
            state_offset *added = POOL_TAKE(&engine->mix.offsets, state_offset);
            if (!added)
                return false;
            added->bus = moved;
            added->next = group->offsets;
            group->offsets = added;
        }
    }
    return true;
}

static float offset_db(const ear_engine *engine, const state_group *group, const bus *moved) {
    const bank_state *state = group->active ? group->active->definition : NULL;
    for (uint32_t i = 0; state && state->offset_mode && i < state->buses.count; i++) {
        const bank_bus_level *level = &engine_tables(engine)->bus_levels[state->buses.first + i];
        if (engine->mix.buses[level->bus] == moved)
            return level->db;
    }
    return 0;
}

static void move_offsets(ear_engine *engine, state_group *group, float seconds) {
    for (state_offset *each = group->offsets; each; each = each->next)
        ramp_to(&each->db, offset_db(engine, group, each->bus), seconds);
    engine->mix.stale = engine->mix.moving = true;
}

static state_group *group_of(const ear_engine *engine, const bank_state *state) {
    return edition_name(engine->catalog.current, EAR_KIND_STATE_GROUP, state->group);
}

void ear_states_adopt(ear_engine *engine) {
    POOL_EACH (state_group, group, &engine->catalog.pools[EAR_KIND_STATE_GROUP]) {
        if (group->active && (!group->active->definition || group_of(engine, group->active->definition) != group))
            group->active = NULL;
        for (state_offset *each = group->offsets; each; each = each->next) {
            float db = offset_db(engine, group, each->bus);
            if (db != each->db.target)
                ramp_to(&each->db, db, 0);
        }
    }
}

void ear_state_enter(ear_engine *engine, const named *name, float seconds) {
    const bank_state *state = name->definition;
    state_group *group = state ? group_of(engine, state) : NULL;
    if (!group || group->active == name)
        return;
    group->active = name;
    move_offsets(engine, group, seconds);

    const edition *current = engine->catalog.current;
    const bank_bus_level *levels = current->tables.bus_levels;
    const bank_setting *settings = current->tables.state_settings;
    for (uint32_t i = state->buses.first; !state->offset_mode && i < state->buses.first + state->buses.count; i++)
        ear_bus_move_volume(engine, engine->mix.buses[levels[i].bus], levels[i].db, seconds);
    for (uint32_t i = state->switches.first; i < state->switches.first + state->switches.count; i++)
        (void)ear_scope_write_switch(engine, &engine->global,
                                     edition_name(current, EAR_KIND_SWITCH, settings[i].target), settings[i].label);
    for (uint32_t i = state->parameters.first; i < state->parameters.first + state->parameters.count; i++)
        (void)ear_scope_write(engine, &engine->global, edition_name(current, EAR_KIND_PARAMETER, settings[i].target),
                              settings[i].value, seconds, true);
    for (uint32_t i = state->properties.first; i < state->properties.first + state->properties.count; i++)
        ear_property_move(engine, edition_name(current, EAR_KIND_EFFECT_PROPERTY, settings[i].target),
                          settings[i].value, seconds);
}

void ear_state_leave(ear_engine *engine, state_group *group, float seconds) {
    if (!group->active)
        return;
    group->active = NULL;
    move_offsets(engine, group, seconds);
}

ear_result ear_state_set(ear_engine *engine, ear_id id, float seconds) {
    HOLD_LOCK(engine);
    const named *state = engine_find(engine, EAR_KIND_STATE, id);
    if (!state)
        return EAR_UNKNOWN_ID;
    REQUIRE(is_amount(seconds) || seconds == EAR_STATE_TRANSITION);
    ear_state_enter(engine, state, seconds < 0 ? ((const bank_state *)state->definition)->transition : seconds);
    return DONE(engine, EAR_CALL_STATE_SET, .id = id, .numbers = {seconds});
}

ear_result ear_state_clear(ear_engine *engine, ear_id id, float seconds) {
    HOLD_LOCK(engine);
    state_group *group = engine_find(engine, EAR_KIND_STATE_GROUP, id);
    if (!group)
        return EAR_UNKNOWN_ID;
    REQUIRE(is_amount(seconds));
    ear_state_leave(engine, group, seconds);
    return DONE(engine, EAR_CALL_STATE_CLEAR, .id = id, .numbers = {seconds});
}

ear_id ear_state_active(ear_engine *engine, ear_id id) {
    HOLD_LOCK(engine);
    const state_group *group = engine_find(engine, EAR_KIND_STATE_GROUP, id);
    return group && group->active ? group->active->id : 0;
}
