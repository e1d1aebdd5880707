// A picture of a render: the level of each bus, and the life of each sound.
#pragma once

#include <earshot/earshot.h>

#include <stdio.h>

enum {
    PLOT_COLUMNS = 1000, ///< Levels and states are kept once for each, however long the scene.
    PLOT_MAX_BUSES = 32,
    PLOT_MAX_EVENTS = 64,
    PLOT_MAX_SOUNDS = 20000,
};

typedef struct plot_bus {
    ear_id id, parent;
    float peak[PLOT_COLUMNS], rms[PLOT_COLUMNS]; ///< Linear.
} plot_bus;

/// Times are in seconds.
typedef struct plot_sound {
    ear_sound handle;
    uint32_t event; ///< In the plot's list.
    uint32_t lane;  ///< Among its event's sounds; chosen when it is drawn.
    uint32_t span;  ///< Its latest, from 1.
    double posted, started, finished;
    bool has_started, has_finished;
    ear_end_reason reason;
} plot_sound;

/// Columns in which a sound was not heard.
typedef struct plot_span {
    uint32_t sound, first_column, last_column;
    bool paused; ///< Otherwise virtual.
} plot_span;

typedef struct plot {
    ear_engine *engine;
    double duration;
    uint32_t sample_rate;
    uint32_t columns_done;
    double next_reading;

    float real_voices[PLOT_COLUMNS], voices[PLOT_COLUMNS];
    plot_bus buses[PLOT_MAX_BUSES]; ///< Those that have been heard.
    ear_id events[PLOT_MAX_EVENTS];
    plot_sound sounds[PLOT_MAX_SOUNDS];
    plot_span *spans;
    uint32_t bus_count, event_count, sound_count, span_count, span_capacity;
    bool buses_left_out;
    uint64_t sounds_left_out;

    uint32_t *sound_in_slot; ///< From 1.
    ear_bus_info *readings;
    uint32_t slot_capacity, reading_capacity;
    bool out_of_memory;
} plot;

/// Watches an engine until that is destroyed. NULL if memory ran out.
plot *plot_create(ear_engine *engine, double duration);

/// Accepts NULL.
void plot_destroy(plot *self);

/// Call after each mix, with the seconds mixed so far.
void plot_measure(plot *self, double time);

/// Writes the SVG.
void plot_draw(plot *self, FILE *stream, const char *title, const char *subtitle);
