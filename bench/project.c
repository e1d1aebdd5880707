// Loading a YAML project, at two sizes to show how the time grows.
#include "harness.h"

enum { ROUNDS = 7, SMALL = 5000, LARGE = 50000 };

static void write_project(const char *name, int event_count) {
    FILE *file = bench_create_file(name);
    (void)fputs("buses: {effects: }\nevents:\n", file);
    for (int i = 0; i < event_count; i++)
        (void)fprintf(file,
                      "  event_%d:\n    bus: effects\n    cooldown: 50 ms\n    play:\n"
                      "      random: [0.wav, 1.wav, {clip: 0.wav, volume_db: -3}]\n"
                      "      random_pitch_cents: [-50, 50]\n      attenuation: default\n",
                      i);
    if (fclose(file) != 0)
        bench_fail("cannot write %s", name);
}

static double time_load(const char *name) {
    double start = bench_seconds();
    ear_bank_close(bench_load(name));
    return bench_seconds() - start;
}

int main(void) {
    if (!bench_wants("project of 50,000 events"))
        return 0;
    bench_write_clip("0.wav", &(bench_clip){48000, 1, 480, false, 0});
    bench_write_clip("1.wav", &(bench_clip){48000, 1, 480, false, 1});
    write_project("small.yaml", SMALL);
    write_project("large.yaml", LARGE);
    double seconds[ROUNDS], ratios[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        seconds[i] = time_load("large.yaml");
        ratios[i] = seconds[i] / time_load("small.yaml");
    }
    bench_report("project of 50,000 events, load", bench_median(seconds, ROUNDS) * 1e3, "ms", 0);
    bench_report("project of 50,000 events, over 5,000", bench_median(ratios, ROUNDS), "times", 12);
    return 0;
}
