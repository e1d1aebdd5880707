// Creating the mixer, and the audio thread's loop.
#include "base/memory.h"
#include "mixer/state.h"

KERNEL_TABLES(mix_kernels, ear_mix_kernels);

static void lay_out(mixer *self, arena *space) {
    size_t count = (size_t)self->config.capacity + 1, news_count = 2;
    while (news_count < 2 * count && news_count < SIZE_MAX / 2)
        news_count *= 2;
    arena_take(space, 1, sizeof *self);

    ARENA_TAKE(space, self->edits.voices, count);
    ARENA_TAKE(space, self->edits.gates, count);
    ARENA_TAKE(space, self->edits.faders, count);
    ARENA_TAKE(space, self->edits.voice_ids.released, count);
    ARENA_TAKE(space, self->edits.gate_ids.released, count);
    ARENA_TAKE(space, self->edits.resting_gate_ids.released, count);
    ARENA_TAKE(space, self->edits.fader_ids.released, count);
    ARENA_TAKE(space, self->edits.unheard, news_count);

    ledger_lay_out(&self->link.voices, space, count, sizeof(voice_change));
    ledger_lay_out(&self->link.gates, space, count, sizeof(gate_change));
    ledger_lay_out(&self->link.faders, space, count, sizeof(fader_change));
    ARENA_TAKE(space, self->link.voice_reports, count);
    ARENA_TAKE(space, self->link.gate_reports, count);
    ARENA_TAKE(space, self->link.fader_reports, count);
    ARENA_TAKE(space, self->link.news, news_count);
    self->link.news_mask = news_count - 1;

    ARENA_TAKE(space, self->timeline.voices, count);
    ARENA_TAKE(space, self->timeline.gates, count);
    ARENA_TAKE(space, self->timeline.faders, count);
    ARENA_TAKE(space, self->timeline.waiters, 3 * count);
    ARENA_TAKE(space, self->timeline.timers.heap, 2 * count);
    ARENA_TAKE(space, self->timeline.timers.places, 2 * count);

    ARENA_TAKE(space, self->players.players, count);
    ARENA_TAKE(space, self->players.ids.released, count);
    ARENA_TAKE(space, self->players.sounding.items, count);
    ARENA_TAKE(space, self->players.streaming.items, count);
    ARENA_TAKE(space, self->players.finished, count);
}

static mixer *allocate_mixer(const mixer_config *config) {
    mixer *sizing = ear_allocate(&config->allocator, 1, sizeof *sizing);
    if (!sizing)
        return NULL;
    arena space = {0};
    sizing->config = *config;
    lay_out(sizing, &space);
    ear_release(&config->allocator, sizing);
    mixer *self = ear_allocate(&config->allocator, 1, space.size);
    if (self) {
        self->config = *config;
        lay_out(self, &(arena){(char *)self, 0});
    }
    return self;
}

ear_result ear_mixer_create(const mixer_config *config, mixer **created) {
    *created = NULL;
    ear_simd simd;
    if (!ear_simd_choose(config->simd, &simd))
        return EAR_UNSUPPORTED;
    mixer *self = config->capacity < NEWS_ENDED / 2 ? allocate_mixer(config) : NULL;
    if (!self)
        return EAR_OUT_OF_MEMORY;
    self->config.simd = simd;
    self->shortest_fade = (uint32_t)whole_frames((double)SHORTEST_FADE_SECONDS * config->sample_rate);
    self->kernels = *ear_mix_kernels[simd];
    self->edits.next_commit = 1;
    self->link.batches[1].side = 1;
    self->buses.block_number = 1;

    effect_config effects = mixer_effect_config(self);
    self->resampler = ear_resampler_create(&config->allocator, simd);
    self->buses.limiter = ear_limiter_create(&effects);
    self->streams = ear_streams_create(
        &(stream_config){config->allocator, config->logger, config->sample_rate, config->max_streams, config->offline});
    const mixer_graph only_master = {.buses = &(graph_bus){0}, .order = &(uint32_t){0}, .bus_count = 1};
    if (!self->resampler || !self->buses.limiter || !self->streams || ear_mixer_set_graph(self, &only_master)) {
        ear_mixer_destroy(self);
        return EAR_OUT_OF_MEMORY;
    }
    self->buses.graph = self->newest_graph;
    self->buses.graph->first_commit = 0;
    *created = self;
    return EAR_OK;
}

