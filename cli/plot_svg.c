// Drawing a plot.
#include "base/units.h"
#include "cli.h"
#include "plot.h"
#include "yaml/reader.h"

enum {
    MARGIN = 24,
    LEFT = 200, ///< Where time 0 is; a column is one unit wide.
    WIDTH = LEFT + PLOT_COLUMNS + 96,
    HEADER_HEIGHT = 72,
    HEADING_HEIGHT = 36,
    LEVEL_HEIGHT = 40,
    ROW_GAP = 6,
    AXIS_HEIGHT = 24,
    LANE_HEIGHT = 8,
    MAX_LANES = 12, ///< Of one event. Further sounds are drawn over these.
    LABEL_CHARACTERS = 24,
    INDENT = 12,
    FLOOR_DB = -60,
};

static const char STYLE[] =
    "text{font:12px system-ui,'Segoe UI','DejaVu Sans',sans-serif;fill:#222b36}"
    ".title{font-size:18px;font-weight:600}.heading{font-size:13px;font-weight:600}.note{fill:#66717f;font-size:11px}"
    ".middle{text-anchor:middle}.row{fill:#f3f5f8}.grid{stroke:#222b36;stroke-opacity:.09}"
    ".peak{fill:#a9c8ec}.rms,.real{fill:#2f6fbd}.virtual{fill:#f2c46b}.paused{fill:#b4bcc7}.waiting{fill:#66717f}"
    ".stolen{fill:#7a3fb0}.refused,.over{fill:#d1343b}";

typedef struct canvas {
    plot *plot;
    FILE *stream; ///< NULL while only the height is being worked out.
    int y;
} canvas;

// A failed write shows on the stream.
PRINTF_LIKE(2, 3) static void emit(const canvas *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (self->stream)
        (void)vfprintf(self->stream, format, values);
    va_end(values);
}

static void emit_text(const canvas *self, const char *text, int most_characters) {
    char clean[1024];
    (void)snprintf(clean, sizeof clean, "%s", text ? text : "?");
    ear_make_printable(clean);
    for (const char *c = clean; *c; c++) {
        if ((*c & 0xc0) != 0x80 && most_characters-- == 0) {
            emit(self, "…");
            return;
        }
        emit(self, strchr("<>&", *c) ? "&#%d;" : "%c", *c);
    }
}

static double x_of(const canvas *self, double time) {
    return LEFT + time / self->plot->duration * PLOT_COLUMNS;
}

