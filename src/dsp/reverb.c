// The reverb effect: it sizes and tunes the network, feeds it whole blocks, and stops it when the tail has died.
#include "base/memory.h"
#include "dsp/delay_line.h"
#include "dsp/effect_kind.h"
#include "dsp/reverb_network.h"

KERNEL_TABLES(reverb_kernels, ear_reverb_kernels);

enum { MIX, LOSS, DAMPING };
enum { LFE_CHANNEL = 3, ROTATIONS = REVERB_LINES / 2 };

// Lengths in milliseconds, unevenly spaced so that few paths coincide. A negative one also inverts.
static const float diffuser_lengths[DIFFUSER_STAGES][DIFFUSER_LINES] = {
    {0.0f, -0.73f, 6.21f, 4.87f, -2.35f, 3.19f, -7.94f, -9.42f},
    {2.93f, -0.31f, 0.0f, 4.43f, -1.27f, -3.71f, 1.99f, -5.57f},
    {-10.3f, 0.0f, 17.9f, -4.1f, 13.7f, -21.2f, 1.7f, 7.6f},
    {28.1f, -48.9f, -0.4f, 17.4f, 59.3f, 7.9f, -37.7f, -70.6f},
};
static const float line_lengths[REVERB_LINES] = {29.3f, 67.9f, 41.2f,  97.1f, 34.7f, 81.4f, 53.3f,  118.6f,
                                                 89.2f, 37.6f, 107.3f, 48.1f, 74.5f, 31.9f, 131.8f, 60.7f};
/// Turns a second. That blurs resonances which are about 1 Hz apart, and is too slow to hear as vibrato.
static const float rotation_hz[ROTATIONS] = {0.11f, -0.26f, 0.17f, -0.37f, 0.31f, -0.14f, 0.43f, -0.22f};

/// Treble above this decays up to 2^damping_octaves times as fast.
static const double shelf_hz = 6000, damping_octaves = 3;
/// The first echoes pass no line's shelf, so heavy damping also turns the output's treble down, by up to this much.
static const double dulling_octaves = 2;
/// Gives the wet signal about the input's energy at the default decay.
static const double wet_gain = 0.92;
static const double retune_seconds = 0.03;
static const float tail_floor = 2e-8f;

typedef struct tuning {
    double loss; ///< Octaves of level a frame.
    double damping;
} tuning;

typedef struct reverb {
    effect base;
    _Alignas(MEMORY_ALIGNMENT) reverb_network network;
    delay_line pre_delay;
    tuning tuned;
    double cosines[ROTATIONS], sines[ROTATIONS], turn_cosines[ROTATIONS], turn_sines[ROTATIONS];
    uint32_t filled;      ///< Frames of this block.
    uint32_t span_frames; ///< The longest that a sample can stay unseen in the network.
    uint32_t frames_to_rest;
} reverb;

static bool is_prime(uint32_t number) {
    for (uint32_t factor = 2; factor * factor <= number; factor++)
        if (number % factor == 0)
            return false;
    return true;
}

/// Returns how many floats the ring needs.
static size_t size_ring(reverb_ring *ring, uint32_t length) {
    ring->length = length;
    ring->capacity = (length + 2 * REVERB_BLOCK - 1) / REVERB_BLOCK * REVERB_BLOCK;
    return ring->capacity + REVERB_BLOCK;
}

static float *place_rings(reverb_ring *rings, int count, float *memory) {
    for (int ring = 0; ring < count; ring++) {
        rings[ring].samples = memory;
        memory += rings[ring].capacity + REVERB_BLOCK;
    }
    return memory;
}

