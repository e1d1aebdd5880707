// Frames fill the lanes, so that mixing lines is plain addition; only the shelves, which recur, have lines in the
// lanes.
#include "dsp/reverb_network.h"
#include "dsp/wide.h"

typedef float block[REVERB_BLOCK] __attribute__((aligned(64)));

/// A Hadamard matrix, which the gains scale to be orthogonal.
WIDE_INLINE void mix_rows(wide *rows, int count) {
    UNROLLED for (int apart = 1; apart < count; apart *= 2) {
        UNROLLED for (int row = 0; row < count; row++) {
            if (row & apart)
                continue;
            wide sum = rows[row] + rows[row | apart];
            rows[row | apart] = rows[row] - rows[row | apart];
            rows[row] = sum;
        }
    }
}

WIDE_INLINE wide progress_at(int frame) {
    return (wide_count() + (float)frame) * (1.0f / REVERB_BLOCK);
}

WIDE_INLINE wide between(float from, float to, wide progress) {
    return from + (to - from) * progress;
}

/// The block that was written `length` frames before the one at `position`.
WIDE_INLINE const float *ring_oldest(const reverb_ring *ring) {
    return ring->samples + ring->position + (ring->length > ring->position ? ring->capacity : 0) - ring->length;
}

WIDE_INLINE void ring_write(reverb_ring *ring, const float *samples) {
    float *to = ring->samples + ring->position;
    UNROLLED for (int frame = 0; frame < REVERB_BLOCK; frame += LANES)
        wide_store(to + frame, wide_load(samples + frame));
    if (ring->position == 0)
        memcpy(to + ring->capacity, samples, sizeof(block));
}

WIDE_INLINE void ring_advance(reverb_ring *ring) {
    ring->position = ring->position + REVERB_BLOCK == ring->capacity ? 0 : ring->position + REVERB_BLOCK;
}

static void diffuse(reverb_network *network, block *diffused) {
    for (int stage = 0; stage < DIFFUSER_STAGES; stage++) {
        const float *delayed[DIFFUSER_LINES];
        for (uint32_t line = 0, channel = 0; line < DIFFUSER_LINES; line++) {
            reverb_ring *ring = &network->diffusers[stage][line];
            ring_write(ring, stage == 0 ? network->input[channel] : diffused[line]);
            delayed[line] = ring_oldest(ring);
            ring_advance(ring);
            channel = channel + 1 == network->channel_count ? 0 : channel + 1;
        }
        const float *from = network->from.diffuser[stage], *to = network->to.diffuser[stage];
        for (int frame = 0; frame < REVERB_BLOCK; frame += LANES) {
            wide rows[DIFFUSER_LINES];
            UNROLLED for (int line = 0; line < DIFFUSER_LINES; line++) {
                rows[line] = wide_load(delayed[line] + frame) * between(from[line], to[line], progress_at(frame));
            }
            mix_rows(rows, DIFFUSER_LINES);
            UNROLLED for (int line = 0; line < DIFFUSER_LINES; line++) wide_store(diffused[line] + frame, rows[line]);
        }
    }
}

static void absorb(reverb_network *network, block *lines) {
    const float pole = network->shelf_pole;
    for (int first = 0; first < REVERB_LINES; first += LANES) {
        const float *delayed[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) delayed[lane] = ring_oldest(&network->lines[first + lane]);
        wide state = wide_load(network->shelf_states + first);
        wide direct = wide_load(network->from.direct + first), smoothed = wide_load(network->from.smoothed + first);
        wide direct_slope = (wide_load(network->to.direct + first) - direct) * (1.0f / REVERB_BLOCK);
        wide smoothed_slope = (wide_load(network->to.smoothed + first) - smoothed) * (1.0f / REVERB_BLOCK);
        for (int frame = 0; frame < REVERB_BLOCK; frame += LANES) {
            wide rows[LANES];
            UNROLLED for (int lane = 0; lane < LANES; lane++) rows[lane] = wide_load(delayed[lane] + frame);
            wide_transpose(rows);
            UNROLLED for (int row = 0; row < LANES; row++) {
                wide next = pole * state + rows[row];
                rows[row] = direct * rows[row] + smoothed * (state + next);
                state = next;
                direct += direct_slope;
                smoothed += smoothed_slope;
            }
            wide_transpose(rows);
            UNROLLED for (int lane = 0; lane < LANES; lane++) wide_store(lines[first + lane] + frame, rows[lane]);
        }
        wide_store(network->shelf_states + first, state);
    }
}

static float feed_back(const reverb_network *network, block *lines, block *diffused) {
    enum { HALF = REVERB_LINES / 2 };
    const reverb_gains *from = &network->from, *to = &network->to;
    wide loudest = {0};
    for (int frame = 0; frame < REVERB_BLOCK; frame += LANES) {
        wide rows[REVERB_LINES];
        UNROLLED for (int pair = 0; pair < HALF; pair++) {
            wide cosine = between(from->cosines[pair], to->cosines[pair], progress_at(frame));
            wide sine = between(from->sines[pair], to->sines[pair], progress_at(frame));
            wide a = wide_load(lines[pair] + frame), b = wide_load(lines[pair + HALF] + frame);
            rows[pair] = cosine * a - sine * b;
            rows[pair + HALF] = sine * a + cosine * b;
        }
        mix_rows(rows, REVERB_LINES);
        UNROLLED for (int pair = 0; pair < HALF; pair++) {
            wide a = rows[pair] + wide_load(diffused[pair] + frame);
            wide b = rows[pair + HALF] - wide_load(diffused[(pair + 3) % HALF] + frame);
            wide_store(lines[pair] + frame, a);
            wide_store(lines[pair + HALF] + frame, b);
            loudest = wide_max(wide_max(wide_abs(a), wide_abs(b)), loudest);
        }
    }
    return wide_largest(loudest);
}

static void write_output(reverb_network *network, uint32_t channel, const float *line) {
    const reverb_gains *from = &network->from, *to = &network->to;
    const float pole = network->shelf_pole, gain = network->output_gains[channel];
    float state = network->output_states[channel];
    block smoothed;
    // Taking two frames a step halves the chain of multiplications that each waits for the last.
    for (int frame = 0; frame < REVERB_BLOCK; frame += 2) {
        float between_frames = pole * state + line[frame];
        float next = pole * pole * state + (pole * line[frame] + line[frame + 1]);
        smoothed[frame] = state + between_frames;
        smoothed[frame + 1] = between_frames + next;
        state = next;
    }
    network->output_states[channel] = state;
    for (int frame = 0; frame < REVERB_BLOCK; frame += LANES) {
        wide progress = progress_at(frame);
        wide output = wide_load(line + frame) * between(from->output_direct, to->output_direct, progress) +
                      wide_load(smoothed + frame) * between(from->output_smoothed, to->output_smoothed, progress);
        wide_store(network->output[channel] + frame, output * gain);
    }
}

static float run(reverb_network *network) {
    block diffused[DIFFUSER_LINES], lines[REVERB_LINES];
    diffuse(network, diffused);
    absorb(network, lines);
    float loudest = feed_back(network, lines, diffused);
    for (int line = 0; line < REVERB_LINES; line++) {
        ring_write(&network->lines[line], lines[line]);
        ring_advance(&network->lines[line]);
    }
    for (uint32_t channel = 0; channel < network->channel_count; channel++)
        write_output(network, channel, lines[channel]);
    return loudest;
}

const reverb_kernels WIDE_NAME(ear_reverb_kernels) = {run};
