// Gathering what a plot shows.
#include "plot.h"

#include "base/memory.h"
#include "base/units.h"

static const ear_allocator heap = {0};
static const double LONGEST_GAP_SECONDS = 0.01; // Between two readings of the meters.
static const float HEARD_GAIN = 1e-4f;

static void add_sound(plot *self, const ear_trace *trace, double time) {
    uint32_t event = 0;
    while (event < self->event_count && self->events[event] != trace->event)
        event++;
    if (event == PLOT_MAX_EVENTS || self->sound_count == PLOT_MAX_SOUNDS) {
        self->sounds_left_out++;
        return;
    }
    self->events[event] = trace->event;
    self->event_count += event == self->event_count;
    self->sounds[self->sound_count++] = (plot_sound){.handle = trace->sound, .event = event, .posted = time};
    self->sound_in_slot[trace->sound.slot] = self->sound_count;
}

static void note_decision(void *user, const ear_trace *trace) {
    plot *self = user;
    if (!ear_reserve(&heap, (void *)&self->sound_in_slot, &self->slot_capacity, (size_t)trace->sound.slot + 1,
                     sizeof *self->sound_in_slot)) {
        self->out_of_memory = true;
        return;
    }
    double time = fmin((double)trace->frame / self->sample_rate, self->duration);
    uint32_t *number = &self->sound_in_slot[trace->sound.slot];
    if (trace->kind == EAR_TRACE_POSTED)
        add_sound(self, trace, time);
    if (!*number)
        return;
    plot_sound *sound = &self->sounds[*number - 1];
    if (trace->kind == EAR_TRACE_STARTED) {
        sound->has_started = true;
        sound->started = time;
    } else if (trace->kind == EAR_TRACE_FINISHED) {
        sound->has_finished = true;
        sound->finished = time;
        sound->reason = trace->reason;
        *number = 0;
    }
}

plot *plot_create(ear_engine *engine, double duration) {
    plot *self = ear_allocate(&heap, 1, sizeof *self);
    if (!self || ear_observer_add(engine, &(ear_observer){.trace = note_decision, .user = self}) != EAR_OK) {
        ear_release(&heap, self);
        return NULL;
    }
    ear_engine_info info;
    ear_engine_get(engine, &info);
    self->engine = engine;
    self->duration = fmax(duration, 1e-3);
    self->sample_rate = info.sample_rate;
    return self;
}

void plot_destroy(plot *self) {
    if (!self)
        return;
    ear_release(&heap, self->spans);
    ear_release(&heap, self->sound_in_slot);
    ear_release(&heap, self->readings);
    ear_release(&heap, self);
}

static void raise_columns(float *columns, uint32_t first, uint32_t last, float value) {
    for (uint32_t column = first; column <= last; column++)
        columns[column] = max_float(columns[column], value);
}

static plot_bus *find_bus(plot *self, const ear_bus_info *reading) {
    for (uint32_t i = 0; i < self->bus_count; i++)
        if (self->buses[i].id == reading->id)
            return &self->buses[i];
    if (reading->parent && reading->peak < HEARD_GAIN)
        return NULL;
    if (self->bus_count == PLOT_MAX_BUSES) {
        self->buses_left_out = true;
        return NULL;
    }
    plot_bus *bus = &self->buses[self->bus_count++];
    bus->id = reading->id;
    bus->parent = reading->parent;
    return bus;
}

static void measure_buses(plot *self, uint32_t first, uint32_t last) {
    uint32_t count = ear_bus_list(self->engine, self->readings, self->reading_capacity);
    if (count > self->reading_capacity) {
        if (!ear_reserve(&heap, (void *)&self->readings, &self->reading_capacity, count, sizeof *self->readings)) {
            self->out_of_memory = true;
            return;
        }
        ear_bus_list(self->engine, self->readings, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        plot_bus *bus = find_bus(self, &self->readings[i]);
        if (bus) {
            raise_columns(bus->peak, first, last, self->readings[i].peak);
            raise_columns(bus->rms, first, last, self->readings[i].rms);
        }
    }
}

static void measure_sound(plot *self, uint32_t index, uint32_t first, uint32_t last) {
    plot_sound *sound = &self->sounds[index];
    ear_sound_info info;
    if (ear_sound_get(self->engine, sound->handle, &info) != EAR_OK || !(info.paused || info.is_virtual))
        return;
    plot_span *span = sound->span ? &self->spans[sound->span - 1] : NULL;
    if (span && span->paused == info.paused && span->last_column + 1 >= first) {
        span->last_column = last;
    } else if (ear_reserve(&heap, (void *)&self->spans, &self->span_capacity, self->span_count + 1, sizeof *span)) {
        self->spans[self->span_count++] = (plot_span){index, first, last, info.paused};
        sound->span = self->span_count;
    } else {
        self->out_of_memory = true;
    }
}

void plot_measure(plot *self, double time) {
    uint32_t last = (uint32_t)fmin(time / self->duration * PLOT_COLUMNS, PLOT_COLUMNS - 1);
    bool new_column = last >= self->columns_done;
    if (!new_column && time < self->next_reading)
        return;
    uint32_t first = new_column ? self->columns_done : last;
    self->columns_done = last + 1;
    self->next_reading = time + LONGEST_GAP_SECONDS;

    ear_engine_info info;
    ear_engine_get(self->engine, &info);
    raise_columns(self->real_voices, first, last, (float)info.real_voices);
    raise_columns(self->voices, first, last, (float)(info.real_voices + info.virtual_voices));
    measure_buses(self, first, last);
    for (uint32_t slot = 0; new_column && slot < self->slot_capacity; slot++)
        if (self->sound_in_slot[slot])
            measure_sound(self, self->sound_in_slot[slot] - 1, first, last);
}