static bool allocate_lines(reverb *self) {
    const effect_config *config = &self->base.config;
    reverb_network *network = &self->network;
    float longest_pre_delay = ear_effect_types[EFFECT_REVERB].properties[REVERB_PRE_DELAY].max;
    self->pre_delay = ear_delay_line_of(longest_pre_delay, config->sample_rate);
    size_t size = (size_t)self->pre_delay.capacity * config->channel_count;
    for (int stage = 0; stage < DIFFUSER_STAGES; stage++)
        for (int line = 0; line < DIFFUSER_LINES; line++)
            size += size_ring(&network->diffusers[stage][line],
                              frames_in(fabsf(diffuser_lengths[stage][line]) / 1000, config->sample_rate));
    for (int line = 0; line < REVERB_LINES; line++) {
        uint32_t length = frames_in(line_lengths[line] / 1000, config->sample_rate);
        while (!is_prime(length))
            length++;
        size += size_ring(&network->lines[line], length);
        if (network->lines[line].capacity > self->span_frames)
            self->span_frames = network->lines[line].capacity;
    }
    float *memory = self->base.memory = ear_allocate(&config->allocator, size, sizeof(float));
    if (!memory)
        return false;
    for (int stage = 0; stage < DIFFUSER_STAGES; stage++)
        memory = place_rings(network->diffusers[stage], DIFFUSER_LINES, memory);
    self->pre_delay.memory = place_rings(network->lines, REVERB_LINES, memory);
    return true;
}

static bool prepare(effect *base) {
    reverb *self = (reverb *)base;
    reverb_network *network = &self->network;
    double rate = base->config.sample_rate;
    uint32_t channels = network->channel_count = base->config.channel_count;
    bool has_lfe = channels > LFE_CHANNEL;
    for (uint32_t channel = 0; channel < channels; channel++)
        network->output_gains[channel] =
            channel == LFE_CHANNEL ? 0 : (float)(wet_gain * sqrt((double)DIFFUSER_LINES / (channels - has_lfe)));
    float half_angle = min_float((float)(2 * shelf_hz / rate), 0.8f);
    float warp = quarter_sine(half_angle) / quarter_sine(1 - half_angle);
    network->shelf_pole = (1 - warp) / (1 + warp);
    for (int i = 0; i < ROTATIONS; i++) {
        double angle = 2 * PI * rotation_hz[i] * REVERB_BLOCK / rate;
        self->turn_sines[i] = angle;
        self->turn_cosines[i] = sqrt(1 - angle * angle);
    }
    return allocate_lines(self);
}

static bool derive(effect *self, const float *properties, bool at_once, double *coefficients) {
    (void)at_once;
    const double octaves_in_60_db = 9.965784284662087;
    coefficients[MIX] = properties[REVERB_MIX];
    coefficients[LOSS] = octaves_in_60_db / ((double)properties[REVERB_DECAY] * self->config.sample_rate);
    coefficients[DAMPING] = properties[REVERB_DAMPING];
    return false;
}

static float smoothed_share(const reverb_network *network, double bass, double treble) {
    return (float)((bass - treble) * (1 - network->shelf_pole) / 2);
}

static void tune(reverb *self, tuning wanted) {
    reverb_network *network = &self->network;
    self->tuned = wanted;
    for (int stage = 0; stage < DIFFUSER_STAGES; stage++)
        for (uint32_t line = 0; line < DIFFUSER_LINES; line++) {
            // The first stage shares each channel's energy among the lines that it feeds.
            uint32_t channels = network->channel_count;
            uint32_t sharers = stage > 0 ? 1 : (DIFFUSER_LINES - 1 - line % channels) / channels + 1;
            double gain = exp2_exact(-wanted.loss * network->diffusers[stage][line].length);
            network->to.diffuser[stage][line] =
                copysignf((float)(gain / sqrt(DIFFUSER_LINES * sharers)), diffuser_lengths[stage][line]);
        }
    double treble_loss = wanted.loss * exp2_exact(wanted.damping * damping_octaves);
    for (int line = 0; line < REVERB_LINES; line++) {
        double bass = exp2_exact(-wanted.loss * network->lines[line].length) / sqrt(REVERB_LINES);
        double treble = exp2_exact(-treble_loss * network->lines[line].length) / sqrt(REVERB_LINES);
        network->to.direct[line] = (float)treble;
        network->to.smoothed[line] = smoothed_share(network, bass, treble);
    }
    double dulled = exp2_exact(-dulling_octaves * wanted.damping * wanted.damping * wanted.damping);
    network->to.output_direct = (float)dulled;
    network->to.output_smoothed = smoothed_share(network, 1, dulled);
}

/// The gains are far from linear in the decay, so they follow it with a lag of their own.
static void retune(reverb *self, tuning wanted) {
    tuning now = self->tuned;
    if (now.loss == wanted.loss && now.damping == wanted.damping)
        return;
    double share = REVERB_BLOCK / (retune_seconds * self->base.config.sample_rate);
    tuning next = {now.loss + (wanted.loss - now.loss) * share, now.damping + (wanted.damping - now.damping) * share};
    bool arrived = fabs(next.loss / wanted.loss - 1) < 1e-7 && fabs(next.damping - wanted.damping) < 1e-7;
    tune(self, arrived ? wanted : next);
}

