// earshot play: a scene or an event through the sound card.
//
// The main thread mixes as `render` does, a little ahead, into a ring that the sound card drains. So what is heard is
// what would be rendered, to the sample.
#include "base/thread.h"
#include "base/units.h"
#include "files.h"
#include "scene/reading.h"

#include <earshot/definitions.h>
#include <earshot/device.h>
#include <earshot/project.h>
#include <earshot/scene.h>

#include <stdio.h>

enum { DEVICE, RATE, CHANNELS, IF_CARD };

enum { BLOCK_FRAMES = 256, RING_FRAMES = 1 << 16 };
static const double LEAD_SECONDS = 0.2, NAP_SECONDS = 0.005, LAST_FADE_SECONDS = 0.02;

// After an event's sound has finished, its reverb and echoes may still ring.
static const double QUIET_SECONDS = 0.3, LONGEST_TAIL_SECONDS = 20;
static const float QUIET_GAIN = 1e-4f;

typedef struct playing {
    ear_engine *engine;
    ear_scene *scene; ///< Or, if this is NULL, the sound.
    ear_sound sound;
    uint32_t sample_rate, channel_count;
    double duration; ///< 0 if it is not known.
    double sound_end, last_loud;

    float ring[RING_FRAMES * MAX_CHANNELS];
    _Atomic uint64_t mixed, played; ///< In frames.
} playing;

static void drain(void *user, float *samples, uint32_t frame_count) {
    playing *self = user;
    size_t frame_size = self->channel_count * sizeof *samples;
    uint64_t played = self->played, mixed = self->mixed;
    memset(samples, 0, frame_count * frame_size);
    for (; played < mixed && frame_count > 0; played++, frame_count--, samples += self->channel_count)
        memcpy(samples, self->ring + played % RING_FRAMES * self->channel_count, frame_size);
    self->played = played;
}

static double seconds_of(const playing *self, uint64_t frames) {
    return (double)frames / self->sample_rate;
}

static float *mix_block(playing *self) {
    float *samples = self->ring + self->mixed % RING_FRAMES * self->channel_count;
    if (self->scene) {
        ear_scene_mix(self->scene, samples, BLOCK_FRAMES);
        return samples;
    }
    ear_update(self->engine, self->mixed ? (float)seconds_of(self, BLOCK_FRAMES) : 0);
    ear_fill_streams(self->engine);
    ear_mix(self->engine, samples, BLOCK_FRAMES);
    double now = seconds_of(self, self->mixed);
    if (ear_sound_get(self->engine, self->sound, NULL) == EAR_OK)
        self->sound_end = self->last_loud = now;
    for (uint32_t i = 0; i < BLOCK_FRAMES * self->channel_count; i++)
        self->last_loud = fabsf(samples[i]) > QUIET_GAIN ? now : self->last_loud;
    return samples;
}

static bool has_ended(const playing *self) {
    double now = seconds_of(self, self->mixed);
    if (self->scene)
        return now > self->duration + 0.001;
    return now > self->last_loud + QUIET_SECONDS || now > self->sound_end + LONGEST_TAIL_SECONDS;
}

/// Mixes until the ring holds its lead, and returns false once there is no more to play.
static bool fill(playing *self) {
    while (seconds_of(self, self->mixed - self->played) < LEAD_SECONDS) {
        if (has_ended(self) || interrupted())
            return false;
        mix_block(self);
        self->mixed += BLOCK_FRAMES;
    }
    return !interrupted();
}

// Whatever still sounds at the end would otherwise stop with a click.
static void fade_out(playing *self) {
    uint32_t length = ((uint32_t)(LAST_FADE_SECONDS * self->sample_rate) / BLOCK_FRAMES + 1) * BLOCK_FRAMES;
    for (uint32_t left = length; left > 0; self->mixed += BLOCK_FRAMES) {
        float *samples = mix_block(self);
        for (uint32_t frame = 0; frame < BLOCK_FRAMES; frame++, left--)
            for (uint32_t channel = 0; channel < self->channel_count; channel++)
                *samples++ *= (float)left / (float)length;
    }
}

static void nap(const playing *self) {
    if (self->duration > 0)
        progress_show("Playing", fmin(seconds_of(self, self->played) / self->duration, 1));
    ear_sleep(NAP_SECONDS);
}

