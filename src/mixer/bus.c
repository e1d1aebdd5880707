// The buses on the audio thread. Only those that are awake are visited, in the graph's order.
#include "mixer/state.h"

static void wake(graph *wiring, uint32_t rank) {
    wiring->awake[rank / 64] |= UINT64_C(1) << rank % 64;
}

void ear_bus_open(mixer *self, bus_state *bus, uint32_t frame_count) {
    size_t rounded = (frame_count + ROW_GRAIN - 1) / ROW_GRAIN * ROW_GRAIN;
    for (size_t channel = 0; channel < self->config.channel_count; channel++)
        memset(bus->samples + channel * BLOCK_FRAMES, 0, rounded * sizeof(float));
    bus->filled = self->buses.block_number;
    bus->continues = false;
    wake(self->buses.graph, bus->rank);
}

static bool is_sounding(const mixer *self, const bus_state *bus) {
    return bus->filled == self->buses.block_number && bus->continues;
}

/// Carries the gains of the sends that remain into the new graph. Returns whether the bus's sound may jump.
static bool carry_bus(const graph *before, graph *after, uint32_t bus) {
    const graph_bus *old = &before->buses[bus].plan, *new = &after->buses[bus].plan;
    uint32_t kept_sends = 0;
    for (uint32_t send = 0; send < new->send_count; send++) {
        send_node *node = &after->sends[new->first_send + send];
        if (kept_sends < old->send_count && before->sends[old->first_send + kept_sends].to == node->to)
            node->gain = before->sends[old->first_send + kept_sends++].gain;
    }
    bool differs =
        (bus && old->parent != new->parent) || kept_sends != old->send_count || old->effect_count != new->effect_count;
    for (uint32_t index = 0; !differs && index < new->effect_count; index++)
        differs = before->effects[old->first_effect + index].shared != after->effects[new->first_effect + index].shared;
    return differs;
}

static void swap_graph(mixer *self, graph *after) {
    const graph *before = self->buses.graph;
    for (uint32_t rank = 0; rank < after->bus_count; rank++) {
        after->states[after->order[rank]]->rank = rank;
        wake(after, rank);
    }
    for (uint32_t bus = 0; bus < before->bus_count; bus++)
        self->buses.rewired |= carry_bus(before, after, bus) && is_sounding(self, after->states[bus]);
    if (before->limiter != after->limiter && is_sounding(self, after->states[0])) {
        self->buses.rewired = true;
        self->buses.into_limiter = (ramp){0};
        ramp_to(&self->buses.into_limiter, 1, self->now, after->limiter ? self->shortest_fade : 0);
    }
    self->buses.graph = after;
}

static void turn_knob(mixer *self, const knob_change *record, uint64_t now) {
    graph *wiring = self->buses.graph;
    uint32_t id = record->header.id, of_effects = id - first_effect_knob(wiring);
    bool is_effect = id >= first_effect_knob(wiring), is_send = !is_effect && id >= first_send_knob(wiring);
    const effect_node *node = is_effect ? &wiring->effects[of_effects / MAX_EFFECT_PROPERTIES] : NULL;
    send_node *send = is_send ? &wiring->sends[id - first_send_knob(wiring)] : NULL;
    bus_state *bus = wiring->states[node ? node->bus : send ? send->from : id / KNOBS_PER_BUS];
    uint32_t frames = is_sounding(self, bus) ? record->glide_frames : 0;
    bus->glides_end = later(bus->glides_end, now + frames);
    if (node)
        ear_effect_glide(node->shared->state, of_effects % MAX_EFFECT_PROPERTIES, record->value, frames);
    else if (send || id % KNOBS_PER_BUS == KNOB_GAIN)
        ramp_follow(send ? &send->gain : &bus->gain, record->value, now, frames);
    else
        ear_effect_glide(bus->filters[id % KNOBS_PER_BUS == KNOB_LOW_PASS ? LOW_PASS : HIGH_PASS], PASS_CUTOFF_HZ,
                         record->value, frames);
}