static void turn(reverb *self) {
    for (int i = 0; i < ROTATIONS; i++) {
        double cosine = self->cosines[i], sine = self->sines[i];
        self->cosines[i] = cosine * self->turn_cosines[i] - sine * self->turn_sines[i];
        self->sines[i] = cosine * self->turn_sines[i] + sine * self->turn_cosines[i];
        self->network.to.cosines[i] = (float)self->cosines[i];
        self->network.to.sines[i] = (float)self->sines[i];
    }
}

static tuning tuning_at(const effect_span *span, uint32_t frame) {
    return (tuning){ramp_from(span->coefficients[LOSS], frame).from,
                    ramp_from(span->coefficients[DAMPING], frame).from};
}

/// Blocks and rotations start afresh on the first frame of sound, so a sound's tail does not depend on how long the
/// silence before it was processed. What the lines still hold is below the tail's floor.
static void wake(reverb *self, tuning wanted) {
    for (int i = 0; i < ROTATIONS; i++) {
        self->sines[i] = rotation_hz[i];
        self->cosines[i] = sqrt(1 - self->sines[i] * self->sines[i]);
    }
    turn(self);
    tune(self, wanted);
    memset(self->network.output, 0, sizeof self->network.output);
    self->frames_to_rest = self->span_frames;
}

static void run_block(reverb *self, tuning wanted) {
    const effect *base = &self->base;
    reverb_network *network = &self->network;
    // Gathering a block is the first part of the pre-delay.
    uint32_t tap = frames_in(base->glides[REVERB_PRE_DELAY].target, base->config.sample_rate);
    planes input = {(float *)network->input, REVERB_BLOCK, network->channel_count, REVERB_BLOCK};
    ear_delay_line_run(&self->pre_delay, base->kernels, input, tap - min_frames(tap, REVERB_BLOCK), (ramp){0, 0},
                       (ramp){1, 0});
    network->from = network->to;
    retune(self, wanted);
    turn(self);
    float loudest = ear_reverb_kernels[base->config.simd]->run(network);
    bool sounding = loudest > tail_floor || !delay_line_at_rest(&self->pre_delay);
    self->frames_to_rest = sounding ? self->span_frames : self->frames_to_rest - REVERB_BLOCK;
    self->filled = 0;
}

/// How many frames from `frame` on are too quiet to wake it.
static uint32_t silent_frames(const effect *base, const planes *samples, uint32_t frame) {
    _Alignas(64) float peaks[PIECE_FRAMES];
    planes piece = planes_from(*samples, frame, REVERB_BLOCK);
    if (base->kernels->find_peaks(piece.first, &piece, peaks) <= QUIETEST_SAMPLE)
        return piece.frame_count;
    uint32_t count = 0;
    while (peaks[count] <= QUIETEST_SAMPLE)
        count++;
    return count;
}

static bool at_rest(const effect *base) {
    return ((const reverb *)base)->frames_to_rest == 0;
}

static void run(effect *base, const effect_span *span) {
    static const float no_tail[REVERB_BLOCK];
    reverb *self = (reverb *)base;
    for (uint32_t done = 0; done < span->samples.frame_count;) {
        uint32_t silent = at_rest(base) ? silent_frames(base, &span->samples, done) : 0;
        if (at_rest(base) && silent == 0)
            wake(self, tuning_at(span, done));
        planes piece = planes_from(span->samples, done, silent ? silent : REVERB_BLOCK - self->filled);
        for (uint32_t channel = 0; channel < piece.channel_count; channel++)
            base->kernels->exchange(plane_of(&piece, channel), self->network.input[channel] + self->filled,
                                    silent ? no_tail : self->network.output[channel] + self->filled, piece.frame_count,
                                    ramp_from(span->coefficients[MIX], done));
        done += piece.frame_count;
        if (!silent && (self->filled += piece.frame_count) == REVERB_BLOCK)
            run_block(self, tuning_at(span, done));
    }
}

const effect_kind ear_reverb_kind = {sizeof(reverb), prepare, derive, run, at_rest};
