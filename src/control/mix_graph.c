// Taking on a bank's buses: the mixer's graph, and the settings that an edit changes.
#include "control/engine.h"

static uint32_t index_of(const edition *definitions, uint32_t bank_index) {
    return definitions->names[EAR_KIND_BUS][bank_index]->item.slot;
}

// Every name that was ever a bus has a place. Those that `next` lacks keep the zeros that they start with here, which
// make them plain children of the master, so sounds that still play on them are heard.
static void describe_graph(const edition *next, bus **listed, uint32_t count, graph_bus *buses, uint32_t *order,
                           graph_effect *effects, float *values, uint32_t *send_targets) {
    const bank_tables *tables = &next->tables;
    for (uint32_t i = 0; i < count; i++)
        order[count - 1 - i] = listed[i]->name.item.slot;
    for (uint32_t i = 0; i < tables->buses_count; i++) {
        const bank_bus *each = &tables->buses[i];
        buses[index_of(next, i)] = (graph_bus){i ? index_of(next, each->parent) : 0, each->effects.first,
                                               each->effects.count, each->sends.first, each->sends.count};
    }
    for (uint32_t i = 0; i < tables->sends_count; i++)
        send_targets[i] = index_of(next, tables->sends[i].bus);
    for (uint32_t i = 0; i < tables->properties_count; i++)
        values[i] = tables->properties[i].value;
    for (uint32_t i = 0; i < tables->effects_count; i++) {
        const bank_effect *each = &tables->effects[i];
        bool has_sidechain = each->sidechain != BANK_NONE;
        effects[i] = (graph_effect){each->name.id, (effect_type)each->type, has_sidechain,
                                    has_sidechain ? index_of(next, each->sidechain) : 0, values + each->first_property};
    }
}

static void list_buses(const pool *all, const edition *next, bus **listed, bool *seen) {
    uint32_t count = 0;
    for (; count < next->tables.buses_count; count++) {
        listed[count] = edition_name(next, EAR_KIND_BUS, count);
        seen[listed[count]->name.item.slot] = true;
    }
    POOL_EACH (bus, each, all) {
        if (!seen[each->name.item.slot])
            listed[count++] = each;
    }
}

ear_result ear_mix_prepare(ear_engine *engine, const edition *next) {
    const ear_allocator *allocator = &engine->allocator;
    const bank_tables *tables = &next->tables;
    const pool *all = &engine->catalog.pools[EAR_KIND_BUS];
    uint32_t count = all->live_count;
    if (index_of(next, 0) != 0) {
        ear_log(&engine->logger, EAR_LOG_ERROR, NULL, "the new bank's master bus has another name");
        return EAR_BAD_DATA;
    }
    bus **listed = ear_allocate(allocator, count, sizeof(bus *));
    bool *seen = ear_allocate(allocator, count, sizeof *seen);
    graph_bus *buses = ear_allocate(allocator, count, sizeof *buses);
    uint32_t *order = ear_allocate(allocator, count, sizeof *order);
    graph_effect *effects = ear_allocate(allocator, tables->effects_count, sizeof *effects);
    float *values = ear_allocate(allocator, tables->properties_count, sizeof *values);
    uint32_t *send_targets = ear_allocate(allocator, tables->sends_count, sizeof *send_targets);
    ear_result result = EAR_OUT_OF_MEMORY;
    if (listed && seen && buses && order && effects && values && send_targets && ear_states_prepare(engine, next)) {
        list_buses(all, next, listed, seen);
        describe_graph(next, listed, count, buses, order, effects, values, send_targets);
        result = ear_mixer_set_graph(engine->mixer,
                                     &(mixer_graph){buses, order, effects, send_targets, count, tables->effects_count,
                                                    tables->sends_count, tables->settings->limiter != 0});
    }
    void *spent[] = {result ? listed : engine->mix.buses, seen, buses, order, effects, values, send_targets};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        ear_release(allocator, spent[i]);
    if (!result) {
        engine->mix.buses = listed;
        engine->mix.bus_count = count;
    }
    return result;
}

static void take_edits(bus *self, const bank_bus *now) {
    const bank_bus *before = &self->authored;
    bool first = !self->was_loaded;
    if (first)
        self->multiplier = 1;
    if (first || now->volume_db != before->volume_db)
        ramp_to(&self->volume_db, now->volume_db, 0);
    if (first || now->mute != before->mute)
        self->mute = now->mute;
    if (first || now->solo != before->solo)
        self->solo = now->solo;
    if (first || now->max_real_voices != before->max_real_voices)
        self->max_real_voices = now->max_real_voices;
    if (first || now->while_paused != before->while_paused)
        self->pause_policy = (ear_pause_policy)now->while_paused;
    if (first || now->duck_time != before->duck_time)
        self->duck_clock = (ear_clock)now->duck_time;
    self->authored = *now;
    self->was_loaded = true;
}

static uint64_t bits_read(const edition *current, bank_span curves) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < curves.count; i++) {
        uint32_t parameter = current->tables.curves[curves.first + i].parameter;
        bits |= ((const variable *)edition_name(current, EAR_KIND_PARAMETER, parameter))->bit;
    }
    return bits;
}

void ear_mix_adopt(ear_engine *engine) {
    const edition *current = engine->catalog.current;
    const bank_tables *tables = &current->tables;
    mix *self = &engine->mix;
    self->reads = 0;
    for (uint32_t i = 0; i < self->bus_count; i++) {
        bus *each = self->buses[i];
        const bank_bus *definition = each->name.definition;
        each->parent = definition ? edition_name(current, EAR_KIND_BUS, definition->parent) : self->buses[0];
        each->depth = each->parent ? each->parent->depth + 1 : 0;
        each->is_sidechain = false;
        each->told.target.gain = -1; // No real target equals this, so the new graph is told.
        if (!definition) {
            // The game can no longer reach it to undo these.
            each->solo = each->paused = false;
            continue;
        }
        take_edits(each, definition);
        self->reads |= bits_read(current, definition->curves);
        for (uint32_t send = 0; send < definition->sends.count; send++)
            self->reads |= bits_read(current, tables->sends[definition->sends.first + send].curves);
    }
    for (uint32_t i = 0; i < tables->effects_count; i++)
        if (tables->effects[i].sidechain != BANK_NONE)
            self->buses[tables->effects[i].sidechain]->is_sidechain = true;
    ear_properties_adopt(engine);
    ear_states_adopt(engine);
    self->stale = true;
    ear_mix_refresh(engine);
}
