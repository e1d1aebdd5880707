// Reads a player's clip: round its loop, through the resampler and down to two channels.
#include "mixer/state.h"

#define HALF_POWER 0.70710678f

/// Each channel's share of the left and the right, by channel count less 3. The LFE is left out.
static const float down_mixes[MAX_CHANNELS - 2][MAX_CHANNELS][2] = {
    {{1, 0}, {0, 1}, {HALF_POWER, HALF_POWER}},
    {{1, 0}, {0, 1}, {HALF_POWER, 0}, {0, HALF_POWER}},
    {{1, 0}, {0, 1}, {HALF_POWER, HALF_POWER}, {HALF_POWER, 0}, {0, HALF_POWER}},
    {{1, 0}, {0, 1}, {HALF_POWER, HALF_POWER}, {0, 0}, {HALF_POWER, 0}, {0, HALF_POWER}},
    {{1, 0}, {0, 1}, {HALF_POWER, HALF_POWER}, {0, 0}, {0.5f, 0.5f}, {HALF_POWER, 0}, {0, HALF_POWER}},
    {{1, 0},
     {0, 1},
     {HALF_POWER, HALF_POWER},
     {0, 0},
     {HALF_POWER, 0},
     {0, HALF_POWER},
     {HALF_POWER, 0},
     {0, HALF_POWER}},
};

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/// Copies `count` frames that lie within the clip or before or after it.
static void copy_frames(const player *one, uint32_t channel, int64_t first, int64_t count, size_t size, char *to) {
    int64_t before = first < 0 ? least(-first, count) : 0;
    int64_t within = least(count - before, one->clip->frame_count - (first + before));
    within = within > 0 ? within : 0;
    if (within < count)
        memset(to, 0, (size_t)count * size);
    to += (size_t)before * size;
    if (within && one->clip->source)
        ear_stream_copy(&one->cursor, channel, (uint32_t)(first + before), (uint32_t)within, (float *)to);
    else if (within)
        memcpy(to, clip_samples(one->clip, channel, first + before), (size_t)within * size);
}

/// Lays frames out in the order in which the player meets them, with the loop unrolled.
static void stage_frames(const player *one, uint32_t channel, int64_t first, int64_t count, size_t size, char *to) {
    int64_t loop_start = one->head.loop_start, loop_end = one->head.loop_end, length = loop_end - loop_start;
    // Taps behind the loop's start meet the laps that it has played, and only then what came before the loop.
    if (one->head.loop_count && first < loop_start)
        first += length * (int64_t)earlier(one->head.loop_count, (uint64_t)((loop_start - first - 1) / length + 1));
    int64_t lead = loop_end ? least(count, loop_end - first) : count;
    copy_frames(one, channel, first, lead, size, to);
    to += (size_t)lead * size;
    count -= lead;
    int64_t done = least(count, length);
    if (done > 0)
        copy_frames(one, channel, loop_start, done, size, to);
    for (; done > 0 && done < count; done *= 2)
        memcpy(to + (size_t)done * size, to, (size_t)least(done, count - done) * size);
}

/// Reads as many of the frames as lie on one course and fit the stage. Returns how many.
static uint32_t read_piece(mixer *self, player *one, uint32_t channel, float *output, uint32_t frame_count) {
    const track *head = &one->head;
    course path = {(uint32_t)head->position, head->step, 0};
    int64_t glide_left = frames_until(head->glide_end, head->frame), largest_step = head->step;
    if (glide_left) {
        path.step = track_step(head);
        path.slope = head->slope;
        frame_count = (uint32_t)least(frame_count, glide_left);
        largest_step = path.slope < 0 ? path.step : path.step + path.slope * (frame_count - 1);
    }
    bool unchanged = path.step == UNITY_STEP && !path.slope && !path.position;
    int64_t reach = unchanged ? 1 : resampler_reach(self->resampler, largest_step);
    if (largest_step * frame_count > (STAGE_FRAMES - MOST_TAPS - 1) * UNITY_STEP)
        frame_count = (uint32_t)((STAGE_FRAMES - MOST_TAPS - 1) * UNITY_STEP / largest_step);

    int64_t frame = head->position >> 32, first = frame - reach + 1;
    int64_t end = frame + (course_after(path, frame_count - 1).position >> 32) + reach + !unchanged;
    sample_format format = one->clip->source ? SAMPLES_FLOAT : one->clip->format;
    const char *samples;
    if (!one->clip->source && player_reads_in_place(one, first, end)) {
        samples = clip_samples(one->clip, channel, frame);
    } else {
        char *stage = (char *)&self->players.stage;
        stage_frames(one, channel, first, end - first, sample_size(format), stage);
        samples = stage + (size_t)(frame - first) * sample_size(format);
    }
    if (unchanged)
        self->kernels.convert[format](samples, output, frame_count);
    else
        ear_resample(self->resampler, samples, format, &path, output, frame_count);
    return frame_count;
}

