// The cost of voices, in nanoseconds for each voice and output frame, with the game's calls and updates included.
#include "voices.h"

#include "base/random.h"
#include "base/units.h"

#include <stdlib.h>

#define UNITY .clip.rate = RATE, .lowest_pitch = 1, .highest_pitch = 1
#define RACE .low_pass = true, .in_3d = true, .racing = true
#define EQUAL_QUALITY 1, 1, .bsinc12 = true

static const workload workloads[] = {
    {"flat", 2.2, 1.3, .voice_count = 256},
    {"plain", 4, 3, UNITY},
    {"flat, low-pass", 4, 2.5, .low_pass = true},
    {"flat, bsinc12", 5, 3, .bsinc12 = true},
    {"race", 4, 2.5, RACE},
    {"wide: stereo clips", EQUAL_QUALITY, .clip.channel_count = 2},
    {"wide: float clips", EQUAL_QUALITY, .clip.is_float = true},
    {"wide: unity stereo float", EQUAL_QUALITY, UNITY, .clip.channel_count = 2, .clip.is_float = true},
    {"wide: pitch 1/8", EQUAL_QUALITY, .lowest_pitch = 0.125f, .highest_pitch = 0.15f},
    {"wide: pitch 2", EQUAL_QUALITY, .lowest_pitch = 1.7f, .highest_pitch = 2.4f},
    {"wide: pitch 4", EQUAL_QUALITY, .lowest_pitch = 3.4f, .highest_pitch = 4.8f},
    {"wide: pitch 8", EQUAL_QUALITY, .lowest_pitch = 7, .highest_pitch = 8},
    {"wide: pitch 8, float", EQUAL_QUALITY, .lowest_pitch = 7, .highest_pitch = 8, .clip.is_float = true},
    {"wide: sweeping filters", EQUAL_QUALITY, .low_pass = true, .sweeping = true},
    {"wide: loops of 5 frames", EQUAL_QUALITY, .clip.frame_count = 5},
    {"wide: one-shot storm", EQUAL_QUALITY, .clip.frame_count = 2205, .one_shots = true},
    {"wide: blocks of 32", EQUAL_QUALITY, .block_frames = 32},
    {"wide: unity, blocks of 32", EQUAL_QUALITY, UNITY, .block_frames = 32},
    {"wide: blocks of 441", EQUAL_QUALITY, .block_frames = 441},
    {"wide: blocks of 4096", EQUAL_QUALITY, .block_frames = 4096},
    {"wide: 7.1", EQUAL_QUALITY, .channel_count = 8, RACE},
    {"wide: sends", EQUAL_QUALITY, .sends = true},
    {"wide: 8 voices", EQUAL_QUALITY, .voice_count = 8},
    {"wide: 8 voices, racing", EQUAL_QUALITY, .voice_count = 8, RACE},
    {"wide: 8 voices, unity", EQUAL_QUALITY, .voice_count = 8, UNITY},
    {"wide: 800 voices", EQUAL_QUALITY, .voice_count = 800},
    {"wide: 8000 voices", EQUAL_QUALITY, .voice_count = 8000},
};

static uint32_t or_else(uint32_t value, uint32_t fallback) {
    return value ? value : fallback;
}

static workload with_defaults(workload load) {
    load.voice_count = or_else(load.voice_count, 256);
    load.block_frames = or_else(load.block_frames, 256);
    load.channel_count = or_else(load.channel_count, 2);
    load.clip.rate = or_else(load.clip.rate, 44100);
    load.clip.channel_count = or_else(load.clip.channel_count, 1);
    load.clip.frame_count = or_else(load.clip.frame_count, 2 * load.clip.rate);
    load.lowest_pitch = load.lowest_pitch > 0 ? load.lowest_pitch : 0.7f;
    load.highest_pitch = load.highest_pitch > 0 ? load.highest_pitch : 1.4f;
    return load;
}

/// A racing voice circles at up to 50 m/s, 3 to 8 m away, and its pitch wobbles by 3%.
static voice_plan *make_plans(const workload *load) {
    voice_plan *plans = calloc((size_t)PLAN_UPDATES * load->voice_count, sizeof *plans);
    if (!plans)
        bench_fail("out of memory");
    random_stream random = {7};
    for (uint32_t voice = 0; voice < load->voice_count; voice++) {
        float pan = random_between(&random, -1, 1), bearing = random_between(&random, 0, 2 * (float)PI);
        float pitch = random_between(&random, load->lowest_pitch, load->highest_pitch);
        float distance = random_between(&random, 5, 6), radius = random_between(&random, 1, 2);
        uint32_t offset = (uint32_t)random_between(&random, 0, (float)load->clip.frame_count - 1);
        for (uint32_t update = 0; update < PLAN_UPDATES; update++) {
            float turn = bearing * 7 + 2 * (float)PI * (float)update / PLAN_UPDATES;
            float now = load->racing ? pitch * (1 + 0.03f * sinf(turn)) : pitch;
            ear_vector position = {distance * sinf(bearing) + radius * sinf(turn), 0,
                                   distance * cosf(bearing) + radius * cosf(turn)};
            plans[update * load->voice_count + voice] =
                (voice_plan){pan, now, 1200 * log2f(now), 0.5f + 0.5f * sinf(turn), position, offset};
        }
    }
    return plans;
}

