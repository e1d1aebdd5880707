// Engines, tyres and the other noises of a car.
#include "synth.h"

#include <stdio.h>

// Long enough not to be heard repeating, and a whole number of cycles at each of the engine's speeds.
#define LOOP_SECONDS 2.4

enum { LOOP_FRAMES = (int)(LOOP_SECONDS * RATE + 0.5), CYLINDERS = 8, PIPE_FRAMES = 331 };

/// The pressure in a V8's exhaust. Its cylinders differ a little in strength and timing, which gives the burble under
/// the firing note; off load they are weaker and less even.
static double exhaust_pulses(int frame, int rpm, bool on_load) {
    static const double strengths[CYLINDERS] = {1, 0.72, 0.9, 0.62, 0.97, 0.8, 0.66, 0.86};
    static const double delays[CYLINDERS] = {0, 0.12, 0.02, 0.2, 0.05, 0.01, 0.15, 0.08};
    double firings_a_second = rpm / 120.0 * CYLINDERS, now = frame * firings_a_second / RATE, sum = 0;
    int firing_count = (int)lround(firings_a_second * LOOP_SECONDS);
    double width = fmin((on_load ? 0.00018 : 0.0003) * firings_a_second, on_load ? 0.035 : 0.055);
    for (int back = 0; back < 3; back++) {
        int firing = (int)now - back, which = (firing + firing_count) % firing_count;
        double age = (now - firing - delays[which % CYLINDERS] - 0.006 * (1 + noise(1, which))) / width;
        if (age > 0)
            sum +=
                strengths[which % CYLINDERS] * (1 + (on_load ? 0.1 : 0.22) * noise(rpm, which)) * age * age * exp(-age);
    }
    return sum;
}

static void make_engine(int rpm, bool on_load) {
    clip sound = new_clip(2 * LOOP_SECONDS, 1);
    filter steady = {0}, boom = {0}, bark = {0}, rasp = {0}, breath = {0}, top = {0}, offset = {0};
    double pipe[PIPE_FRAMES] = {0};
    for (int i = 0; i < sound.frame_count; i++) {
        double pulses = exhaust_pulses(i % LOOP_FRAMES, rpm, on_load);
        double gas = run_filter(&breath, noise(rpm + on_load, i % LOOP_FRAMES), 2200, 0.6)->band * pulses;
        double wave = run_filter(&steady, pulses, 35, 0.7)->high + 0.25 * gas;
        // The pipe's open end sends each pulse back inverted.
        wave = pipe[i % PIPE_FRAMES] = wave - 0.35 * pipe[i % PIPE_FRAMES];
        wave = 0.5 * wave + run_filter(&boom, wave, 140, 1.5)->band + run_filter(&bark, wave, 520, 2)->band +
               (on_load ? 1.6 : 0.5) * run_filter(&rasp, wave, 1700, 1.5)->band;
        wave = run_filter(&top, tanh(wave * (on_load ? 2 : 1.2)), on_load ? 6500 : 3500, 0.6)->low;
        sound.samples[i] = (float)run_filter(&offset, wave, 30, 0.7)->high;
    }
    char name[32];
    (void)snprintf(name, sizeof name, "engine_%s_%d", on_load ? "on" : "off", rpm);
    save_loop(sound, name, -16);
}

/// Slow wandering between -1 and 1 that repeats with the loop.
static double wander(int stream, int frame, int knot_count) {
    double place = (double)(frame % LOOP_FRAMES) * knot_count / LOOP_FRAMES, share = place - floor(place);
    share = share * share * (3 - 2 * share);
    return noise(stream, (int)place) * (1 - share) + noise(stream, ((int)place + 1) % knot_count) * share;
}

static void make_tyres(void) {
    clip asphalt = new_clip(2 * LOOP_SECONDS, 1), gravel = new_clip(2 * LOOP_SECONDS, 1);
    clip kerb = new_clip(2 * LOOP_SECONDS, 1);
    filter hiss = {0}, rumble = {0}, stones = {0}, thump = {0}, rattle = {0};
    double stone = 0, stone_hz = 2000;
    for (int i = 0; i < asphalt.frame_count; i++) {
        int frame = i % LOOP_FRAMES;
        double white = noise(20, frame), low = run_filter(&rumble, white, 130, 1)->band;
        double roll = run_filter(&hiss, white, 900, 0.9)->band * (1 + 0.15 * wander(21, i, 40)) + 2.5 * low;
        asphalt.samples[i] = (float)roll;

        stone *= 0.992;
        if (noise(22, frame) > 0.992) {
            stone = pow(fabs(noise(23, frame)), 3);
            stone_hz = 2600 * exp2(1.3 * noise(24, frame));
        }
        gravel.samples[i] = (float)(3 * run_filter(&stones, stone * white, stone_hz, 1.5)->band + 3 * low + 0.3 * roll);

        double ridge = strike(fmod(frame * 35.0 / RATE, 1) / 35, 0.0005, 0.004);
        kerb.samples[i] = (float)(2 * run_filter(&thump, ridge, 110, 2)->band +
                                  run_filter(&rattle, ridge * white, 700, 2)->band + 0.4 * roll);
    }
    save_loop(asphalt, "tyres_asphalt", -20);
    save_loop(gravel, "tyres_gravel", -18);
    save_loop(kerb, "tyres_kerb", -16);
}