static int play(playing *self, const arguments *given) {
    ear_engine_info engine;
    ear_engine_get(self->engine, &engine);
    self->sample_rate = engine.sample_rate;
    self->channel_count = engine.channel_count;
    bool more = fill(self);

    ear_device *device = NULL;
    ear_device_options options = {
        .name = given->options[DEVICE], .logger = terminal_logger, .mix = drain, .user = self};
    if (ear_device_open(self->engine, &options, &device) != EAR_OK)
        return EXIT_FAILURE;
    ear_device_info card;
    ear_device_get(device, &card);
    if (card.connected || !given->options[IF_CARD]) {
        catch_interrupts();
        for (; more; more = fill(self))
            nap(self);
        fade_out(self);
        // A sound card that has stopped taking samples must not hold the command for ever.
        for (double limit = ear_seconds_now() + 10 * LEAD_SECONDS;
             self->played < self->mixed && ear_seconds_now() < limit;)
            nap(self);
    }
    ear_device_close(device);
    return EXIT_SUCCESS;
}

static int report_unknown_event(ear_engine *engine, const char *path, const char *name) {
    reader memory = {0};
    suggestion search = {.typed = name};
    ear_offer_names(&memory, engine, EAR_KIND_EVENT, &search);
    ear_log(&terminal_logger, EAR_LOG_ERROR, path, "unknown event '%s'%s", name, ear_suggestion_text(&memory, &search));
    ear_reader_clear(&memory);
    return EXIT_FAILURE;
}

static int play_event(playing *self, const arguments *given) {
    const char *name = given->operands[1];
    ear_id event = ear_id_of(name);
    if (!ear_name(self->engine, EAR_KIND_EVENT, event))
        return report_unknown_event(self->engine, project_operand(given), name);
    ear_duration estimate = {0};
    ear_event_estimate(self->engine, event, NULL, &estimate);
    if (estimate.loops)
        ear_log(&terminal_logger, EAR_LOG_INFO, NULL, "'%s' loops; Ctrl-C stops it", name);
    self->duration = estimate.loops ? 0 : estimate.longest;
    self->sound = ear_post(self->engine, event, NULL);
    return play(self, given);
}

static void ignore(void *user, ear_log_level level, const char *message) {
    (void)user, (void)level, (void)message;
}

static bool is_project(const char *path) {
    ear_bank *bank = NULL;
    if (!ear_is_scene(path))
        ear_project_load(path, &(ear_bank_options){.logger = {.write = ignore}}, &bank);
    ear_bank_close(bank);
    return bank != NULL;
}

static int run(const arguments *given) {
    static playing self;
    const char *path = project_operand(given);
    ear_scene_options options = {.config = {.logger = terminal_logger, .simd = given->simd, .offline = true}};
    if (!option_format(given, RATE, CHANNELS, &options.config))
        return EXIT_USAGE;
    int status = EXIT_FAILURE;
    if (given->operand_count == 1) {
        if (ear_scene_open_with(path, &options, (scene_loader){load_project}, &self.scene) != EAR_OK)
            return is_project(path) ? usage_error(given->command, "name the event of '%s' to play", path)
                                    : EXIT_FAILURE;
        ear_scene_info info;
        ear_scene_get(self.scene, &info);
        self.engine = info.engine;
        self.duration = info.duration;
        status = play(&self, given);
        ear_scene_close(self.scene);
    } else if (ear_is_scene(path)) {
        return usage_error(given->command, "'%s' is a scene, which takes no event", path);
    } else if (load_project(NULL, path, &(ear_bank_options){.logger = terminal_logger}, &options.config.bank) ==
               EAR_OK) {
        if (ear_engine_create(&options.config, &self.engine) == EAR_OK)
            status = play_event(&self, given);
        ear_engine_destroy(self.engine);
        ear_bank_close(options.config.bank);
    }
    return status;
}

const command play_command = {
    .name = "play",
    .usage = "SCENE | PROJECT EVENT [OPTIONS]",
    .summary = "Play a scene, or one event of a project or a bank, through the sound card",
    .details = "With no sound card it keeps time in silence, and is heard once there is one. Ctrl-C stops it.\n",
    .min_operands = 1,
    .max_operands = 2,
    .options =
        {
            [DEVICE] = {"device", 0, "NAME", "The sound card [the system's default]"},
            [RATE] = RATE_OPTION,
            [CHANNELS] = CHANNELS_OPTION,
            [IF_CARD] = {"if-card", 0, NULL, "With no sound card, end at once"},
        },
    .run = run,
};
