// earshot render: a scene to an audio file.
#include "audio_file.h"
#include "base/units.h"
#include "cli.h"
#include "plot.h"
#include "summary.h"
#include "trace.h"

#include <earshot/scene.h>

#include <limits.h>
#include <unistd.h>

/// The first three are files to write.
enum { OUTPUT, TRACE, PLOT, FILE_COUNT, RATE = FILE_COUNT, CHANNELS, BLOCK };

enum { BUFFER_FRAMES = 4096, DEFAULT_BLOCK = 256, MAX_BLOCK = 1 << 20 };

typedef struct rendering {
    const char *scene_path, *paths[FILE_COUNT];
    int format;
    uint32_t block_frames;
    ear_scene *scene;
    ear_scene_info scene_info;
    ear_engine_info engine_info;
    uint64_t frame_count;

    output_file files[FILE_COUNT];
    audio_file audio;
    summary summary;
    trace_log trace;
    plot *plot;
} rendering;

static bool read_options(rendering *self, const arguments *given, ear_engine_config *config) {
    for (int i = 0; i < FILE_COUNT; i++)
        self->paths[i] = given->options[i] && strcmp(given->options[i], "-") == 0 ? "/dev/stdout" : given->options[i];
    if (!self->paths[OUTPUT])
        return !usage_error(given->command, "name the file to write with -o");
    self->format = audio_format_of(self->paths[OUTPUT]);
    if (!self->format)
        return !usage_error(given->command, "'%s' must end in .wav, .flac or .ogg", self->paths[OUTPUT]);
    for (int i = 0; i < FILE_COUNT; i++)
        for (int j = 0; j < i; j++)
            if (self->paths[i] && self->paths[j] && same_file(self->paths[i], self->paths[j]) &&
                !same_file(self->paths[i], "/dev/null"))
                return !usage_error(given->command, "--%s and --%s both name '%s'", given->command->options[j].name,
                                    given->command->options[i].name, self->paths[i]);
    return option_format(given, RATE, CHANNELS, config) &&
           option_number(given, BLOCK, 1, MAX_BLOCK, &self->block_frames);
}

/// Whether a path leads to the scene, its project or one of the project's clips.
static bool is_input(const rendering *self, const char *path) {
    const char *project = self->scene_info.project, *slash = strrchr(project, '/');
    bool found = same_file(path, self->scene_path) || same_file(path, project);
    ear_engine *engine = self->scene_info.engine;
    uint32_t count = ear_list(engine, EAR_KIND_CLIP, NULL, 0);
    ear_id *clips = calloc(count + 1, sizeof *clips);
    ear_list(engine, EAR_KIND_CLIP, clips, clips ? count : 0);
    for (uint32_t i = 0; clips && i < count && !found; i++) {
        const char *name = ear_name(engine, EAR_KIND_CLIP, clips[i]);
        char clip[PATH_MAX];
        (void)snprintf(clip, sizeof clip, "%.*s%s", slash && *name != '/' ? (int)(slash + 1 - project) : 0, project,
                       name);
        found = same_file(path, clip);
    }
    free(clips);
    return found;
}

static bool open_outputs(rendering *self) {
    for (int i = 0; i < FILE_COUNT; i++) {
        if (!self->paths[i])
            continue;
        if (access(self->paths[i], F_OK) == 0 && is_input(self, self->paths[i]))
            return !failure("'%s' is one of the scene's own files, so it is not replaced", self->paths[i]);
        if (!ear_output_open(&self->files[i], self->paths[i], &terminal_logger))
            return false;
    }
    ear_engine *engine = self->scene_info.engine;
    uint32_t rate = self->engine_info.sample_rate, channels = self->engine_info.channel_count;
    if (self->paths[PLOT])
        self->plot = plot_create(engine, self->scene_info.duration);
    if ((self->paths[PLOT] && !self->plot) || !summary_open(&self->summary, rate, channels) ||
        (self->paths[TRACE] && trace_log_open(&self->trace, engine, self->files[TRACE].stream) != EAR_OK))
        return !failure("out of memory");
    return audio_file_open(&self->audio, &self->files[OUTPUT], self->format, rate, channels, self->frame_count);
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
        if (!audio_file_write(&self->audio, kept, filled - skipped))
            return false;
        if (self->paths[TRACE] && ferror(self->files[TRACE].stream))
            return ear_output_sync(&self->files[TRACE]);
        progress_show("Rendering", (double)mixed / (double)end);
    }
    progress_clear();
    return audio_file_finish(&self->audio);
}

static bool finish(rendering *self) {
    char figures[256];
    summary_describe(&self->summary, figures, sizeof figures);
    if (self->trace.out_of_memory || (self->plot && self->plot->out_of_memory))
        return !failure("out of memory");
    if (self->plot)
        plot_draw(self->plot, self->files[PLOT].stream, self->scene_path, figures);
    // All are on the disk before any takes its name, so that a full disk leaves none.
    FILE *report = stdout;
    for (int i = 0; i < FILE_COUNT; i++) {
        if (self->paths[i] && !ear_output_sync(&self->files[i]))
            return false;
        report = self->paths[i] && is_standard_output(self->paths[i]) ? stderr : report;
    }
    for (int i = 0; i < FILE_COUNT; i++)
        if (self->paths[i] && !ear_output_commit(&self->files[i]))
            return false;
    if (self->summary.peak > 1 && (self->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC)
        ear_log(&terminal_logger, EAR_LOG_WARNING, self->paths[OUTPUT],
                "the mix passes full scale, and FLAC clips it; turn the limiter on, or write a .wav");
    (void)fprintf(report, "%s: %s\n", self->paths[OUTPUT], figures);
    return true;
}

static int run(const arguments *given) {
    rendering self = {.scene_path = given->operands[0], .block_frames = DEFAULT_BLOCK};
    ear_scene_options options = {.config = {.logger = terminal_logger, .simd = given->simd, .offline = true}};
    if (!read_options(&self, given, &options.config))
        return EXIT_USAGE;
    if (ear_scene_open(self.scene_path, &options, &self.scene) != EAR_OK)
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
    audio_file_close(&self.audio);
    for (int i = 0; i < FILE_COUNT; i++)
        ear_output_discard(&self.files[i]);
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
