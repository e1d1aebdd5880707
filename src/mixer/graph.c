// Control's side of the buses: building and freeing graphs, their knobs, and reading meters.
#include "base/memory.h"
#include "mixer/state.h"

static size_t knob_count(const graph *self) {
    return (size_t)self->bus_count * KNOBS_PER_BUS + self->send_count +
           (size_t)self->effect_count * MAX_EFFECT_PROPERTIES;
}

static void lay_out(graph *self, const mixer_graph *plan, arena *space) {
    self->bus_count = plan->bus_count;
    self->effect_count = plan->effect_count;
    self->send_count = plan->send_count;
    arena_take(space, 1, sizeof *self);
    ARENA_TAKE(space, self->states, plan->bus_count);
    ARENA_TAKE(space, self->buses, plan->bus_count);
    ARENA_TAKE(space, self->effects, plan->effect_count);
    ARENA_TAKE(space, self->sends, plan->send_count);
    ARENA_TAKE(space, self->order, plan->bus_count);
    ARENA_TAKE(space, self->awake, plan->bus_count / 64 + 1);
    ARENA_TAKE(space, self->knobs, knob_count(self));
    ledger_lay_out(&self->changes, space, knob_count(self), sizeof(knob_change));
}

static void destroy_bus(mixer *self, bus_state *bus) {
    for (int kind = 0; bus && kind < FILTER_KINDS; kind++)
        ear_effect_destroy(bus->filters[kind]);
    ear_release(&self->config.allocator, bus);
}

static bus_state *create_bus(mixer *self) {
    effect_config config = mixer_effect_config(self);
    bus_state *bus =
        ear_allocate(&config.allocator, 1, sizeof *bus + sizeof(float) * BLOCK_FRAMES * config.channel_count);
    if (!bus)
        return NULL;
    bus->gain.target = 1;
    bus->filters[LOW_PASS] = ear_effect_create(&config, EFFECT_LOW_PASS, NULL);
    bus->filters[HIGH_PASS] = ear_effect_create(&config, EFFECT_HIGH_PASS, NULL);
    if (bus->filters[LOW_PASS] && bus->filters[HIGH_PASS])
        return bus;
    destroy_bus(self, bus);
    return NULL;
}

/// Frees the graph, and the buses from `first_own_bus` on, which no other graph has.
static void destroy_graph(mixer *self, graph *one, uint32_t first_own_bus) {
    for (uint32_t bus = first_own_bus; bus < one->bus_count; bus++)
        destroy_bus(self, one->states[bus]);
    for (uint32_t index = 0; index < one->effect_count; index++) {
        shared_effect *shared = one->effects[index].shared;
        if (shared && --shared->graph_count == 0) {
            ear_effect_destroy(shared->state);
            ear_release(&self->config.allocator, shared);
        }
    }
    ear_release(&self->config.allocator, one);
}

/// Frees the older graphs that the mixer has left, and those from the commit `unseen` on, which it never saw.
static void free_old_graphs(mixer *self, uint64_t unseen) {
    uint64_t adopted = acquire(&self->link.adopted_commit);
    for (graph **link = &self->newest_graph->older; *link;) {
        graph *one = *link;
        if (one->retired_by <= adopted || one->first_commit >= unseen) {
            *link = one->older;
            destroy_graph(self, one, one->bus_count);
        } else {
            link = &one->older;
        }
    }
}

void ear_graphs_destroy(mixer *self) {
    if (!self->newest_graph)
        return;
    free_old_graphs(self, 0);
    destroy_graph(self, self->newest_graph, 0);
}

/// The search starts after the last match, since most effects keep their order.
static shared_effect *carried_effect(const graph *before, const graph_effect *plan, uint32_t *cursor) {
    for (uint32_t tried = 0; before && tried < before->effect_count; tried++) {
        const effect_node *node = &before->effects[(*cursor)++ % before->effect_count];
        if (node->plan.key == plan->key && node->plan.type == plan->type && !node->shared->carried) {
            node->shared->carried = true;
            return node->shared;
        }
    }
    return NULL;
}

static void set_knob(graph *one, uint32_t id, float value) {
    knob *latest = &one->knobs[id];
    if (!latest->listed)
        one->changes.dirty[one->changes.dirty_count++] = id;
    *latest = (knob){value, true};
}