static void make_skid(void) {
    clip sound = new_clip(1.1, 1);
    filter scrub = {0};
    double phase = 0;
    for (int i = 0; i < sound.frame_count; i++) {
        double time = (double)i / RATE;
        phase += TAU * (1150 - 180 * time + 45 * wander(30, i, 70) + 25 * wander(31, i, 500)) / RATE;
        double squeal = (sin(phase) + 0.45 * sin(2 * phase) + 0.2 * sin(3 * phase)) * (1 + 0.4 * wander(32, i, 110));
        sound.samples[i] = (float)((squeal + 2 * run_filter(&scrub, noise(33, i), 1500, 1)->band) *
                                   pow(sin(TAU / 2 * i / sound.frame_count), 0.8));
    }
    save_one_shot(sound, "skid", -18);
}

/// A thump and a crack: unburnt fuel in the exhaust or, duller, a gear going home.
static void make_bang(const char *kind, int number, double thump_hz, double crack_hz, double decay) {
    clip sound = new_clip(8 * decay, 1);
    filter crack = {0};
    double tune = exp2(0.3 * noise(40, number)), echo = 0.02 + 0.012 * noise(41, number);
    for (int i = 0; i < sound.frame_count; i++) {
        double time = (double)i / RATE;
        double burst = strike(time, 0.0002, decay / 4) + 0.4 * strike(time - echo, 0.0005, decay / 2);
        sound.samples[i] = (float)tanh(sin(TAU * thump_hz * tune * time) * strike(time, 0.001, decay) +
                                       4 * run_filter(&crack, burst * noise(number, i), crack_hz * tune, 0.7)->band);
    }
    char name[32];
    (void)snprintf(name, sizeof name, "%s_%d", kind, number);
    save_one_shot(sound, name, -17);
}

// It peaks 0.8 s in, which is what lets a timed post put the peak on the moment of passing.
static void make_pass_by(void) {
    clip sound = new_clip(1.8, 1);
    filter air = {0};
    for (int i = 0; i < sound.frame_count; i++) {
        double ahead = 0.8 - (double)i / RATE;
        double level = sin(TAU / 2 * i / sound.frame_count) / (1 + ahead * ahead / 0.02);
        sound.samples[i] =
            (float)(run_filter(&air, noise(50, i), 1000 * exp2(1.2 * tanh(ahead * 6)), 1.1)->band * level);
    }
    save_one_shot(sound, "pass_by", -20);
}

static void make_nitro(void) {
    clip start = new_clip(0.6, 1), burn = new_clip(2 * LOOP_SECONDS, 1);
    filter valve = {0}, jet = {0}, whistle = {0}, roar = {0};
    for (int i = 0; i < start.frame_count; i++) {
        double time = (double)i / RATE;
        start.samples[i] =
            (float)(run_filter(&valve, noise(60, i), 700 * exp2(5 * time), 1.2)->band * strike(time, 0.02, 0.3) +
                    0.5 * sin(TAU * 55 * time) * strike(time, 0.004, 0.12));
    }
    for (int i = 0; i < burn.frame_count; i++) {
        double white = noise(61, i % LOOP_FRAMES);
        burn.samples[i] =
            (float)(0.5 * run_filter(&jet, white, 4500, 1)->band + 1.5 * run_filter(&whistle, white, 3100, 30)->band +
                    3 * run_filter(&roar, white, 110, 0.8)->band * (1 + 0.5 * wander(62, i, 60)));
    }
    save_one_shot(start, "nitro_start", -16);
    save_loop(burn, "nitro_burn", -20);
}

void make_cars(void) {
    static const int speeds[] = {1200, 2400, 3600, 5000, 7200};
    for (unsigned i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        make_engine(speeds[i], true);
        make_engine(speeds[i], false);
    }
    for (int number = 1; number <= 4; number++)
        make_bang("afterfire", number, 85, 1500, 0.035);
    for (int number = 1; number <= 2; number++)
        make_bang("shift", number, 130, 600, 0.018);
    make_tyres();
    make_skid();
    make_pass_by();
    make_nitro();
}
