// Players' lives and settings. render.c makes their sound.
#include "mixer/state.h"

static uint32_t list_add(player_list *list, player *one) {
    list->items[++list->count] = one;
    return list->count;
}

/// Returns the player that has taken the place.
static player *list_remove(player_list *list, uint32_t place) {
    return list->items[place] = list->items[list->count--];
}

static void leave_stream(mixer *self, player *one) {
    if (!one->stream_place)
        return;
    ear_stream_leave(self->streams, &one->cursor);
    list_remove(&self->players.streaming, one->stream_place)->stream_place = one->stream_place;
    one->stream_place = 0;
}

void ear_player_destroy(mixer *self, player *one) {
    player_pool *pool = &self->players;
    leave_stream(self, one);
    if (one->place)
        list_remove(&pool->sounding, one->place)->place = one->place;
    if (one->voice)
        self->timeline.voices[one->voice].player = NULL;
    else
        pool->orphan_count--;
    id_give_back(&pool->ids, (uint32_t)(one - pool->players));
}

void ear_player_let_clip_go(mixer *self, player *one) {
    leave_stream(self, one);
    one->clip = NULL;
}

/// There is a player for every voice, so the pool runs out only while some ring on alone. Then one of those is cut.
static player *take_player(mixer *self) {
    player_pool *pool = &self->players;
    uint32_t id = id_take(&pool->ids, self->config.capacity);
    for (uint32_t place = 1; !id; place++) {
        if (!pool->sounding.items[place]->voice) {
            ear_player_destroy(self, pool->sounding.items[place]);
            id = id_take(&pool->ids, self->config.capacity);
        }
    }
    return &pool->players[id];
}

player *ear_player_create(mixer *self, voice_id id, const voice_start *start) {
    player *one = take_player(self);
    const clip *source = start->clip;
    one->clip = source;
    one->calm = 0;
    one->bus = start->bus;
    one->keeps_channels = start->keeps_channels && source->channel_count > 2;
    one->row_count = (uint8_t)(one->keeps_channels ? earlier(source->channel_count, self->config.channel_count)
                                                   : earlier(source->channel_count, 2));
    one->needs_rows = source->source || one->row_count != source->channel_count;
    one->send_count = (uint8_t)start->send_count;
    memcpy(one->send_buses, start->send_buses, sizeof one->send_buses);
    one->filters_on = 0;
    one->voice = id;
    one->place = one->stream_place = 0;
    one->presence = (ramp){0};
    one->entry = one->flow = (ramp){.target = 1};
    one->source_end = one->seek_at = NEVER;
    if (source->source) {
        one->cursor = (stream_cursor){.clip = source, .loop_start = start->loop_start, .loop_end = start->loop_end};
        one->stream_place = list_add(&self->players.streaming, one);
        one->stream_heard = false;
    }
    return one;
}

static void aim_gains(const mixer *self, player *one, const voice_target *target, uint64_t now, uint32_t glide_frames) {
    uint32_t outputs = one->keeps_channels ? 1 : self->config.channel_count;
    uint32_t rows = one->keeps_channels ? 1 : one->row_count;
    bool changed = !glide_frames;
    for (uint32_t output = 0; output < outputs; output++)
        for (uint32_t row = 0; row < rows; row++)
            changed |= one->gains[output][row].target != target->gains[output][row];
    if (!changed)
        return;
    float left = (float)frames_until(one->gains_end, now), share = glide_frames ? 1 / (float)glide_frames : 0;
    for (uint32_t row = 0; row < rows; row++) {
        unsigned routes = 0;
        for (uint32_t output = 0; output < outputs; output++) {
            gain_ramp *gain = &one->gains[output][row];
            float to = target->gains[output][row], from = glide_frames ? gain->target - gain->slope * left : to;
            *gain = (gain_ramp){to, (to - from) * share};
            routes |= (unsigned)(to != 0 || from != 0) << output;
        }
        one->routes[row] = (uint8_t)routes;
    }
    one->gains_end = now + glide_frames;
}

/// log2(tan(pi * hz / rate)), kept a little short of half the rate.
static float warped_octave(const mixer *self, float hz) {
    float quarter_turns = clamp_float(2 * hz / (float)self->config.sample_rate, 1e-5f, 0.98f);
    return (float)log2_exact(quarter_sine(quarter_turns) / quarter_sine(1 - quarter_turns));
}