static bool add_effects(mixer *self, graph *one, const mixer_graph *plan) {
    effect_config config = mixer_effect_config(self);
    const graph *before = self->newest_graph;
    for (uint32_t index = 0; before && index < before->effect_count; index++)
        before->effects[index].shared->carried = false;
    for (uint32_t index = 0, cursor = 0; index < plan->effect_count; index++) {
        effect_node *node = &one->effects[index];
        node->plan = plan->effects[index];
        node->shared = carried_effect(before, &node->plan, &cursor);
        if (!node->shared)
            node->shared = ear_allocate(&config.allocator, 1, sizeof *node->shared);
        if (!node->shared)
            return false;
        if (node->shared->graph_count++ == 0)
            node->shared->state = ear_effect_create(&config, node->plan.type, node->plan.properties);
        if (!node->shared->state)
            return false;
        const float *properties = node->plan.properties;
        for (uint32_t property = 0; properties && property < ear_effect_types[node->plan.type].property_count;
             property++)
            set_knob(one, first_effect_knob(one) + index * MAX_EFFECT_PROPERTIES + property, properties[property]);
        node->plan.properties = NULL;
        if (node->plan.has_sidechain) {
            node->next_listener = one->buses[node->plan.sidechain].first_listener;
            one->buses[node->plan.sidechain].first_listener = index + 1;
        }
    }
    return true;
}

static bool add_buses(mixer *self, graph *one, const mixer_graph *plan, uint32_t kept_count) {
    for (uint32_t bus = 0; bus < plan->bus_count; bus++) {
        const graph_bus *own = &plan->buses[bus];
        one->buses[bus].plan = *own;
        one->order[bus] = plan->order[bus];
        one->states[bus] = bus < kept_count ? self->newest_graph->states[bus] : create_bus(self);
        if (!one->states[bus])
            return false;
        for (uint32_t index = own->first_effect; index < own->first_effect + own->effect_count; index++)
            one->effects[index].bus = bus;
        for (uint32_t send = own->first_send; send < own->first_send + own->send_count; send++)
            one->sends[send] = (send_node){.from = bus, .to = plan->send_targets[send]};
    }
    return true;
}

ear_result ear_mixer_set_graph(mixer *self, const mixer_graph *plan) {
    arena space = {0};
    lay_out(&(graph){0}, plan, &space);
    graph *one = ear_allocate(&self->config.allocator, 1, space.size), *before = self->newest_graph;
    if (!one)
        return EAR_OUT_OF_MEMORY;
    lay_out(one, plan, &(arena){(char *)one, 0});
    uint32_t kept_count = before ? before->bus_count : 0;
    if (!add_buses(self, one, plan, kept_count) || !add_effects(self, one, plan)) {
        destroy_graph(self, one, kept_count);
        return EAR_OUT_OF_MEMORY;
    }
    one->limiter = plan->limiter;
    one->first_commit = self->edits.next_commit;
    one->older = before;
    if (before)
        before->retired_by = one->first_commit;
    self->newest_graph = one;
    free_old_graphs(self, one->first_commit);
    return EAR_OK;
}

void ear_mixer_set_bus(mixer *self, uint32_t bus, const bus_target *target) {
    set_knob(self->newest_graph, bus * KNOBS_PER_BUS + KNOB_GAIN, target->gain);
    set_knob(self->newest_graph, bus * KNOBS_PER_BUS + KNOB_LOW_PASS, target->low_pass_hz);
    set_knob(self->newest_graph, bus * KNOBS_PER_BUS + KNOB_HIGH_PASS, target->high_pass_hz);
}

void ear_mixer_set_send(mixer *self, uint32_t send, float gain) {
    set_knob(self->newest_graph, first_send_knob(self->newest_graph) + send, gain);
}

void ear_mixer_set_effect(mixer *self, uint32_t index, uint32_t property, float value) {
    set_knob(self->newest_graph, first_effect_knob(self->newest_graph) + index * MAX_EFFECT_PROPERTIES + property,
             value);
}

void ear_graph_commit(mixer *self, batch *next, bool taken_back, uint32_t glide_frames) {
    graph *one = self->newest_graph;
    if (!taken_back)
        one->changes.batches[next->side].count = 0;
    for (uint32_t index = 0; index < one->changes.dirty_count; index++) {
        uint32_t id = one->changes.dirty[index];
        knob_change *record = ledger_record(&one->changes, next->side, id, sizeof *record);
        record->value = one->knobs[id].value;
        record->glide_frames = glide_frames;
        one->knobs[id].listed = false;
    }
    one->changes.dirty_count = 0;
    next->graph = one;
    if (one->older)
        free_old_graphs(self, next->first_commit);
}

bus_meter ear_mixer_meter(const mixer *self, uint32_t bus) {
    meter_view view;
    report_read(&self->newest_graph->states[bus]->report, &view);
    uint64_t now = ear_mixer_clock(self), window = meter_window(self);
    // An idle bus writes no report, so its windows age here.
    uint64_t age = (uint64_t)frames_until(now, view.recent_start);
    if (age < window + BLOCK_FRAMES) {
        float frames = (float)later((uint64_t)frames_until(now, view.both_start), window);
        return (bus_meter){view.both_peak, sqrtf(view.both_squares / frames)};
    }
    return age < 2 * window ? (bus_meter){view.recent_peak, sqrtf(view.recent_squares / (float)age)} : (bus_meter){0};
}
