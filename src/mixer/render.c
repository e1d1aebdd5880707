// One block of every sounding player: read, filter, fade, and add to the buses.
#include "mixer/state.h"

/// Filter states under this are the end of a tail.
#define QUIET 1e-6f

/// In players.
enum { PREFETCH_AHEAD = 12 };

/// A player's block, in its rows or still in its clip.
typedef struct signal {
    const char *samples;
    size_t stride; ///< From row to row, in bytes.
    sample_format format;
} signal;

static bool is_moving(const travel *position, block span) {
    return position->line.end > span.start && position->line.end - position->length < span.start + span.frame_count;
}

static bool has_moving_fader(const mixer *self, const player *one, block span) {
    for (fader_id id = one->fader; id; id = self->timeline.faders[id].state.parent)
        if (is_moving(&self->timeline.faders[id].position, span))
            return true;
    return false;
}

/// Applies to the rows a fade that is under way, or else returns its steady gain.
static float apply_fade(const mixer *self, const player *one, float (*rows)[ROW_FRAMES], const ramp *fade, block span) {
    if (fade->end <= span.start)
        return fade->target;
    for (uint32_t row = 0; row < one->row_count; row++)
        ramp_apply(fade, &self->kernels, rows[row], span.start, span.frame_count);
    return 1;
}

/// As apply_fade(), for all that the player has.
static float apply_fades(const mixer *self, const player *one, float (*rows)[ROW_FRAMES], block span) {
    float gain = 1;
    if (one->calm > span.start)
        gain = apply_fade(self, one, rows, &one->presence, span) * apply_fade(self, one, rows, &one->stop, span);
    for (fader_id id = one->fader; id; id = self->timeline.faders[id].state.parent) {
        const fader *shared = &self->timeline.faders[id];
        if (!is_moving(&shared->position, span)) {
            gain *= shape_gain(shared->state.shape, travel_at(&shared->position, span.start));
            continue;
        }
        slide line = ramp_slide(&shared->position.line, span.start);
        for (uint32_t row = 0; row < one->row_count; row++)
            self->kernels.fade(rows[row], &line, (float)(int64_t)shared->position.length, shared->state.shape,
                               span.frame_count);
    }
    return gain;
}

static inline slide gain_slide(const gain_ramp *gain, float scale, float frames_left) {
    return (slide){gain->target * scale, gain->slope * scale, frames_left};
}

static inline void pan_row(const mixer *self, const player *one, uint32_t row, const void *samples,
                           sample_format format, float *bus, float scale, block span) {
    float left = (float)frames_until(one->gains_end, span.start);
    if (one->keeps_channels) {
        slide gain = gain_slide(&one->gains[0][0], scale, left);
        self->kernels.add[format](samples, bus + row * BLOCK_FRAMES, &gain, span.frame_count);
        return;
    }
    for (unsigned routes = one->routes[row]; routes; routes &= routes - 1) {
        int first = __builtin_ctz(routes);
        slide gains[2];
        gains[0] = gain_slide(&one->gains[first][row], scale, left);
        routes &= routes - 1;
        if (!routes) {
            self->kernels.add[format](samples, bus + first * BLOCK_FRAMES, gains, span.frame_count);
            break;
        }
        int second = __builtin_ctz(routes);
        gains[1] = gain_slide(&one->gains[second][row], scale, left);
        self->kernels.add_twice[format](samples, bus + first * BLOCK_FRAMES, bus + second * BLOCK_FRAMES, gains,
                                        span.frame_count);
    }
}

static void add_to_sends(mixer *self, const player *one, signal from, float scale, bool continues, block span) {
    for (uint32_t send = 0; send < one->send_count; send++) {
        const ramp *gain = &one->sends[send];
        bool glides = gain->end > span.start;
        if (!glides && gain->target == 0)
            continue;
        float *bus = bus_input(self, one->send_buses[send], span.frame_count, continues);
        for (uint32_t row = 0; row < one->row_count; row++) {
            const char *samples = from.samples + row * from.stride;
            if (!glides) {
                pan_row(self, one, row, samples, from.format, bus, scale * gain->target, span);
                continue;
            }
            self->kernels.convert[from.format](samples, self->players.spare_row, span.frame_count);
            ramp_apply(gain, &self->kernels, self->players.spare_row, span.start, span.frame_count);
            pan_row(self, one, row, self->players.spare_row, SAMPLES_FLOAT, bus, scale, span);
        }
    }
}

