// What an effect adds to a stereo mix of one voice, in nanoseconds a frame, and the reverb beside OpenAL Soft's.
#include "openal.h"

#include <math.h>
#include <stdlib.h>

enum { RATE = 48000, BLOCK_FRAMES = 256, ROUND_BLOCKS = 48, UPDATE_BLOCKS = 3 };

static const bench_clip noise = {.rate = RATE, .channel_count = 1, .frame_count = 2 * RATE};
static const double round_frames = ROUND_BLOCKS * BLOCK_FRAMES;

typedef struct setup {
    const char *name, *effect;
    const char *swept; ///< A frequency that moves in every update.
    bool no_limiter;
    float volume_db;
} setup;

/// An engine or an OpenAL device.
typedef struct desk {
    ear_engine *engine;
    ear_id swept;
    openal *al;
    uint32_t updates;
    float frames[BLOCK_FRAMES * 2];
} desk;

static void mix_round(void *user) {
    desk *self = user;
    for (int block = 0; block < ROUND_BLOCKS; block++) {
        if (self->al) {
            self->al->alcRenderSamplesSOFT(self->al->device, self->frames, BLOCK_FRAMES);
            continue;
        }
        if (block % UPDATE_BLOCKS == 0) {
            if (self->swept)
                ear_effect_set(self->engine, self->swept, (float)(500 + self->updates++ % 40 * 100), 0);
            ear_update(self->engine, (float)UPDATE_BLOCKS * BLOCK_FRAMES / RATE);
        }
        ear_mix(self->engine, self->frames, BLOCK_FRAMES);
    }
}

static contender contender_of(const char *name, desk state) {
    desk *self = malloc(sizeof *self);
    if (!self)
        bench_fail("out of memory");
    *self = state;
    return (contender){name, mix_round, NULL, self, {0}};
}

/// Returns false if this CPU lacks the kernel set.
static bool start_earshot(contender *one, const char *name, const setup *how, ear_simd simd) {
    FILE *file = bench_create_file("effects.yaml");
    fprintf(file, "settings: {limiter: %s}\n", how->no_limiter ? "false" : "true");
    fprintf(file, "buses: {master: {effects: [%s]}}\n", how->effect ? how->effect : "");
    fprintf(file, "events: {noise: {play: {clip: noise.wav, loop: true, volume_db: %g}}}\n", how->volume_db);
    fclose(file);
    ear_bank *bank = bench_load("effects.yaml");
    ear_engine *engine = bench_engine(&(ear_engine_config){.bank = bank, .simd = simd});
    ear_bank_close(bank);
    if (!engine)
        return false;
    ear_post(engine, ear_id_of("noise"), NULL);
    ear_id swept = how->swept ? ear_find(engine, EAR_KIND_EFFECT_PROPERTY, how->swept) : 0;
    *one = contender_of(name, (desk){.engine = engine, .swept = swept});
    return true;
}

static contender start_openal(openal *al, bool with_reverb) {
    ALuint source, slot, reverb;
    al->alGenSources(1, &source);
    al->alSourcei(source, AL_BUFFER, (ALint)openal_buffer(al, &noise));
    al->alSourcei(source, AL_LOOPING, AL_TRUE);
    if (with_reverb) {
        al->alGenEffects(1, &reverb);
        al->alEffecti(reverb, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
        al->alGenAuxiliaryEffectSlots(1, &slot);
        al->alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)reverb);
        al->alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)slot, 0, AL_FILTER_NULL);
    }
    al->alSourcePlay(source);
    return contender_of(al->name, (desk){.al = al});
}

static void destroy(contender *one) {
    desk *self = one->user;
    if (self->al) {
        self->al->alcMakeContextCurrent(self->al->context);
        openal_close(self->al);
    }
    ear_engine_destroy(self->engine);
    free(self);
}

