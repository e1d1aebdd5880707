// earshot live: a project or a scene through the sound card, with the live page on it.
#include "base/thread.h"
#include "files.h"
#include "scene/open.h"

#include <earshot/device.h>
#include <earshot/earshot.h>
#include <earshot/live.h>

#define UPDATE_SECONDS (1.0 / 60)

enum { OPTION_PORT };

typedef struct stage {
    ear_engine *engine;
    ear_scene *scene; ///< NULL for a project.
    const char *project;
    atomic_bool playing;
} stage;

static bool open_stage(stage *self, const char *path, ear_simd simd) {
    ear_engine_config config = {.logger = terminal_logger, .simd = simd};
    if (ear_is_scene(path)) {
        if (ear_scene_open_with(path, &(ear_scene_options){.config = config}, (scene_loader){load_project},
                                &self->scene) != EAR_OK)
            return false;
        ear_scene_info info;
        ear_scene_get(self->scene, &info);
        self->engine = info.engine;
        self->project = info.project;
        return true;
    }
    self->project = path;
    if (load_project(NULL, path, &(ear_bank_options){.logger = terminal_logger}, &config.bank) != EAR_OK)
        return false;
    ear_result result = ear_engine_create(&config, &self->engine);
    ear_bank_close(config.bank);
    return result == EAR_OK;
}

static void close_stage(stage *self) {
    if (self->scene)
        ear_scene_close(self->scene);
    else
        ear_engine_destroy(self->engine);
}

static void set_playing(void *user, bool playing) {
    atomic_store(&((stage *)user)->playing, playing);
}

static void play_until_interrupted(stage *self, const ear_device *device, ear_live *live) {
    bool under_way = false;
    for (double before = ear_seconds_now(); !interrupted(); ear_sleep(UPDATE_SECONDS)) {
        double now = ear_seconds_now(), seconds = now - before;
        before = now;
        bool ended = under_way;
        if (self->scene && atomic_load(&self->playing)) {
            ended = !ear_scene_advance(self->scene, under_way ? seconds : 0);
            under_way = true;
        } else {
            ear_update(self->engine, (float)seconds);
        }
        if (ended) {
            ear_scene_rewind(self->scene);
            ear_live_reset(live);
            under_way = false;
        }

        ear_device_info info;
        ear_device_get(device, &info);
        ear_live_set_mixer_load(live, info.load);
    }
}

static int run(const arguments *given) {
    uint32_t port = 0;
    if (!option_number(given, OPTION_PORT, 0, UINT16_MAX, &port))
        return EXIT_USAGE;
    stage self = {.playing = true};
    if (!open_stage(&self, project_operand(given), given->simd))
        return EXIT_FAILURE;

    ear_live_options options = {
        .project = self.project,
        .port = (uint16_t)port,
        .logger = terminal_logger,
        .set_playing = self.scene ? set_playing : NULL,
        .user = &self,
    };
    ear_device *device = NULL;
    ear_live *live = NULL;
    catch_interrupts();
    bool started = ear_device_open(self.engine, &(ear_device_options){.logger = terminal_logger}, &device) == EAR_OK &&
                   ear_live_start(self.engine, &options, &live) == EAR_OK;
    if (started)
        play_until_interrupted(&self, device, live);
    ear_stop_all(self.engine, 0);
    ear_update(self.engine, 0);
    ear_live_stop(live);
    ear_device_close(device);
    close_stage(&self);
    return started ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command live_command = {
    .name = "live",
    .usage = "PROJECT|SCENE",
    .summary = "Mix, profile and audition in a browser",
    .details = "Prints the page's address, and runs until Ctrl-C. A scene plays over and over.\n"
               "Saving a project file or a clip reloads it.\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {[OPTION_PORT] = {"port", 'p', "NUMBER", "The port on 127.0.0.1 [any free one]"}},
    .run = run,
};