static uint32_t read_mixed_down(mixer *self, player *one, float *left, float *right, uint32_t frame_count) {
    float *row = self->players.spare_row;
    uint32_t channel_count = one->clip->channel_count;
    read_piece(self, one, 0, left, frame_count);
    frame_count = read_piece(self, one, 1, right, frame_count);
    for (uint32_t channel = 2; channel < channel_count; channel++) {
        const float *shares = down_mixes[channel_count - 3][channel];
        if (shares[0] == 0 && shares[1] == 0)
            continue;
        read_piece(self, one, channel, row, frame_count);
        self->kernels.add_twice[SAMPLES_FLOAT](row, left, right,
                                               (slide[]){{.target = shares[0]}, {.target = shares[1]}}, frame_count);
    }
    return frame_count;
}

/// Reads from the head's frame up to `end`.
static void read_until(mixer *self, player *one, float (*rows)[ROW_FRAMES], uint64_t block_start, uint64_t end) {
    while (one->head.frame < end) {
        uint64_t now = one->head.frame;
        uint32_t offset = (uint32_t)(now - block_start), count = (uint32_t)(end - now);
        if (one->needs_rows && !one->keeps_channels && one->clip->channel_count > 2)
            count = read_mixed_down(self, one, rows[0] + offset, rows[1] + offset, count);
        else
            for (uint32_t row = 0; row < one->row_count; row++)
                count = read_piece(self, one, row, rows[row] + offset, count);
        for (uint32_t row = 0; one->calm > now && one->entry.end > now && row < one->row_count; row++)
            ramp_apply(&one->entry, &self->kernels, rows[row] + offset, now, count);
        for (uint32_t row = 0;
             one->needs_rows && (one->flow.end > now || one->flow.target == 0) && row < one->row_count; row++)
            ramp_apply(&one->flow, &self->kernels, rows[row] + offset, now, count);
        track_advance(&one->head, now + count);
    }
}

static void clear_rows(const player *one, float (*rows)[ROW_FRAMES], size_t first, size_t end) {
    for (uint32_t row = 0; first < end && row < one->row_count; row++)
        memset(rows[row] + first, 0, (end - first) * sizeof(float));
}

static void take_seek(mixer *self, player *one) {
    player_move_head(one, &one->after_seek);
    track_advance(&one->head, one->seek_at);
    ramp_to(&one->entry, 1, one->seek_at, self->shortest_fade / 2);
    one->seek_at = NEVER;
    if (one->stream_place) {
        one->cursor.flowing = false;
        one->flow = (ramp){.target = ear_player_follow_stream(self, one)};
    }
}

void ear_player_read(mixer *self, player *one, float (*rows)[ROW_FRAMES], block span) {
    uint64_t end = span.start + span.frame_count;
    if (one->calm <= span.start) {
        read_until(self, one, rows, span.start, end);
        return;
    }
    uint64_t source_end = later(earlier(one->source_end, end), span.start);
    if (one->clip) {
        clear_rows(one, rows, 0, one->head.frame - span.start);
        if (one->seek_at <= source_end) {
            read_until(self, one, rows, span.start, one->seek_at);
            take_seek(self, one);
        }
        read_until(self, one, rows, span.start, source_end);
    }
    clear_rows(one, rows, source_end - span.start, span.frame_count);
}
