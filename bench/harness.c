#define _XOPEN_SOURCE 700

#include "harness.h"

#include "base/random.h"
#include "dsp/simd.h"

#include <earshot/project.h>

#include <ftw.h>
#include <math.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

bool bench_wants(const char *name) {
    const char *filter = getenv("BENCH");
    return !filter || strstr(name, filter);
}

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ear_log_list(&(ear_logger){0}, EAR_LOG_ERROR, "bench", format, arguments);
    va_end(arguments);
    exit(1);
}

double bench_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

static double time_round(const contender *one) {
    double start = bench_seconds();
    one->round(one->user);
    double seconds = bench_seconds() - start;
    if (one->between)
        one->between(one->user);
    return seconds;
}

void bench_race(contender *contenders, size_t count) {
    for (size_t round = 0; round < BENCH_ROUNDS; round++) {
        for (contender *one = contenders; one < contenders + count; one++) {
            time_round(one);
            one->seconds[round] = time_round(one);
        }
    }
}

double bench_nanoseconds(const contender *one, double units) {
    contender sorted = *one;
    return bench_median(sorted.seconds, BENCH_ROUNDS) * 1e9 / units;
}

double bench_speedup(const contender *ours, const contender *rival) {
    double ratios[BENCH_ROUNDS];
    for (size_t round = 0; round < BENCH_ROUNDS; round++)
        ratios[round] = rival->seconds[round] / ours->seconds[round];
    return bench_median(ratios, BENCH_ROUNDS);
}

static void end_line(const char *bound, double value, bool met) {
    if (value > 0)
        printf("  (%s %g: %s)", bound, value, met ? "met" : "MISSED");
    putchar('\n');
    fflush(stdout);
}

void bench_compare(const char *name, const contender *ours, const contender *rivals, size_t rival_count, double units,
                   const char *unit, double target) {
    const contender *fastest = rivals;
    for (size_t index = 1; index < rival_count; index++)
        if (bench_speedup(ours, &rivals[index]) < bench_speedup(ours, fastest))
            fastest = &rivals[index];
    double speedup = bench_speedup(ours, fastest);
    printf("%-36s %9.3f ns/%s  %6.2fx %s at %.3f", name, bench_nanoseconds(ours, units), unit, speedup, fastest->name,
           bench_nanoseconds(fastest, units));
    end_line("target", target, speedup >= target);
}

void bench_report(const char *name, double value, const char *unit, double limit) {
    printf("%-36s %9.3f %s", name, value, unit);
    end_line("limit", limit, value <= limit);
}

static char folder[] = "/tmp/earshot-bench-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *bench_path(const char *name) {
    static char path[256];
    if (!path[0] && (!mkdtemp(folder) || atexit(remove_folder)))
        bench_fail("cannot make %s", folder);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

FILE *bench_create_file(const char *name) {
    FILE *file = fopen(bench_path(name), "wb");
    if (!file)
        bench_fail("cannot write %s", bench_path(name));
    return file;
}

size_t bench_clip_size(const bench_clip *format) {
    return (size_t)format->frame_count * format->channel_count * (format->is_float ? sizeof(float) : sizeof(int16_t));
}

void *bench_clip_samples(const bench_clip *format) {
    void *samples = malloc(bench_clip_size(format));
    if (!samples)
        bench_fail("out of memory");
    random_stream random = {format->seed + 1};
    const float pole = 0.96f, scale = sqrtf(3 * (float)BENCH_CLIP_POWER * (1 - pole * pole));
    for (size_t channel = 0; channel < format->channel_count; channel++) {
        float value = random_between(&random, -0.15f, 0.15f);
        for (size_t frame = 0; frame < format->frame_count; frame++) {
            value = value * pole + random_between(&random, -scale, scale);
            if (format->is_float)
                ((float *)samples)[frame * format->channel_count + channel] = value;
            else
                ((int16_t *)samples)[frame * format->channel_count + channel] = (int16_t)(value * 32768);
        }
    }
    return samples;
}

void bench_write_clip(const char *name, const bench_clip *format) {
    SF_INFO info = {.samplerate = (int)format->rate,
                    .channels = (int)format->channel_count,
                    .format = SF_FORMAT_WAV | (format->is_float ? SF_FORMAT_FLOAT : SF_FORMAT_PCM_16)};
    SNDFILE *file = sf_open(bench_path(name), SFM_WRITE, &info);
    void *samples = bench_clip_samples(format);
    sf_count_t written = !file              ? 0
                         : format->is_float ? sf_writef_float(file, samples, format->frame_count)
                                            : sf_writef_short(file, samples, format->frame_count);
    free(samples);
    if (written != format->frame_count || sf_close(file))
        bench_fail("cannot write %s", bench_path(name));
}

ear_bank *bench_load(const char *name) {
    ear_bank *bank;
    if (ear_project_load(bench_path(name), NULL, &bank) != EAR_OK)
        bench_fail("cannot load %s", name);
    return bank;
}

ear_engine *bench_engine(const ear_engine_config *config) {
    ear_engine *engine;
    ear_simd simd;
    if (!ear_simd_choose(config->simd, &simd))
        return NULL;
    if (ear_engine_create(config, &engine) != EAR_OK)
        bench_fail("cannot create an engine");
    return engine;
}
