// The crowd, the start lights, the menu and the music.
#include "synth.h"

#include <stddef.h>

static void make_crowd(void) {
    enum { VOICES = 12, LOOP_FRAMES = 4 * RATE };
    clip sound = new_clip(8, 1);
    filter voices[VOICES] = {0}, top = {0};
    for (int i = 0; i < sound.frame_count; i++) {
        double turn = TAU * i / LOOP_FRAMES, sum = 0;
        for (int v = 0; v < VOICES; v++) {
            double swell = sin((1 + v % 5) * turn + 9 * noise(80, v));
            double hz = 850 * exp2(1.2 * noise(81, v) + 0.15 * swell);
            sum += run_filter(&voices[v], noise(100 + v, i % LOOP_FRAMES), hz, 7)->band * (1 + 0.6 * swell);
        }
        sound.samples[i] = (float)run_filter(&top, sum, 3000, 0.7)->low;
    }
    save_loop(sound, "crowd", -20);
}

/// Two notes, the second `gap` seconds after the first.
static void make_beep(const char *name, double first_hz, double second_hz, double gap, double decay) {
    clip sound = new_clip(gap + 6 * decay, 1);
    for (int i = 0; i < sound.frame_count; i++) {
        double time = (double)i / RATE;
        sound.samples[i] = (float)(sin(TAU * first_hz * time) * strike(time, 0.003, decay) +
                                   sin(TAU * second_hz * time) * strike(time - gap, 0.003, decay));
    }
    save_one_shot(sound, name, -20);
}

static double note_hz(int semitones_above_a1) {
    return 55 * exp2(semitones_above_a1 / 12.0);
}

/// A sawtooth whose upper partials die first.
static double pluck(double hz, double age, double decay) {
    double sum = 0;
    for (int partial = 1; partial <= 10; partial++)
        sum += sin(TAU * hz * partial * age) / partial * exp(-age * partial / (4 * decay));
    return sum * strike(age, 0.002, decay);
}

// Four bars of A minor, F, C and G at 150 beats a minute.
static void make_music(void) {
    enum { STEP_FRAMES = RATE / 10, STEPS = 64, ECHO_FRAMES = 3 * STEP_FRAMES };
    static const int chords[4][3] = {{0, 3, 7}, {-4, 0, 3}, {3, 7, 10}, {-2, 2, 5}};
    static float echo[ECHO_FRAMES];
    clip sound = new_clip(2.0 * STEPS * STEP_FRAMES / RATE, 2);
    filter hat = {0}, snare = {0};
    for (int i = 0; i < sound.frame_count; i++) {
        int frame = i % (STEPS * STEP_FRAMES), step = frame / STEP_FRAMES;
        const int *chord = chords[step / 16];
        double age = (double)(frame % STEP_FRAMES) / RATE, beat_age = age + step % 4 * 0.1;
        double gate = fmin((0.1 - age) / 0.01, 1), white = noise(90, frame);
        double kick = sin(TAU * (48 * beat_age + 2.2 * (1 - exp(-beat_age / 0.025)))) * strike(beat_age, 0.0005, 0.07);
        double drums =
            1.3 * kick +
            0.2 * run_filter(&hat, white, 9000, 1.5)->band * strike(age, 0.0005, step % 4 == 2 ? 0.025 : 0.008) +
            1.2 * run_filter(&snare, white, 1900, 0.8)->band * (step % 8 >= 4) * strike(beat_age, 0.0005, 0.06);
        double bass = step % 4 ? 0.6 * gate * pluck(note_hz(chord[0] + (step % 4 == 3 ? 12 : 0)), age, 0.09) : 0;
        double lead = 0.3 * gate * pluck(note_hz(36 + chord[step % 16 % 3] - (step % 16 % 6 < 3 ? 12 : 0)), age, 0.05);
        double late = echo[i % ECHO_FRAMES];
        echo[i % ECHO_FRAMES] = (float)(0.6 * lead + 0.3 * late);
        sound.samples[2 * (size_t)i] = (float)(drums + bass + lead + 0.3 * late);
        sound.samples[2 * (size_t)i + 1] = (float)(drums + bass + 0.6 * lead + late);
    }
    save_loop(sound, "music", -18);
}

void make_surroundings(void) {
    make_crowd();
    make_beep("light_red", 440, 880, 0, 0.09);
    make_beep("light_green", 880, 1760, 0, 0.2);
    make_beep("menu_open", 880, 587, 0.07, 0.05);
    make_beep("menu_move", 1175, 2350, 0, 0.015);
    make_beep("menu_close", 587, 880, 0.07, 0.05);
    make_music();
}