static inline void add_to_buses(mixer *self, const player *one, signal from, float scale, bool continues, block span) {
    float *bus = bus_input(self, one->bus, span.frame_count, continues);
    for (uint32_t row = 0; row < one->row_count; row++)
        pan_row(self, one, row, from.samples + row * from.stride, from.format, bus, scale, span);
    if (one->send_count)
        add_to_sends(self, one, from, scale, continues, span);
}

static bool filters_ring(const player *one) {
    for (int kind = 0; kind < FILTER_KINDS; kind++)
        for (uint32_t row = 0; one->filters_on & 1 << kind && row < one->row_count; row++)
            if (fabsf(one->filters[kind].states[row][0]) + fabsf(one->filters[kind].states[row][1]) > QUIET)
                return true;
    return false;
}

static bool goes_on(const player *one, uint64_t end) {
    if ((one->presence.target == 0 && one->presence.end <= end) || (one->stop.target == 0 && one->stop.end <= end))
        return false;
    return one->voice || filters_ring(one);
}

static void finish_rows(mixer *self, player *one, float (*rows)[ROW_FRAMES], block span) {
    bool continues = true;
    if (one->calm > span.start) {
        continues = goes_on(one, span.start + span.frame_count);
        if (!continues)
            self->players.finished[self->players.finished_count++] = one;
        else if (!one->voice)
            ear_player_let_clip_go(self, one);
    }
    float scale = apply_fades(self, one, rows, span);
    add_to_buses(self, one, (signal){(const char *)rows, sizeof *rows, SAMPLES_FLOAT}, scale, continues, span);
}

static void load_lanes(filter_bank *bank, voice_filter *filter, float (*rows)[ROW_FRAMES], uint32_t row_count,
                       uint64_t now) {
    slide cutoff = ramp_slide(&filter->cutoff, now), wet = ramp_slide(&filter->wet, now);
    bank->moving |= cutoff.frames_left > 0 || wet.frames_left > 0;
    for (uint32_t row = 0; row < row_count; row++) {
        uint32_t lane = bank->row_count++;
        // A low-pass that comes in starts as if it had always passed this value.
        if (filter->fresh && !bank->high_pass)
            filter->states[row][1] = rows[row][0];
        bank->rows[lane] = rows[row];
        bank->states[0][lane] = filter->states[row][0];
        bank->states[1][lane] = filter->states[row][1];
        bank->cutoff.target[lane] = cutoff.target;
        bank->cutoff.slope[lane] = cutoff.slope;
        bank->cutoff.frames_left[lane] = cutoff.frames_left;
        bank->wet.target[lane] = wet.target;
        bank->wet.slope[lane] = wet.slope;
        bank->wet.frames_left[lane] = wet.frames_left;
    }
    filter->fresh = false;
}

static void filter_queue(mixer *self, int kind, block span) {
    player_pool *pool = &self->players;
    filter_bank *bank = &pool->bank;
    bank->row_count = 0;
    bank->moving = false;
    bank->high_pass = kind == HIGH_PASS;
    for (uint32_t index = 0, row = 0; index < pool->queue_count; row += pool->queue[index++]->row_count) {
        player *one = pool->queue[index];
        if (player_keeps_filter(one, kind, span.start))
            load_lanes(bank, &one->filters[kind], pool->rows + row, one->row_count, span.start);
    }
    if (!bank->row_count)
        return;
    for (uint32_t lane = bank->row_count; lane < FILTER_ROWS; lane++) {
        bank->rows[lane] = pool->idle_row;
        bank->states[0][lane] = bank->states[1][lane] = bank->cutoff.frames_left[lane] = 0;
    }
    self->kernels.filter(bank, span.frame_count);
    for (uint32_t index = 0, lane = 0; index < pool->queue_count; index++) {
        player *one = pool->queue[index];
        for (uint32_t row = 0; one->filters_on & 1 << kind && row < one->row_count; row++, lane++) {
            one->filters[kind].states[row][0] = bank->states[0][lane];
            one->filters[kind].states[row][1] = bank->states[1][lane];
        }
    }
}

