// A commentator, from a small formant synthesiser.
#include "synth.h"

#include <stddef.h>

typedef struct phone {
    char letter;
    double seconds;
    double formants[3];
    double voice, hiss, hiss_hz;
} phone;

// clang-format off
static const phone phones[] = {
    {'a', 0.13, {700, 1700, 2450}, 1, 0, 0},          // and
    {'A', 0.13, {730, 1150, 2450}, 1, 0, 0},          // the start of "nitro"
    {'e', 0.12, {520, 1850, 2500}, 1, 0, 0},          // there
    {'i', 0.08, {380, 2050, 2650}, 1, 0, 0},          // in
    {'o', 0.13, {500, 880, 2400}, 1, 0, 0},           // the start of "over"
    {'u', 0.08, {330, 950, 2250}, 1, 0, 0},           // into
    {'U', 0.11, {640, 1200, 2400}, 1, 0, 0},          // tunnel
    {'@', 0.06, {500, 1450, 2450}, 0.8, 0, 0},        // the
    {'w', 0.08, {300, 620, 2200}, 0.5, 0, 0},
    {'r', 0.07, {340, 1080, 1400}, 0.6, 0, 0},
    {'l', 0.08, {350, 1000, 2800}, 0.5, 0, 0},
    {'n', 0.07, {250, 1550, 2600}, 0.3, 0, 0},
    {'d', 0.04, {220, 1650, 2600}, 0.08, 0, 0},
    {'g', 0.06, {220, 1900, 2100}, 0.06, 0.05, 2000},
    {'D', 0.05, {280, 1350, 2550}, 0.2, 0.05, 5000},  // the
    {'v', 0.06, {240, 1100, 2100}, 0.2, 0.05, 4000},
    {'z', 0.10, {250, 1450, 2550}, 0.2, 0.3, 5200},
    {'t', 0.05, {380, 1650, 2600}, 0, 0.35, 4200},
    {'h', 0.06, {400, 1950, 2600}, 0, 0.15, 1900},
    {' ', 0.05, {400, 1550, 2550}, 0, 0, 0},          // the hold before a t, or a breath
};
// clang-format on

static const phone *find_phone(char letter) {
    size_t i = 0;
    while (i + 1 < sizeof phones / sizeof *phones && phones[i].letter != letter)
        i++;
    return &phones[i];
}

static void approach(double *value, double target, double seconds) {
    *value += (target - *value) / (seconds * RATE);
}

/// A `!` before a sound stresses it: it is longer, and the pitch leaps.
static void say(const char *name, const char *line) {
    static const double bandwidths[] = {80, 110, 160};
    clip sound = new_clip(4, 1);
    phone now = *find_phone(' ');
    filter formants[3] = {0}, fourth = {0}, hiss = {0};
    double phase = 0, pitch_hz = 150, flow_before = 0;
    int frame = 0;
    for (const char *c = line; *c; c++) {
        bool stressed = *c == '!';
        c += stressed;
        const phone *target = find_phone(*c);
        for (int end = frame + (int)(target->seconds * (stressed ? 1.6 : 1) * RATE); frame < end; frame++) {
            approach(&pitch_hz, stressed ? 215 : 155 - 18.0 * frame / RATE, 0.07);
            approach(&now.voice, target->voice, 0.01);
            approach(&now.hiss, target->hiss, 0.006);
            now.hiss_hz = target->hiss > 0 ? target->hiss_hz : fmax(now.hiss_hz, 1000);
            phase = fmod(phase + pitch_hz * (1 + 0.008 * noise(70, frame / 400)) / RATE, 1);
            // The vocal folds open slowly and shut fast, and the lips pass on the flow's rate of change.
            double open = phase / 0.6, flow = open < 1 ? open * open * (1 - open) : 0;
            double wave = ((flow - flow_before) * RATE / pitch_hz + 0.06 * noise(71, frame)) * now.voice;
            flow_before = flow;
            for (int i = 0; i < 3; i++) {
                approach(&now.formants[i], target->formants[i], 0.022);
                wave = run_filter(&formants[i], wave, now.formants[i], now.formants[i] / bandwidths[i])->low;
            }
            wave = run_filter(&fourth, wave, 3400, 12)->low;
            sound.samples[frame] =
                (float)(wave + 5 * now.hiss * run_filter(&hiss, noise(72, frame), now.hiss_hz, 2)->band);
        }
    }
    sound.frame_count = frame;
    save_one_shot(sound, name, -18);
}

void make_commentary(void) {
    say("say_away", "andDer@w!eii  ");
    say("say_gravel", "ov@rD@gr!av@l  ");
    say("say_tunnel", "!in tuD@ t!Un@l  ");
    say("say_nitro", "n!Ai trou  ");
    say("say_wins", "andhiiw!innz  ");
}