/// A filter comes in and goes out by a crossfade while its cutoff glides, since even an open one shifts the phase.
static void aim_filter(const mixer *self, player *one, int kind, float hz, uint64_t now, uint32_t glide_frames) {
    voice_filter *filter = &one->filters[kind];
    float open_hz = kind == LOW_PASS ? LOW_PASS_OPEN_HZ : HIGH_PASS_OPEN_HZ;
    bool closed = kind == LOW_PASS ? hz < open_hz : hz > open_hz;
    if (!player_keeps_filter(one, kind, now)) {
        if (!closed)
            return;
        one->filters_on |= 1 << kind;
        filter->fresh = glide_frames && one->place;
        filter->wet = (ramp){0};
        filter->cutoff = (ramp){.target = glide_frames ? warped_octave(self, open_hz) : 0};
        memset(filter->states, 0, sizeof filter->states);
    } else if (hz == filter->hz && glide_frames) {
        return;
    }
    filter->hz = hz;
    ramp_follow(&filter->wet, closed, now, glide_frames);
    ramp_follow(&filter->cutoff, warped_octave(self, closed ? hz : open_hz), now, glide_frames);
}

void ear_player_aim(mixer *self, player *one, const voice_target *target, uint64_t now, uint32_t glide_frames) {
    aim_gains(self, one, target, now, glide_frames);
    aim_filter(self, one, LOW_PASS, target->low_pass_hz, now, glide_frames);
    aim_filter(self, one, HIGH_PASS, target->high_pass_hz, now, glide_frames);
    for (uint32_t send = 0; send < one->send_count; send++)
        ramp_follow(&one->sends[send], target->send_gains[send], now, glide_frames);
}

void ear_player_settle(player *one) {
    one->gains_end = one->presence.end = one->calm = 0;
    for (int kind = 0; kind < FILTER_KINDS; kind++)
        if (one->filters_on & 1 << kind)
            one->filters[kind].cutoff.end = one->filters[kind].wet.end = 0;
    for (uint32_t send = 0; send < one->send_count; send++)
        one->sends[send].end = 0;
}

void ear_player_start(mixer *self, player *one, const track *from) {
    player_move_head(one, from);
    one->calm = one->stop.target == 0 ? NEVER : later(later(one->calm, one->entry.end), from->frame);
    one->place = list_add(&self->players.sounding, one);
    self->players.mixed_count++;
}

void ear_player_end(mixer *self, player *one, uint64_t frame) {
    if (!one->place) {
        ear_player_destroy(self, one);
        return;
    }
    one->source_end = frame;
    one->calm = NEVER;
    one->voice = 0;
    self->players.orphan_count++;
}

void ear_players_drop_faders(mixer *self, uint64_t now) {
    const player_list *sounding = &self->players.sounding;
    for (uint32_t place = 1; self->players.orphan_count && place <= sounding->count; place++) {
        player *one = sounding->items[place];
        for (; !one->voice && one->fader; one->fader = self->timeline.faders[one->fader].state.parent) {
            const fader *shared = &self->timeline.faders[one->fader];
            float gain = shape_gain(shared->state.shape, travel_at(&shared->position, now));
            one->presence.target *= gain;
            one->presence.slope *= gain;
        }
    }
}

static uint32_t frame_in_clip(const player *one, const track *where) {
    return (uint32_t)earlier(where->position > 0 ? (uint64_t)where->position >> 32 : 0, one->clip->frame_count - 1);
}

bool ear_player_follow_stream(mixer *self, player *one) {
    const track *where = one->place ? &one->head : &self->timeline.voices[one->voice].track;
    int32_t seek_frame = one->seek_at == NEVER ? STREAM_NO_SEEK : (int32_t)frame_in_clip(one, &one->after_seek);
    uint32_t needed = (uint32_t)((track_largest_step(where) * (BLOCK_FRAMES + self->shortest_fade) >> 32) + 1);
    return ear_stream_follow(self->streams, &one->cursor, frame_in_clip(one, where), seek_frame, needed);
}

void ear_players_follow_streams(mixer *self, block span) {
    const player_list *streaming = &self->players.streaming;
    for (uint32_t place = 1; place <= streaming->count; place++) {
        player *one = streaming->items[place];
        bool ready = ear_player_follow_stream(self, one);
        if (!one->place || !span.frame_count)
            continue;
        ramp_follow(&one->flow, ready, span.start, one->stream_heard ? self->shortest_fade : 0);
        one->stream_heard = true;
    }
}