static void flush_queue(mixer *self, block span) {
    player_pool *pool = &self->players;
    filter_queue(self, LOW_PASS, span);
    filter_queue(self, HIGH_PASS, span);
    for (uint32_t index = 0, row = 0; index < pool->queue_count; row += pool->queue[index++]->row_count)
        finish_rows(self, pool->queue[index], pool->rows + row, span);
    pool->queue_count = pool->queued_rows = 0;
}

/// A steady player at unity needs no rows: its clip is added to the bus as it lies.
static bool add_in_place(mixer *self, player *one, block span) {
    const track *head = &one->head;
    int64_t frame = head->position >> 32;
    if (head->step != UNITY_STEP || (uint32_t)head->position || one->needs_rows ||
        later(one->calm, head->glide_end) > span.start ||
        !player_reads_in_place(one, frame, frame + span.frame_count) || has_moving_fader(self, one, span))
        return false;
    const clip *source = one->clip;
    signal from = {clip_samples(source, 0, frame), source->channel_stride * sample_size(source->format),
                   source->format};
    add_to_buses(self, one, from, one->fader ? apply_fades(self, one, NULL, span) : 1, true, span);
    track_advance(&one->head, span.start + span.frame_count);
    return true;
}

static void render_player(mixer *self, player *one, block span) {
    player_pool *pool = &self->players;
    if (!one->filters_on) {
        if (add_in_place(self, one, span))
            return;
        ear_player_read(self, one, pool->own_rows, span);
        finish_rows(self, one, pool->own_rows, span);
        return;
    }
    if (pool->queued_rows + one->row_count > FILTER_ROWS)
        flush_queue(self, span);
    ear_player_read(self, one, pool->rows + pool->queued_rows, span);
    pool->queue[pool->queue_count++] = one;
    pool->queued_rows += one->row_count;
}

/// Asks for the samples that a player is about to read, which are seldom in the cache. Of a long stretch, the start is
/// enough to set the CPU's own prefetcher going.
static inline __attribute__((always_inline)) void prefetch_samples(const player *one, uint32_t frame_count) {
    enum { MOST_BYTES = 2048 };
    if (one->needs_rows || !one->clip)
        return;
    size_t bytes = (size_t)(one->head.step * frame_count >> 32) * sample_size(one->clip->format) + CACHE_LINE;
    bytes = bytes < MOST_BYTES ? bytes : MOST_BYTES;
    for (uint32_t row = 0; row < one->row_count; row++) {
        uintptr_t first = (uintptr_t)clip_samples(one->clip, row, 0) +
                          (uintptr_t)(one->head.position >> 32) * sample_size(one->clip->format);
        for (size_t offset = 0; offset <= bytes; offset += CACHE_LINE)
            __builtin_prefetch((const void *)(first + offset));
    }
}

void ear_players_render(mixer *self, block span) {
    player_pool *pool = &self->players;
    for (uint32_t place = 2; place <= PREFETCH_AHEAD && place <= pool->sounding.count; place++)
        prefetch_samples(pool->sounding.items[place], span.frame_count);
    for (uint32_t place = 1; place <= pool->sounding.count; place++) {
        if (place + 2 * PREFETCH_AHEAD <= pool->sounding.count)
            for (size_t offset = 0; offset < offsetof(player, gains[2]); offset += CACHE_LINE)
                __builtin_prefetch((const char *)pool->sounding.items[place + 2 * PREFETCH_AHEAD] + offset);
        if (place + PREFETCH_AHEAD <= pool->sounding.count)
            prefetch_samples(pool->sounding.items[place + PREFETCH_AHEAD], span.frame_count);
        render_player(self, pool->sounding.items[place], span);
    }
    if (pool->queue_count)
        flush_queue(self, span);
    while (pool->finished_count)
        ear_player_destroy(self, pool->finished[--pool->finished_count]);
}
