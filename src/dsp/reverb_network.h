// The reverb's network, which runs in blocks of a fixed size whatever the calls' sizes.
//
//     input -> 4 x (8 delays, mixed) -> + -> 16 delays -> shelves -> rotations -> mixed -+
//                                       ^ \-> shelf -> output                            |
//                                       +------------------------------------------------+
//
// Every mix is orthogonal and every delay loses in proportion to its length, so the response is that of a lossless
// network times an exact exponential. Slowly turning rotations move the network's resonances about, as modulated delays
// would, but with no interpolation to dull the tail or shorten it.
#pragma once

#include "base/units.h"
#include "dsp/simd.h"

enum { REVERB_BLOCK = 64, REVERB_LINES = 16, DIFFUSER_STAGES = 4, DIFFUSER_LINES = 8 };

/// A delay. A copy of its first block follows its last, so that a block is read in one run from anywhere.
typedef struct reverb_ring {
    float *samples;
    uint32_t capacity; ///< Whole blocks, and at least a block more than `length`.
    uint32_t length, position;
} reverb_ring;

/// What changes over time. Each value moves in a straight line through a block.
typedef struct reverb_gains {
    float diffuser[DIFFUSER_STAGES][DIFFUSER_LINES];
    float direct[REVERB_LINES], smoothed[REVERB_LINES]; ///< A shelf: its input's share, and its low-passed input's.
    float output_direct, output_smoothed;
    float cosines[REVERB_LINES / 2], sines[REVERB_LINES / 2];
} reverb_gains;

typedef struct reverb_network {
    float input[MAX_CHANNELS][REVERB_BLOCK], output[MAX_CHANNELS][REVERB_BLOCK];
    float shelf_states[REVERB_LINES], output_states[MAX_CHANNELS];
    reverb_gains from, to;
    reverb_ring diffusers[DIFFUSER_STAGES][DIFFUSER_LINES], lines[REVERB_LINES];
    float shelf_pole;
    float output_gains[MAX_CHANNELS];
    uint32_t channel_count;
} reverb_network;

typedef struct reverb_kernels {
    /// Turns a block of `input` into one of `output`. Returns the loudest sample that entered the lines.
    float (*run)(reverb_network *network);
} reverb_kernels;