void ear_buses_adopt(mixer *self, const batch *next, uint64_t now) {
    if (next->graph != self->buses.graph)
        swap_graph(self, next->graph);
    const record_list *list = &next->graph->changes.batches[next->side];
    for (uint32_t index = 0; index < list->count; index++)
        turn_knob(self, (const knob_change *)list->records + index, now);
}

static void add_bus(mixer *self, const bus_state *from, uint32_t to, slide gain, uint32_t frame_count) {
    float *target = bus_input(self, to, frame_count, from->continues);
    for (size_t row = 0; row < (size_t)self->config.channel_count * BLOCK_FRAMES; row += BLOCK_FRAMES)
        self->kernels.add[SAMPLES_FLOAT](from->samples + row, target + row, &gain, frame_count);
}

static void measure(mixer *self, bus_state *bus, block span) {
    meter_view *view = &bus->meter;
    uint64_t age = span.start - view->recent_start, window = meter_window(self);
    if (age >= window) {
        bool stale = age >= 2 * window;
        for (size_t channel = 0; channel < MAX_CHANNELS; channel++) {
            bus->squares[1][channel] = stale ? 0 : bus->squares[0][channel];
            bus->squares[0][channel] = 0;
        }
        *view = (meter_view){span.start, stale ? span.start : view->recent_start,
                             .both_peak = stale ? 0 : view->recent_peak};
    }
    for (size_t channel = 0; channel < self->config.channel_count; channel++) {
        row_level level = self->kernels.measure(bus->samples + channel * BLOCK_FRAMES, span.frame_count);
        float squares = bus->squares[0][channel] += level.sum_of_squares;
        view->recent_peak = max_float(level.peak, view->recent_peak);
        view->recent_squares = max_float(squares, view->recent_squares);
        view->both_squares = max_float(squares + bus->squares[1][channel], view->both_squares);
    }
    view->both_peak = max_float(view->recent_peak, view->both_peak);
    report_write(&bus->report, view);
}

/// The bus's effects, and then its two filters.
static effect *effect_of(const graph *wiring, uint32_t bus, uint32_t index) {
    const graph_bus *plan = &wiring->buses[bus].plan;
    return index < plan->effect_count ? wiring->effects[plan->first_effect + index].shared->state
                                      : wiring->states[bus]->filters[index - plan->effect_count];
}

static const float *sidechain_of(const mixer *self, const graph_effect *plan) {
    if (!plan->has_sidechain)
        return NULL;
    const bus_state *heard = self->buses.graph->states[plan->sidechain];
    return heard->filled == self->buses.block_number ? heard->samples : self->buses.silence;
}

/// Returns whether any of them has a tail.
static bool run_effects(mixer *self, uint32_t index, float *samples, uint32_t frame_count) {
    const graph *wiring = self->buses.graph;
    const graph_bus *plan = &wiring->buses[index].plan;
    bool has_tail = false;
    for (uint32_t step = 0; step < plan->effect_count + FILTER_KINDS; step++) {
        effect *one = effect_of(wiring, index, step);
        const float *sidechain =
            step < plan->effect_count ? sidechain_of(self, &wiring->effects[plan->first_effect + step].plan) : NULL;
        ear_effect_process(one, samples, sidechain, BLOCK_FRAMES, frame_count);
        has_tail = has_tail || wiring->states[index]->continues || !ear_effect_at_rest(one);
    }
    return has_tail;
}

