// Playing a script: when its steps are made, and when the engine is updated.
#include "base/memory.h"
#include "scene/stage.h"

#include <earshot/scene.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEVER INT64_MAX

enum {
    MAX_MIX_FRAMES = 4096, ///< As many as ear_fill_streams() provides for.
    /// Over less time than this, the rounding of a position would show in the velocity that is measured.
    SHORTEST_UPDATE = NANOSECONDS / 1000,
    SAME_MOMENT = 1000, ///< A regular update this few nanoseconds before a step is the step's own.
};

struct ear_scene {
    scene_script script;
    stage stage;
    ear_logger logger;
    ear_engine *engine;
    bool owns_engine;
    uint32_t sample_rate, channel_count;

    struct playhead {
        bool started;
        uint32_t next_step;
        double time;       ///< How far it has been advanced or mixed.
        uint64_t frame;    ///< How far it has been mixed.
        int64_t moment;    ///< Of the last update or step.
        int64_t anchor;    ///< Regular updates count from here,
        uint64_t ticks;    ///< and there have been this many since.
        double game_clock; ///< The sum of the updates' seconds.
    } now;
};

// The engine knows a point or an undeclared switch value only by its id, but the scene has its name.
static void log_with_names(void *user, ear_log_level level, const char *message) {
    const ear_scene *self = user;
    const char *raw = strstr(message, RAW_ID_PREFIX);
    char *rest = NULL, line[4096];
    ear_id id = raw ? strtoull(raw + strlen(RAW_ID_PREFIX), &rest, 16) : 0;
    uint32_t index = id ? ear_id_map_find(&self->script.spelling_indices, id) : ID_MAP_NONE;
    if (raw && index != ID_MAP_NONE) {
        bool quoted = raw > message && raw[-1] == '\'';
        (void)snprintf(line, sizeof line, quoted ? "%.*s%.200s%s" : "%.*s'%.200s'%s", (int)(raw - message), message,
                       self->script.spellings[index], rest);
        message = line;
    }
    if (self->logger.write)
        self->logger.write(self->logger.user, level, message);
    else
        (void)fprintf(stderr, "%s\n", message);
}

ear_result ear_scene_open(const char *path, const ear_scene_options *options, ear_scene **scene) {
    return ear_scene_open_with(path, options, (scene_loader){0}, scene);
}

ear_result ear_scene_open_with(const char *path, const ear_scene_options *options, scene_loader loader,
                               ear_scene **scene) {
    if (!path || !scene)
        return EAR_INVALID;
    ear_scene_options given = options ? *options : (ear_scene_options){0};
    ear_scene *self = ear_allocate(&given.config.allocator, 1, sizeof *self);
    *scene = NULL;
    ear_result result = EAR_OUT_OF_MEMORY;
    if (self) {
        *self = (ear_scene){.logger = given.config.logger, .engine = given.engine, .owns_engine = !given.engine};
        ear_engine_config config = given.config;
        config.logger = (ear_logger){log_with_names, self};
        result = ear_script_read(&self->script, path, &config, loader, &self->engine);
    }
    if (result == EAR_OK && !ear_stage_open(&self->stage, &self->script, self->engine))
        result = EAR_OUT_OF_MEMORY;
    if (result == EAR_OUT_OF_MEMORY)
        ear_log(&given.config.logger, EAR_LOG_ERROR, path, "out of memory");
    if (result != EAR_OK) {
        ear_scene_close(self);
        return result;
    }
    ear_engine_info info;
    ear_engine_get(self->engine, &info);
    // An engine learns from two updates running how far ahead to queue, and a slow scene needs that from its start.
    double rate = self->script.update_rate;
    for (int i = 0; i < 2 && self->owns_engine && rate > 0 && rate < 10; i++)
        ear_update(self->engine, (float)fmin(1 / rate, SCENE_MAX_SECONDS));
    self->sample_rate = info.sample_rate;
    self->channel_count = info.channel_count;
    *scene = self;
    return EAR_OK;
}

void ear_scene_close(ear_scene *scene) {
    if (!scene)
        return;
    if (scene->owns_engine)
        ear_engine_destroy(scene->engine);
    else
        ear_scene_rewind(scene);
    ear_allocator allocator = scene->script.allocator;
    ear_stage_close(&scene->stage);
    ear_script_clear(&scene->script);
    ear_release(&allocator, scene);
}

void ear_scene_get(const ear_scene *scene, ear_scene_info *info) {
    *info = (ear_scene_info){.engine = scene->engine,
                             .project = scene->script.project,
                             .duration = scene->script.duration,
                             .time = scene->now.time};
}

