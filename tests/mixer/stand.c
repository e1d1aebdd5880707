#include "mixer/stand.h"

enum { MOST_STANDS = 64, MOST_BLOCKS = 1024, LONGEST_CALL = 8192 };

static stand stands[MOST_STANDS];
static size_t stand_count;
static void *blocks[MOST_BLOCKS];
static size_t block_count;
static const ear_allocator plain_allocator;

static void *keep(size_t size) {
    assert_true(block_count < MOST_BLOCKS);
    return blocks[block_count++] = ear_allocate(&plain_allocator, 1, size);
}

stand *stand_with(mixer_config config, double seconds) {
    config.sample_rate = config.sample_rate ? config.sample_rate : RATE;
    config.channel_count = config.channel_count ? config.channel_count : 2;
    config.capacity = config.capacity ? config.capacity : 64;
    config.max_streams = 4;
    config.offline = true;
    assert_true(stand_count < MOST_STANDS);
    stand *self = &stands[stand_count++];
    *self = (stand){.heard = take_silence(config.sample_rate, config.channel_count, seconds), .block = 256};
    assert_int_equal(ear_mixer_create(&config, &self->mixer), EAR_OK);
    return self;
}

stand *stand_open(double seconds) {
    return stand_with((mixer_config){0}, seconds);
}

int stand_free_all(void **state) {
    while (stand_count)
        ear_mixer_destroy(stands[--stand_count].mixer);
    while (block_count)
        ear_release(&plain_allocator, blocks[--block_count]);
    return take_free_all(state);
}

void stand_run(stand *self, uint32_t frame_count) {
    static float frames[LONGEST_CALL * MAX_CHANNELS];
    assert_true(self->now + frame_count <= self->heard.frame_count && self->block <= LONGEST_CALL);
    ear_mixer_commit(self->mixer, (float)GLIDE / RATE);
    for (uint32_t count; frame_count; frame_count -= count, self->now += count) {
        count = frame_count < self->block ? frame_count : self->block;
        ear_mixer_fill_streams(self->mixer);
        ear_mixer_mix(self->mixer, frames, count);
        for (uint32_t channel = 0; channel < self->heard.channel_count; channel++) {
            float *row = take_channel(self->heard, channel) + self->now;
            for (uint32_t frame = 0; frame < count; frame++)
                row[frame] = frames[frame * self->heard.channel_count + channel];
        }
    }
}

clip *stand_clip_part(take audio, sample_format format, uint32_t first, uint32_t end) {
    size_t size = format == SAMPLES_FLOAT ? 4 : 2, stride = end - first + 2 * CLIP_GUARD_FRAMES;
    char *samples = (char *)keep(stride * audio.channel_count * size) + CLIP_GUARD_FRAMES * size;
    for (uint32_t channel = 0; channel < audio.channel_count; channel++) {
        const float *row = take_channel(audio, channel) + first;
        for (size_t frame = 0; frame < end - first; frame++) {
            if (format == SAMPLES_FLOAT)
                ((float *)samples)[channel * stride + frame] = row[frame];
            else
                ((int16_t *)samples)[channel * stride + frame] = (int16_t)lrintf(row[frame] * 32768);
        }
    }
    clip *made = keep(sizeof *made);
    *made = (clip){samples,
                   (uint32_t)stride,
                   format,
                   audio.channel_count,
                   audio.rate,
                   end - first,
                   .resident_frame_count = end - first};
    return made;
}

clip *stand_clip(take audio, sample_format format) {
    return stand_clip_part(audio, format, 0, audio.frame_count);
}

clip *stand_tone(double seconds, double hz) {
    return stand_clip(take_tone(RATE, 1, seconds, hz, 0.5), SAMPLES_FLOAT);
}

clip *stand_constant(uint32_t frame_count, float value) {
    take audio = take_silence(RATE, 1, (frame_count + 1.0) / RATE);
    for (uint32_t frame = 0; frame < frame_count; frame++)
        audio.samples[frame] = value;
    return stand_clip_part(audio, SAMPLES_INT16, 0, frame_count);
}

uint64_t step_of(double ratio) {
    return (uint64_t)(ratio * 0x1p32 + 0.5);
}

voice_id stand_play(stand *self, voice_start start, double step) {
    voice_id *owner = start.owner = keep(sizeof *owner);
    *owner = ear_voice_create(self->mixer, &start);
    assert_int_not_equal(*owner, 0);
    *ear_voice_edit(self->mixer, *owner) = (voice_target){
        .step = step_of(step),
        .low_pass_hz = LOW_PASS_OPEN_HZ,
        .high_pass_hz = HIGH_PASS_OPEN_HZ,
        .gains = {{1, 0}, {0, 1}},
    };
    return *owner;
}

voice_id stand_loop(stand *self, const clip *source, double step) {
    return stand_play(self, (voice_start){.clip = source, .loop_end = source->frame_count}, step);
}

news_count stand_news(stand *self) {
    news_count count = {0};
    for (voice_news news; ear_mixer_next_news(self->mixer, &news); count.all++)
        count.ends += news.ended;
    return count;
}

float stand_sample(const stand *self, uint32_t frame) {
    assert_true(frame < self->now);
    return self->heard.samples[frame];
}

double stand_peak(const stand *self, uint32_t first, uint32_t end) {
    assert_true(first < end && end <= self->now);
    return take_peak(self->heard, (double)first / self->heard.rate, (double)end / self->heard.rate);
}

double stand_bend(const stand *self) {
    return take_sharpest_bend(self->heard, 0, (double)self->now / self->heard.rate);
}

double stand_difference(const stand *a, const stand *b, uint32_t first) {
    assert_true(first < a->now && a->now == b->now);
    double largest = 0;
    for (uint32_t channel = 0; channel < a->heard.channel_count; channel++) {
        for (uint32_t frame = first; frame < a->now; frame++) {
            double difference = fabsf(take_channel(a->heard, channel)[frame] - take_channel(b->heard, channel)[frame]);
            largest = isfinite(difference) ? fmax(largest, difference) : INFINITY;
        }
    }
    return largest;
}