/// Leaves in `with` what its rounds took beyond those of `without`, and checks that the effect was heard.
static void subtract(contender *with, contender *without) {
    const desk *wet = with->user, *dry = without->user;
    double level = 0, change = 0;
    for (size_t i = 0; i < COUNT_OF(wet->frames); i++) {
        level += fabsf(wet->frames[i]);
        change += fabsf(wet->frames[i] - dry->frames[i]);
    }
    if (!(level > 0.1) || !(change > level / 100))
        bench_fail("%s: the effect is not heard", with->name);
    for (size_t round = 0; round < BENCH_ROUNDS; round++)
        with->seconds[round] -= without->seconds[round];
    destroy(with);
    destroy(without);
}

static void measure(const setup *how) {
    contender pair[2];
    start_earshot(&pair[0], how->name, how, EAR_SIMD_BEST);
    start_earshot(&pair[1], how->name, &(setup){.no_limiter = !how->effect, .volume_db = how->volume_db},
                  EAR_SIMD_BEST);
    bench_race(pair, 2);
    subtract(&pair[0], &pair[1]);
    bench_report(how->name, bench_nanoseconds(&pair[0], round_frames), "ns/frame", 0);
}

static void compare_reverbs(const char *name) {
    const struct {
        const char *name;
        ear_simd simd;
    } sets[] = {{"avx512", EAR_SIMD_AVX512}, {"avx2", EAR_SIMD_AVX2}, {"sse2", EAR_SIMD_SSE2}, {"neon", EAR_SIMD_NEON}};
    enum { MOST = MOST_OPENALS + COUNT_OF(sets) };
    // Each contender with its reverb is followed by itself without.
    contender pairs[2 * MOST], added[MOST];
    openal devices[2][MOST_OPENALS];
    size_t rival_count = 0;
    for (size_t dry = 0; dry < 2; dry++) {
        rival_count = openal_open_all(devices[dry], 2, 1);
        for (size_t i = 0; i < rival_count; i++)
            pairs[2 * i + dry] = start_openal(&devices[dry][i], !dry);
    }
    size_t count = rival_count;
    for (size_t set = 0; set < COUNT_OF(sets); set++)
        if (start_earshot(&pairs[2 * count], sets[set].name, &(setup){.effect = "{type: reverb}"}, sets[set].simd))
            start_earshot(&pairs[2 * count++ + 1], sets[set].name, &(setup){0}, sets[set].simd);
    bench_race(pairs, 2 * count);
    for (size_t i = 0; i < count; i++) {
        subtract(&pairs[2 * i], &pairs[2 * i + 1]);
        added[i] = pairs[2 * i];
        char label[80];
        snprintf(label, sizeof label, "%s (%s)", name, added[i].name);
        if (i >= rival_count)
            bench_compare(label, &added[i], added, rival_count, round_frames, "frame", 2);
    }
}

int main(void) {
    const setup setups[] = {
        {.name = "effect: limiter, idle"},
        {.name = "effect: limiter, limiting", .volume_db = 24},
        {.name = "effect: low_pass", .effect = "{type: low_pass, cutoff_hz: 1000}"},
        {.name = "effect: low_pass, sweeping", .effect = "{type: low_pass}", .swept = "master.low_pass.cutoff_hz"},
        {.name = "effect: high_pass", .effect = "{type: high_pass, cutoff_hz: 1000}"},
        {.name = "effect: peak", .effect = "{type: peak, gain_db: 6}"},
        {.name = "effect: low_shelf", .effect = "{type: low_shelf, gain_db: 6}"},
        {.name = "effect: high_shelf", .effect = "{type: high_shelf, gain_db: 6}"},
        {.name = "effect: compressor", .effect = "{type: compressor, threshold_db: -30}"},
        {.name = "effect: delay", .effect = "{type: delay, feedback: 0.5}"},
    };
    bench_write_clip("noise.wav", &noise);
    for (size_t i = 0; i < COUNT_OF(setups); i++)
        if (bench_wants(setups[i].name))
            measure(&setups[i]);
    const char *reverb = "effect: reverb";
    if (bench_wants(reverb))
        compare_reverbs(reverb);
    return 0;
}
