// How long a large bank takes to open.
#include "harness.h"

#include "project/project.h"

#include <stdlib.h>

enum { EVENTS = 5000, BUSES = 32, CLIPS = 64 };

typedef struct opening {
    char *bytes;
    size_t size;
    const char *path; ///< Opened instead of the bytes, if it is set.
} opening;

static bool write_bytes(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

/// Each event picks one of three clips, with its own levels, curve and bus.
static void write_project(uint32_t clip_frames) {
    for (int i = 0; i < CLIPS; i++) {
        char name[32];
        snprintf(name, sizeof name, "clip%d.wav", i);
        bench_write_clip(name, &(bench_clip){.rate = 48000, .channel_count = 1, .frame_count = clip_frames, .seed = i});
    }
    FILE *file = bench_create_file("bank.yaml");
    fputs("parameters: {speed: {max: 100}}\nbuses:\n", file);
    for (int i = 0; i < BUSES; i++)
        fprintf(file, "  bus%d: {volume_db: -3}\n", i);
    fputs("events:\n", file);
    for (int i = 0; i < EVENTS; i++)
        fprintf(file,
                "  world_object_impact_%d: {bus: bus%d, play: {random: [clip%d.wav, clip%d.wav, clip%d.wav], "
                "random_volume_db: [-%d, 0], attenuation: default, "
                "curves: [{parameter: speed, volume_db: [[0, -%d], [100, 0]]}]}}\n",
                i, i % BUSES, i % CLIPS, (i + 1) % CLIPS, (i + 2) % CLIPS, i % 7, i % 11);
    fclose(file);
}

static opening build_bank(uint32_t clip_frames) {
    write_project(clip_frames);
    opening built = {0};
    project source = {0};
    FILE *memory = open_memstream(&built.bytes, &built.size);
    if (ear_project_open(&source, bench_path("bank.yaml"), &(project_options){0}) != EAR_OK ||
        ear_project_write_bank(&source, &(ear_logger){0}, write_bytes, memory) != EAR_OK || fclose(memory) != 0)
        bench_fail("cannot build the bank");
    ear_project_close(&source);
    FILE *file = bench_create_file("large.bank");
    if (!write_bytes(file, built.bytes, built.size) || fclose(file) != 0)
        bench_fail("cannot write the bank");
    return built;
}

static void open_and_close(void *user) {
    const opening *self = user;
    ear_bank *bank;
    if ((self->path ? ear_bank_open(self->path, NULL, &bank)
                    : ear_bank_open_memory(self->bytes, self->size, NULL, NULL, NULL, &bank)) != EAR_OK)
        bench_fail("cannot open the bank");
    ear_bank_close(bank);
}

static void measure(const char *from_path, const char *from_memory, uint32_t clip_frames, double limit) {
    if (!bench_wants(from_path) && !bench_wants(from_memory))
        return;
    opening in_memory = build_bank(clip_frames), on_disk = {.path = bench_path("large.bank")};
    contender ways[] = {{.name = from_path, .round = open_and_close, .user = &on_disk},
                        {.name = from_memory, .round = open_and_close, .user = &in_memory}};
    bench_race(ways, COUNT_OF(ways));
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        bench_report(ways[i].name, bench_nanoseconds(&ways[i], 1e6), "ms to open and close", limit);
    free(in_memory.bytes);
}

int main(void) {
    measure("bank of 5,000 events, cached file", "bank of 5,000 events, memory", 64, 5);
    measure("bank with 32 MB of PCM, cached file", "bank with 32 MB of PCM, memory", 250000, 0);
    return 0;
}