/// Returns whether the bus must run in the next block even if nothing feeds it.
static bool run_bus(mixer *self, uint32_t index, block span) {
    graph *wiring = self->buses.graph;
    const bus_node *node = &wiring->buses[index];
    bus_state *bus = wiring->states[index];
    bus->continues = run_effects(self, index, bus_input(self, index, span.frame_count, false), span.frame_count);
    for (uint32_t send = node->plan.first_send; send < node->plan.first_send + node->plan.send_count; send++) {
        slide gain = ramp_slide(&wiring->sends[send].gain, span.start);
        if (gain.target != 0 || gain.frames_left > 0)
            add_bus(self, bus, wiring->sends[send].to, gain, span.frame_count);
    }
    for (size_t channel = 0; channel < self->config.channel_count; channel++)
        if (bus->gain.target != 1 || bus->gain.end > span.start)
            ramp_apply(&bus->gain, &self->kernels, bus->samples + channel * BLOCK_FRAMES, span.start, span.frame_count);
    measure(self, bus, span);
    if (index)
        add_bus(self, bus, node->plan.parent, (slide){.target = 1}, span.frame_count);
    for (uint32_t next = node->first_listener; next; next = wiring->effects[next - 1].next_listener)
        bus_input(self, wiring->effects[next - 1].bus, span.frame_count, false);
    if (bus->continues || bus->glides_end > span.start + span.frame_count)
        return true;
    for (uint32_t step = 0; step < node->plan.effect_count + FILTER_KINDS; step++)
        ear_effect_settle(effect_of(wiring, index, step));
    return false;
}

/// After a graph has changed under a sounding bus, an offset that dies away hides the jump in the output.
static void bridge_jump(mixer *self, size_t channel, float *row, block span) {
    ramp *bridge = &self->buses.bridges[channel];
    float *last = self->buses.last_output[channel];
    if (self->buses.rewired) {
        *bridge = (ramp){.target = 2 * last[1] - last[0] - row[0]};
        ramp_to(bridge, 0, span.start, self->shortest_fade);
    }
    for (uint32_t frame = 0; frame < span.frame_count && span.start + frame < bridge->end; frame++) {
        row[frame] += ramp_at(bridge, span.start + frame);
        if (self->buses.graph->limiter)
            row[frame] = clamp_float(row[frame], -1, 1);
    }
    last[0] = span.frame_count > 1 ? row[span.frame_count - 2] : last[1];
    last[1] = row[span.frame_count - 1];
}

static void write_output(mixer *self, block span, float *frames) {
    bus_mixer *own = &self->buses;
    bus_state *master = own->graph->states[0];
    float *rows = master->samples;
    if (master->filled != own->block_number)
        memset(rows, 0, sizeof(float) * BLOCK_FRAMES * self->config.channel_count);
    for (size_t channel = 0; own->into_limiter.end > span.start && channel < self->config.channel_count; channel++)
        ramp_apply(&own->into_limiter, &self->kernels, rows + channel * BLOCK_FRAMES, span.start, span.frame_count);
    if (own->graph->limiter && (master->filled == own->block_number || !ear_limiter_at_rest(own->limiter)))
        ear_limiter_process(own->limiter, rows, BLOCK_FRAMES, span.frame_count);
    for (size_t channel = 0; channel < self->config.channel_count; channel++)
        bridge_jump(self, channel, rows + channel * BLOCK_FRAMES, span);
    own->rewired = false;
    self->kernels.interleave(rows, BLOCK_FRAMES, self->config.channel_count, frames, span.frame_count);
    if (!own->graph->limiter && !ear_limiter_at_rest(own->limiter)) {
        // A limiter that was switched off must hold nothing stale when it returns.
        memset(rows, 0, sizeof(float) * BLOCK_FRAMES * self->config.channel_count);
        ear_limiter_process(own->limiter, rows, BLOCK_FRAMES, span.frame_count);
    }
}

void ear_buses_render(mixer *self, block span, float *frames) {
    graph *wiring = self->buses.graph;
    for (uint32_t word = 0; word <= wiring->bus_count / 64; word++) {
        // Running a bus wakes only later ones.
        for (uint64_t ahead = UINT64_MAX; wiring->awake[word] & ahead;) {
            int bit = __builtin_ctzll(wiring->awake[word] & ahead);
            ahead = UINT64_MAX << bit << 1;
            if (!run_bus(self, wiring->order[word * 64 + bit], span))
                wiring->awake[word] &= ~(UINT64_C(1) << bit);
        }
    }
    write_output(self, span, frames);
}
