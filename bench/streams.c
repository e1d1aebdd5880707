// 32 ten-minute stereo Vorbis streams, played in real time from a bank file: the process's peak memory, and underruns.
//
// Encoding 32 such clips would take minutes, so the streams play one clip from 32 places, each with its own decoder and
// buffer. The bank holds 31 short streamed clips too, so that 32 heads are in memory.
#include "harness.h"

#include "base/thread.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { RATE = 48000, STREAMS = 32, CLIP_SECONDS = 600, PLAY_SECONDS = 10, BLOCK_FRAMES = 512, VOLUME_DB = -20 };

/// Returns only on failure.
static void become_builder(void) {
    FILE *file = bench_create_file("streams.yaml");
    fputs("settings: {encoding: vorbis}\nevents:\n", file);
    for (uint32_t index = 0; index < STREAMS; index++) {
        char name[32];
        snprintf(name, sizeof name, "clip%u.wav", index);
        bench_write_clip(name, &(bench_clip){RATE, 2, RATE * (index == 0 ? CLIP_SECONDS : 1), .seed = index});
        fprintf(file, "  clip%u: {play: {clip: %s, stream: true, volume_db: %d}}\n", index, name, VOLUME_DB);
    }
    fclose(file);
    if (chdir(bench_path("")) == 0)
        execl(EARSHOT_COMMAND, "earshot", "build", "streams.yaml", "-o", "streams.bank", (char *)NULL);
}

/// In another process, so that the encoder's memory is not counted.
static void build_bank_apart(void) {
    bench_path("");
    pid_t builder = fork();
    if (builder == 0) {
        become_builder();
        _exit(1);
    }
    int status = 0;
    if (builder < 0 || waitpid(builder, &status, 0) < 0 || status != 0)
        bench_fail("cannot build streams.bank");
}

/// Returns the mean square of the output.
static double play_in_real_time(ear_engine *engine) {
    const double block_seconds = (double)BLOCK_FRAMES / RATE, start = ear_seconds_now();
    double energy = 0;
    for (int block = 1; block * block_seconds <= PLAY_SECONDS; block++) {
        float frames[BLOCK_FRAMES * 2];
        ear_update(engine, (float)block_seconds);
        ear_mix(engine, frames, BLOCK_FRAMES);
        for (size_t i = 0; i < COUNT_OF(frames); i++)
            energy += (double)frames[i] * frames[i];
        double early = start + block * block_seconds - ear_seconds_now();
        if (early > 0)
            ear_sleep(early);
    }
    return energy / (2.0 * PLAY_SECONDS * RATE);
}

/// getrusage() would also count whichever program started this one.
static double peak_megabytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    double kilobytes = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            kilobytes = strtod(line + 6, NULL);
    if (!status || fclose(status) != 0 || kilobytes == 0)
        bench_fail("cannot read /proc/self/status");
    return kilobytes * 1024 / 1e6;
}

int main(void) {
    if (!bench_wants("32 Vorbis streams"))
        return 0;
    build_bank_apart();
    ear_bank *bank;
    if (ear_bank_open(bench_path("streams.bank"), NULL, &bank) != EAR_OK)
        return 1;
    ear_engine *engine = bench_engine(&(ear_engine_config){.bank = bank});
    ear_bank_close(bank);
    for (int index = 0; index < STREAMS; index++)
        ear_post(engine, ear_id_of("clip0"),
                 &(ear_post_options){.start_offset = (CLIP_SECONDS - 2.0 * PLAY_SECONDS) * index / STREAMS});
    clock_t before = clock();
    double power = play_in_real_time(engine), busy = (double)(clock() - before) / CLOCKS_PER_SEC;
    ear_engine_info info;
    ear_engine_get(engine, &info);
    double heard = power / (BENCH_CLIP_POWER * pow(10, VOLUME_DB / 10.0));
    if (info.streams != STREAMS || info.mixed_voices != STREAMS || !(heard > STREAMS * 0.9))
        bench_fail("%u streams play, with the power of %.1f", info.streams, heard);
    bench_report("32 Vorbis streams: memory", peak_megabytes(), "MB, the whole process at its peak", 32);
    bench_report("32 Vorbis streams: time", busy / PLAY_SECONDS * 100, "% of a core, decoding and mixing", 0);
    bench_report("32 Vorbis streams: underruns", (double)info.stream_underruns,
                 info.stream_underruns ? "(MISSED)" : "(met)", 0);
    ear_engine_destroy(engine);
    return 0;
}
