// earshot render: a scene to an audio file.
#include "audio_writer.h"
#include "base/units.h"
#include "files.h"
#include "plot.h"
#include "scene/open.h"
#include "summary.h"
#include "trace.h"

/// The first three are files to write.
enum { OUTPUT, TRACE, PLOT, FILE_COUNT, RATE = FILE_COUNT, CHANNELS, BLOCK };

enum { BUFFER_FRAMES = 4096, DEFAULT_BLOCK = 256, MAX_BLOCK = 1 << 20 };

typedef struct rendering {
    const char *scene_path;
    int format;
    uint32_t block_frames;
    ear_scene *scene;
    ear_scene_info scene_info;
    ear_engine_info engine_info;
    uint64_t frame_count;

    output_set outputs;
    audio_writer audio;
    summary summary;
    trace_log trace;
    plot *plot;
} rendering;

static bool read_options(rendering *self, const arguments *given, ear_engine_config *config) {
    if (!outputs_choose(&self->outputs, given, FILE_COUNT))
        return false;
    self->format = audio_format_of(self->outputs.paths[OUTPUT]);
    if (!self->format)
        return !usage_error(given->command, "'%s' must end in .wav, .flac or .ogg", self->outputs.paths[OUTPUT]);
    return option_format(given, RATE, CHANNELS, config) &&
           option_number(given, BLOCK, 1, MAX_BLOCK, &self->block_frames);
}

static bool open_outputs(rendering *self) {
    outputs_guard(&self->outputs, self->scene_path, TOUCHED_YAML);
    if (!outputs_open(&self->outputs))
        return false;
    ear_engine *engine = self->scene_info.engine;
    uint32_t rate = self->engine_info.sample_rate, channels = self->engine_info.channel_count;
    if (self->outputs.paths[PLOT])
        self->plot = plot_create(engine, self->scene_info.duration);
    if ((self->outputs.paths[PLOT] && !self->plot) || !summary_open(&self->summary, rate, channels) ||
        (self->outputs.paths[TRACE] &&
         trace_log_open(&self->trace, engine, self->outputs.files[TRACE].stream) != EAR_OK))
        return !failure("out of memory");
    return audio_writer_open(&self->audio, &self->outputs.files[OUTPUT], self->format, rate, channels,
                             self->frame_count);
}

static bool mix_all(rendering *self) {
    static float samples[2 * BUFFER_FRAMES * MAX_CHANNELS];
    const uint32_t channels = self->engine_info.channel_count, latency = self->engine_info.latency_frames;
    const uint32_t block = self->block_frames < BUFFER_FRAMES ? self->block_frames : BUFFER_FRAMES;
    const uint64_t end = self->frame_count + latency;
    for (uint64_t mixed = 0; mixed < end;) {
        // The limiter's look-ahead delays the mix, so the file leaves out that many frames at the start.
        uint32_t skipped = mixed == 0 ? latency : 0, filled = 0;
        while (filled < BUFFER_FRAMES && mixed < end) {
            uint32_t count = end - mixed < block ? (uint32_t)(end - mixed) : block;
            ear_scene_mix(self->scene, samples + (size_t)filled * channels, count);
            filled += count;
            mixed += count;
            summary_count_voices(&self->summary, self->scene_info.engine);
            if (self->plot)
                plot_measure(self->plot, (double)mixed / self->engine_info.sample_rate);
        }
        float *kept = samples + (size_t)skipped * channels;
        summary_add_samples(&self->summary, kept, filled - skipped);
        if (!audio_writer_write(&self->audio, kept, filled - skipped))
            return false;
        if (self->outputs.paths[TRACE] && ferror(self->outputs.files[TRACE].stream))
            return ear_output_sync(&self->outputs.files[TRACE]);
        progress_show("Rendering", (double)mixed / (double)end);
    }
    progress_clear();
    return audio_writer_finish(&self->audio);
}

static bool finish(rendering *self) {
    char figures[256];
    summary_describe(&self->summary, figures, sizeof figures);
    if (self->trace.out_of_memory || (self->plot && self->plot->out_of_memory))
        return !failure("out of memory");
    if (self->plot)
        plot_draw(self->plot, self->outputs.files[PLOT].stream, self->scene_path, figures);
    if (!outputs_commit(&self->outputs))
        return false;
    FILE *report = stdout;
    for (int i = 0; i < FILE_COUNT; i++)
        report = self->outputs.paths[i] && is_standard_output(self->outputs.paths[i]) ? stderr : report;
    if (self->summary.peak > 1 && (self->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC)
        ear_log(&terminal_logger, EAR_LOG_WARNING, self->outputs.paths[OUTPUT],
                "the mix passes full scale, and FLAC clips it; turn the limiter on, or write a .wav");
    (void)fprintf(report, "%s: %s\n", self->outputs.paths[OUTPUT], figures);
    return true;
}

static int run(const arguments *given) {
    rendering self = {.scene_path = given->operands[0], .block_frames = DEFAULT_BLOCK};
    ear_scene_options options = {.config = {.logger = terminal_logger, .simd = given->simd, .offline = true}};
    if (!read_options(&self, given, &options.config))
        return EXIT_USAGE;
    if (ear_scene_open_with(self.scene_path, &options, (scene_loader){load_project, &self.outputs}, &self.scene) !=
        EAR_OK)
        return EXIT_FAILURE;
    ear_scene_get(self.scene, &self.scene_info);
    ear_engine_get(self.scene_info.engine, &self.engine_info);
    self.frame_count = (uint64_t)llround(self.scene_info.duration * self.engine_info.sample_rate);

    bool done = open_outputs(&self) && mix_all(&self) && finish(&self);

    ear_observer_remove(self.scene_info.engine, &self.trace);
    ear_scene_close(self.scene);
    plot_destroy(self.plot);
    trace_log_close(&self.trace);
    summary_close(&self.summary);
    audio_writer_close(&self.audio);
    outputs_close(&self.outputs);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command render_command = {
    .name = "render",
    .usage = "SCENE -o OUT [OPTIONS]",
    .summary = "Mix a scene to an audio file",
    .details = "The same scene gives the same samples. A file named - is standard output.\n",
    .min_operands = 1,
    .max_operands = 1,
    .options =
        {
            [OUTPUT] = {"output", 'o', "OUT", "The file to write: .wav (32-bit float), .flac (24-bit) or .ogg"},
            [TRACE] = {"trace", 0, "FILE", "Also write why each sound and voice did what it did, as JSON Lines"},
            [PLOT] = {"plot", 0, "FILE.svg", "Also draw each bus's level and each sound's life"},
            [RATE] = RATE_OPTION,
            [CHANNELS] = CHANNELS_OPTION,
            [BLOCK] = {"block", 0, "FRAMES", "The most frames to mix at a time [256]"},
        },
    .run = run,
};