void ear_mixer_destroy(mixer *self) {
    if (!self)
        return;
    ear_streams_destroy(self->streams);
    ear_graphs_destroy(self);
    ear_limiter_destroy(self->buses.limiter);
    ear_release(&self->config.allocator, self->resampler);
    ear_release(&self->config.allocator, self);
}

static void adopt(mixer *self) {
    handover *link = &self->link;
    if (!atomic_load_explicit(&link->pending, memory_order_relaxed))
        return;
    publish(&link->taking_frame, self->now);
    const batch *next = atomic_exchange_explicit(&link->pending, NULL, memory_order_acq_rel);
    if (!next)
        return;
    ear_buses_adopt(self, next, self->now);
    ear_gates_adopt(self, &link->gates.batches[next->side], self->now);
    ear_faders_adopt(self, &link->faders.batches[next->side], self->now);
    const record_list *voices = &link->voices.batches[next->side];
    for (uint32_t index = 0; index < voices->count; index++)
        ear_voice_adopt(self, (const voice_change *)voices->records + index, self->now);
    self->view.adopted_commit = next->last_commit;
    self->view.latency_frames = next->graph->limiter ? ear_limiter_latency(self->buses.limiter) : 0;
}

static void run_timers(mixer *self) {
    timers *all = &self->timeline.timers;
    while (all->count && all->heap[1].due <= voice_due(self->block_end)) {
        timer next = ear_timers_pop(all);
        if (next.id <= self->config.capacity)
            ear_voice_wake(self, next.id, next.due / 2);
        else
            ear_gate_wake(self, next.id - self->config.capacity, next.due / 2);
    }
}

void ear_mixer_mix(mixer *self, float *samples, uint32_t frame_count) {
    uint64_t float_mode = ear_float_mode_enter();
    adopt(self);
    self->players.mixed_count = self->players.sounding.count - self->players.orphan_count;
    for (uint32_t left = frame_count; left;) {
        block span = {self->now, left < BLOCK_FRAMES ? left : BLOCK_FRAMES};
        self->buses.block_number++;
        self->block_end = span.start + span.frame_count;
        run_timers(self);
        ear_players_follow_streams(self, span);
        ear_players_render(self, span);
        ear_buses_render(self, span, samples);
        self->now += span.frame_count;
        samples += (size_t)span.frame_count * self->config.channel_count;
        left -= span.frame_count;
    }
    if (frame_count)
        self->view.mixed_voices = self->players.mixed_count;
    publish(&self->link.clock, self->now);
    report_write(&self->link.view, &self->view);
    publish(&self->link.adopted_commit, self->view.adopted_commit);
    publish(&self->link.news_given, self->timeline.news_given);
    ear_float_mode_leave(float_mode);
}

void ear_mixer_fill_streams(mixer *self) {
    uint64_t float_mode = ear_float_mode_enter();
    adopt(self);
    ear_players_follow_streams(self, (block){self->now, 0});
    ear_float_mode_leave(float_mode);
    ear_streams_fill(self->streams);
}

uint64_t ear_mixer_clock(const mixer *self) {
    return acquire(&self->link.clock);
}

mixer_status ear_mixer_status(const mixer *self) {
    mix_view view;
    report_read(&self->link.view, &view);
    return (mixer_status){
        .adopted_commit = view.adopted_commit,
        .stream_underruns = ear_streams_underruns(self->streams),
        .mixed_voices = view.mixed_voices,
        .streams = ear_streams_in_use(self->streams),
        .latency_frames = view.latency_frames,
        .simd = self->config.simd,
    };
}
