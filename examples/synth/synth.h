// The parts that the demo's clips are made from.
#pragma once

#include <math.h>
#include <stdbool.h>

#define TAU 6.283185307179586

enum { RATE = 48000 };

typedef struct clip {
    float *samples; ///< Interleaved.
    int frame_count, channel_count;
} clip;

/// A silent clip. The program ends if there is no memory for it.
clip new_clip(double seconds, int channel_count);

/// Brings a clip to an RMS level, or lower if it would clip, writes it as NAME.wav and frees it. A one-shot fades in
/// and out over a few milliseconds.
void save_one_shot(clip sound, const char *name, double rms_db);

/// The same for a clip that holds a loop twice over. The first time round only settles its filters and echoes, so that
/// the second, which is kept, joins up with itself.
void save_loop(clip sound, const char *name, double rms_db);

/// From -1 to 1, and the same for the same two numbers.
double noise(int stream, int index);

/// A state-variable filter. All zeros is at rest.
typedef struct filter {
    double first, second;
    double low, band, high; ///< The outputs; `band` is 1 at the centre.
} filter;

filter *run_filter(filter *self, double input, double hz, double q);

/// Rises over `attack` and falls with the time constant `decay`; 0 before time 0.
static inline double strike(double time, double attack, double decay) {
    return time < 0 ? 0 : (1 - exp(-time / attack)) * exp(-time / decay);
}

void make_cars(void);
void make_commentary(void);
void make_surroundings(void);