/// The time between grid lines: 1, 2 or 5 times a power of ten.
static double tick_seconds(const canvas *self) {
    double least = self->plot->duration / 14, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static int tick_count(const canvas *self) {
    return (int)(self->plot->duration / tick_seconds(self) + 1e-9) + 1;
}

static void draw_axis(canvas *self) {
    for (int i = 0; i < tick_count(self); i++)
        emit(self, "<text class=\"note middle\" x=\"%.1f\" y=\"%d\">%g s</text>\n", x_of(self, i * tick_seconds(self)),
             self->y + 10, i * tick_seconds(self));
    self->y += AXIS_HEIGHT;
}

/// `legend` is pairs of a class and its meaning, and ends with NULL.
static void draw_heading(canvas *self, const char *heading, const char *const *legend) {
    self->y += HEADING_HEIGHT;
    int baseline = self->y - 12, x = LEFT;
    emit(self, "<text class=\"heading\" x=\"%d\" y=\"%d\">%s</text>\n", MARGIN, baseline, heading);
    for (; *legend; x += 34 + 13 * (int)strlen(legend[1]) / 2, legend += 2)
        emit(self,
             "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"10\" height=\"10\"/>"
             "<text class=\"note\" x=\"%d\" y=\"%d\">%s</text>\n",
             legend[0], x, baseline - 9, x + 15, baseline, legend[1]);
}

static void draw_row(const canvas *self, const char *label, int indent, int height, const char *figure) {
    int baseline = self->y + height / 2 + 4;
    emit(self, "<text x=\"%d\" y=\"%d\">", MARGIN + indent * INDENT, baseline);
    emit_text(self, label, LABEL_CHARACTERS - 2 * indent);
    emit(self, "</text><text class=\"note\" x=\"%d\" y=\"%d\">%s</text>\n", LEFT + PLOT_COLUMNS + 10, baseline, figure);
    emit(self, "<rect class=\"row\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/><path class=\"grid\" d=\"", LEFT,
         self->y, PLOT_COLUMNS, height);
    for (int i = 0; i < tick_count(self); i++)
        emit(self, "M%.1f %dv%d", x_of(self, i * tick_seconds(self)), self->y, height);
    emit(self, "\"/>\n");
}

static float largest(const float *columns) {
    float most = 0;
    for (int i = 0; i < PLOT_COLUMNS; i++)
        most = max_float(most, columns[i]);
    return most;
}

static float decibels(float gain) {
    return 20 * log10f(max_float(gain, 1e-10f));
}

/// Fills a row up to each column's value, out of `full`; or, where that is 0, up to its level in dB.
static void draw_area(const canvas *self, const char *class, const float *columns, float full) {
    emit(self, "<path class=\"%s\" transform=\"translate(%d %d) scale(1 -1)\" d=\"M0 0", class, LEFT,
         self->y + LEVEL_HEIGHT);
    float before = 0;
    for (int i = 0; i < PLOT_COLUMNS; i++) {
        float share = full > 0 ? columns[i] / full : 1 - decibels(columns[i]) / FLOOR_DB;
        float height = roundf(clamp_float(share, 0, 1) * LEVEL_HEIGHT * 10) / 10;
        if (height != before)
            emit(self, "H%dV%g", i, height);
        before = height;
    }
    emit(self, "H%dV0z\"/>\n", PLOT_COLUMNS);
}

static int find_parent(const plot *data, const plot_bus *bus) {
    for (uint32_t i = 0; i < data->bus_count; i++)
        if (data->buses[i].id == bus->parent)
            return (int)i;
    // A bus whose parent was never heard goes under the master, which is first.
    return bus->parent ? 0 : -1;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than PLOT_MAX_BUSES.
static void draw_buses_under(canvas *self, int parent, int depth) {
    for (uint32_t i = 0; i < self->plot->bus_count; i++) {
        const plot_bus *bus = &self->plot->buses[i];
        if (find_parent(self->plot, bus) != parent)
            continue;
        char figure[32] = "silent";
        if (largest(bus->peak) > 0)
            (void)snprintf(figure, sizeof figure, largest(bus->peak) > 1 ? "%+.1f dBFS" : "%.1f dBFS",
                           decibels(largest(bus->peak)));
        draw_row(self, ear_name(self->plot->engine, EAR_KIND_BUS, bus->id), depth < 6 ? depth : 6, LEVEL_HEIGHT,
                 figure);
        draw_area(self, "peak", bus->peak, 0);
        draw_area(self, "rms", bus->rms, 0);
        for (int column = 0; column < PLOT_COLUMNS; column++)
            if (bus->peak[column] > 1)
                emit(self, "<path class=\"over\" d=\"M%d %dh1v3h-1z\"/>", LEFT + column, self->y);
        self->y += LEVEL_HEIGHT + ROW_GAP;
        draw_buses_under(self, (int)i, depth + 1);
    }
}

static void draw_voices(canvas *self) {
    float most = largest(self->plot->voices);
    char figure[32];
    (void)snprintf(figure, sizeof figure, "most %.0f", most);
    draw_row(self, "all buses", 0, LEVEL_HEIGHT, figure);
    draw_area(self, "virtual", self->plot->voices, max_float(most, 1));
    draw_area(self, "real", self->plot->real_voices, max_float(most, 1));
    self->y += LEVEL_HEIGHT + ROW_GAP;
}

static double end_of(const plot *data, const plot_sound *sound) {
    return sound->has_finished ? sound->finished : data->duration;
}

/// Gives each of an event's sounds the first lane that is free, and returns how many lanes that takes.
static uint32_t choose_lanes(plot *data, uint32_t event, uint32_t *post_count) {
    double free_from[MAX_LANES] = {0}, pixel = data->duration / PLOT_COLUMNS;
    uint32_t lane_count = 1;
    for (plot_sound *sound = data->sounds; sound < data->sounds + data->sound_count; sound++) {
        if (sound->event != event)
            continue;
        uint32_t lane = 0;
        while (lane < MAX_LANES && free_from[lane] > sound->posted)
            lane++;
        sound->lane = lane < MAX_LANES ? lane : *post_count % MAX_LANES;
        free_from[sound->lane] = fmax(free_from[sound->lane], end_of(data, sound) + 2 * pixel);
        lane_count = sound->lane >= lane_count ? sound->lane + 1 : lane_count;
        ++*post_count;
    }
    return lane_count;
}

static void draw_bar(const canvas *self, const char *class, double from, double to, double y, double height) {
    emit(self, "<rect class=\"%s\" x=\"%.1f\" y=\"%g\" width=\"%.1f\" height=\"%g\"/>", class, from, y,
         fmax(to - from, 1.5), height);
}

static void draw_sound(const canvas *self, const plot_sound *sound, int top) {
    double end = end_of(self->plot, sound), start = sound->has_started ? sound->started : end;
    bool refused = sound->has_finished && sound->reason >= EAR_REFUSED_INVALID;
    bool stolen =
        sound->has_finished && (sound->reason == EAR_END_STOLEN_BY_LIMIT || sound->reason == EAR_END_STOLEN_BY_POOL);
    int y = top + (int)sound->lane * LANE_HEIGHT;
    emit(self, "<g><title>%.3f to %.3f s: %s%s</title>", sound->posted, end, refused ? "refused, " : "",
         sound->has_finished ? ear_end_reason_text(sound->reason) : "still playing");
    if (start > sound->posted || !sound->has_started)
        draw_bar(self, "waiting", x_of(self, sound->posted), x_of(self, start), y + 2.5, 1);
    if (sound->has_started)
        draw_bar(self, "real", x_of(self, start), x_of(self, end), y, LANE_HEIGHT - 2);
    if (refused || stolen)
        draw_bar(self, refused ? "refused" : "stolen", x_of(self, end) - 1.5, x_of(self, end) + 1.5, y - 1,
                 LANE_HEIGHT);
    emit(self, "</g>\n");
}

static void draw_event(canvas *self, uint32_t event) {
    plot *data = self->plot;
    uint32_t post_count = 0;
    int lanes_height = (int)choose_lanes(data, event, &post_count) * LANE_HEIGHT, height = lanes_height + 10;
    char figure[32];
    (void)snprintf(figure, sizeof figure, "%u post%s", post_count, post_count == 1 ? "" : "s");
    draw_row(self, ear_name(data->engine, EAR_KIND_EVENT, data->events[event]), 0, height, figure);
    int top = self->y + 6;
    for (uint32_t i = 0; i < data->sound_count; i++)
        if (data->sounds[i].event == event)
            draw_sound(self, &data->sounds[i], top);
    for (uint32_t i = 0; i < data->span_count; i++) {
        const plot_span *span = &data->spans[i];
        const plot_sound *sound = &data->sounds[span->sound];
        if (sound->event == event && sound->has_started)
            draw_bar(self, span->paused ? "paused" : "virtual",
                     fmax(LEFT + span->first_column, x_of(self, sound->started)),
                     fmin(LEFT + span->last_column + 1, x_of(self, end_of(data, sound))),
                     top + (int)sound->lane * LANE_HEIGHT, LANE_HEIGHT - 2);
    }
    self->y += height + ROW_GAP;
}

static void draw_sections(canvas *self) {
    const plot *data = self->plot;
    self->y = HEADER_HEIGHT;
    draw_heading(self, "Buses",
                 (const char *[]){"peak", "peak", "rms", "RMS, from -60 to 0 dBFS", "over",
                                  "over 0 dBFS, before the limiter", NULL});
    draw_buses_under(self, -1, 0);
    draw_axis(self);
    draw_heading(self, "Voices", (const char *[]){"real", "real", "virtual", "virtual", NULL});
    draw_voices(self);
    draw_heading(self, "Sounds",
                 (const char *[]){"real", "heard", "virtual", "virtual", "paused", "paused", "waiting", "not started",
                                  "stolen", "stolen", "refused", "refused", NULL});
    for (uint32_t event = 0; event < data->event_count; event++)
        draw_event(self, event);
    draw_axis(self);
    if (data->buses_left_out || data->sounds_left_out) {
        emit(self,
             "<text class=\"note\" x=\"%d\" y=\"%d\">Not everything is shown: a plot holds the first %d buses to be "
             "heard, and the first %d posts of the first %d events.</text>\n",
             MARGIN, self->y + 12, PLOT_MAX_BUSES, PLOT_MAX_SOUNDS, PLOT_MAX_EVENTS);
        self->y += AXIS_HEIGHT;
    }
}

void plot_draw(plot *self, FILE *stream, const char *title, const char *subtitle) {
    canvas page = {.plot = self};
    draw_sections(&page);
    int height = page.y + MARGIN / 2;
    page.stream = stream;
    emit(&page,
         "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n"
         "<style>%s</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
         WIDTH, height, WIDTH, height, STYLE);
    emit(&page, "<text class=\"title\" x=\"%d\" y=\"38\">", MARGIN);
    emit_text(&page, title, 100);
    emit(&page, "</text>\n<text x=\"%d\" y=\"60\">%s</text>\n", MARGIN, subtitle);
    draw_sections(&page);
    emit(&page, "</svg>\n");
}