void ear_scene_rewind(ear_scene *scene) {
    if (scene->now.started)
        ear_stage_strike(&scene->stage);
    scene->now = (struct playhead){0};
}

static void start(ear_scene *self) {
    if (self->now.started)
        return;
    self->now.started = true;
    self->stage.mixer_origin = ear_mixer_time(self->engine);
    if (self->script.listeners_named)
        ear_set_listener_count(self->engine, self->script.listener_count);
}

static int64_t next_step_time(const ear_scene *self) {
    return self->now.next_step < self->script.step_count ? self->script.steps[self->now.next_step].time : NEVER;
}

static int64_t next_regular_time(const ear_scene *self) {
    double seconds = (double)(self->now.ticks + 1) / self->script.update_rate;
    return seconds < 1000.0 * SCENE_MAX_SECONDS ? self->now.anchor + llround(seconds * NANOSECONDS) : NEVER;
}

// Regular updates count from the last step, and the two before the next share their time evenly where the second would
// be short. Values glide over an update's length, so a short one would be heard as a kink.
static int64_t next_moment(const ear_scene *self) {
    int64_t step = next_step_time(self);
    if (self->script.update_rate == 0)
        return step;
    int64_t regular = next_regular_time(self);
    if (step - SAME_MOMENT <= regular)
        return step;
    if (step - regular < (regular - self->now.moment) / 2)
        return self->now.moment + (step - self->now.moment) / 2;
    return regular;
}

static void make_steps(ear_scene *self, int64_t time) {
    for (; next_step_time(self) == time; self->now.next_step++) {
        scene_call call = {.more = true};
        for (uint32_t word = self->script.steps[self->now.next_step].first_word; call.more;) {
            word = ear_script_get_call(&self->script, word, &call);
            ear_stage_perform(&self->stage, &call, time);
        }
    }
}

static void reach(ear_scene *self, int64_t time) {
    if (self->script.update_rate == 0) {
        make_steps(self, time);
        return;
    }
    bool stepping = time == next_step_time(self), regular = time == next_regular_time(self);
    self->now.ticks = regular && !stepping ? self->now.ticks + 1 : 0;
    self->now.anchor = self->now.ticks ? self->now.anchor : time;
    self->now.moment = time;

    // The game's clock is brought up to a step before its calls, so that what they begin, begins then.
    float seconds = (float)((double)time / NANOSECONDS - self->now.game_clock);
    if (seconds * NANOSECONDS >= SHORTEST_UPDATE || (regular && seconds > 0)) {
        ear_stage_move(&self->stage, time);
        ear_update(self->engine, seconds);
        self->now.game_clock += seconds;
    }
    if (stepping) {
        make_steps(self, time);
        ear_update(self->engine, 0);
    }
}

bool ear_scene_advance(ear_scene *scene, double seconds) {
    start(scene);
    seconds = seconds > 0 && seconds < SCENE_MAX_SECONDS ? seconds : 0;
    scene->now.time += seconds;
    if (scene->now.time - seconds > scene->script.duration) {
        ear_update(scene->engine, (float)seconds);
        return false;
    }
    int64_t end = llround(scene->now.time * NANOSECONDS);
    for (int64_t moment; (moment = next_moment(scene)) <= end;)
        reach(scene, moment);
    // Other threads' calls should not wait for a scene that seldom updates. A capture's own updates must stay its only.
    if (scene->script.update_rate > 0)
        ear_update(scene->engine, 0);
    return scene->now.time < scene->script.duration;
}

static uint64_t frame_of(const ear_scene *self, int64_t time) {
    if (time == NEVER)
        return UINT64_MAX;
    return (uint64_t)(time / NANOSECONDS * self->sample_rate +
                      (time % NANOSECONDS * self->sample_rate + NANOSECONDS / 2) / NANOSECONDS);
}

void ear_scene_mix(ear_scene *scene, float *samples, uint32_t frame_count) {
    start(scene);
    while (frame_count > 0) {
        int64_t moment = next_moment(scene);
        uint64_t due = frame_of(scene, moment);
        if (due <= scene->now.frame) {
            reach(scene, moment);
            continue;
        }
        uint32_t count = frame_count < MAX_MIX_FRAMES ? frame_count : MAX_MIX_FRAMES;
        count = due - scene->now.frame < count ? (uint32_t)(due - scene->now.frame) : count;
        ear_fill_streams(scene->engine);
        ear_mix(scene->engine, samples, count);
        samples += (size_t)count * scene->channel_count;
        frame_count -= count;
        scene->now.frame += count;
    }
    scene->now.time = (double)scene->now.frame / scene->sample_rate;
}