/// Enough for about a quarter of a million voice frames, and a whole number of updates if the blocks allow.
static uint32_t blocks_per_round(const workload *load) {
    uint32_t updates = or_else(1024 / load->voice_count, 1);
    return or_else(updates * UPDATE_FRAMES / load->block_frames, 1);
}

static void play_round(void *user) {
    performer *self = user;
    for (uint32_t block = blocks_per_round(self->load); block > 0; block--) {
        if (self->frames_mixed >= self->updates * UPDATE_FRAMES)
            self->update(self, self->plans + self->updates++ % PLAN_UPDATES * self->load->voice_count);
        self->mix(self, self->frames);
        self->frames_mixed += self->load->block_frames;
    }
}

static void check_round(void *user) {
    performer *self = user;
    const workload *load = self->load;
    uint32_t voices = self->count_voices(self);
    // One-shots come and go, so their number only stays near.
    if (load->one_shots ? self->rounds > 1 && voices < load->voice_count / 2 : voices != load->voice_count)
        bench_fail("%s: %u voices play, not %u", load->name, voices, load->voice_count);
    for (uint32_t sample = 0; sample < load->block_frames * load->channel_count; sample++)
        self->power += (double)self->frames[sample] * self->frames[sample] / load->block_frames;
    self->rounds++;
}

/// The voices are unrelated noise, so their powers add, but for tiny loops. Pan laws and distance account for the
/// margin. A rival need only be heard, since OpenAL Soft 1.19's bsinc12 loses 12 dB at a high pitch.
static void check_power_and_destroy(const contender *one, bool is_ours) {
    performer *self = one->user;
    const workload *load = self->load;
    double expected = load->voice_count * load->clip.channel_count * BENCH_CLIP_POWER * pow(10, VOICE_GAIN_DB / 10);
    double ratio = self->power / self->rounds / expected * (load->in_3d ? 8 : 1);
    if (!(ratio > (is_ours ? 0.6 : 0.03) && ratio < (is_ours && load->clip.frame_count > 100 ? 2 : 10)))
        bench_fail("%s: %s gives %.2f times the power of its voices", load->name, one->name, ratio);
    self->destroy(self);
}

static contender contender_of(const char *name, performer *one) {
    return (contender){name, play_round, check_round, one, {0}};
}

static void compare_with_openal(const workload *load) {
    const struct {
        const char *name;
        ear_simd simd;
        double target;
    } sets[] = {{"avx512", EAR_SIMD_AVX512, load->avx512_target},
                {"avx2", EAR_SIMD_AVX2, load->avx2_target},
                {"sse2", EAR_SIMD_SSE2, 0},
                {"neon", EAR_SIMD_NEON, 0}};
    voice_plan *plans = make_plans(load);
    voices_write_project(load, plans);
    openal devices[MOST_OPENALS];
    size_t rival_count = openal_open_all(devices, load->channel_count, 2 * load->voice_count), count = 0;
    contender all[MOST_OPENALS + COUNT_OF(sets)];
    double targets[COUNT_OF(all)];
    for (; count < rival_count; count++)
        all[count] = contender_of(devices[count].name, voices_start_openal(load, plans, &devices[count]));
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        performer *ours = voices_start_earshot(load, plans, sets[set].simd);
        targets[count] = sets[set].target;
        if (ours)
            all[count++] = contender_of(sets[set].name, ours);
    }
    bench_race(all, count);
    for (size_t index = 0; index < count; index++) {
        check_power_and_destroy(&all[index], index >= rival_count);
        char name[80];
        snprintf(name, sizeof name, "%s (%s)", load->name, all[index].name);
        double units = (double)blocks_per_round(load) * load->block_frames * load->voice_count;
        if (index >= rival_count)
            bench_compare(name, &all[index], all, rival_count, units, "voice frame", targets[index]);
    }
    free(plans);
}

static void measure_buses(const char *name) {
    const workload loads[] = {with_defaults((workload){name, RACE}),
                              with_defaults((workload){name, RACE, .bus_count = 64})};
    voice_plan *plans = make_plans(loads);
    contender both[2];
    for (size_t index = 0; index < 2; index++) {
        voices_write_project(&loads[index], plans);
        both[index] = contender_of("Earshot", voices_start_earshot(&loads[index], plans, EAR_SIMD_BEST));
    }
    bench_race(both, 2);
    double added[BENCH_ROUNDS], round_seconds = (double)blocks_per_round(loads) * loads->block_frames / RATE;
    for (size_t round = 0; round < BENCH_ROUNDS; round++)
        added[round] = (both[1].seconds[round] - both[0].seconds[round]) / round_seconds * 100;
    check_power_and_destroy(&both[0], true);
    check_power_and_destroy(&both[1], true);
    bench_report(name, bench_median(added, BENCH_ROUNDS), "% of a core more than on one", 0.5);
    free(plans);
}

int main(void) {
    for (size_t index = 0; index < COUNT_OF(workloads); index++) {
        workload load = with_defaults(workloads[index]);
        if (bench_wants(load.name))
            compare_with_openal(&load);
    }
    const char *buses = "race over 64 buses";
    if (bench_wants(buses))
        measure_buses(buses);
    workload watched = with_defaults((workload){"live page on race", RACE});
    if (bench_wants(watched.name)) {
        voice_plan *plans = make_plans(&watched);
        voices_measure_live_page(&watched, plans);
        free(plans);
    }
    return 0;
}
