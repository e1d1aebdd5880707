// What a post and a parameter write cost the game's thread, beside OpenAL Soft, with each one's mixer running.
#include "openal.h"

#include "base/thread.h"

#include <stdlib.h>

enum { POSTS = 128, WRITES = 16384, EMITTERS = 64, CAP = 256, BLOCK = 256 };

static const bench_clip clip_format = {.rate = 48000, .channel_count = 1, .frame_count = 96000};

/// One library, with a thread that mixes it. It is ours if it has an engine.
typedef struct player {
    ear_engine *engine;
    const openal *al;
    thread mixing;
    atomic_bool stops;
    atomic_uint blocks;
    ear_id event, parameter;
    bool updates, rebinds;
    ALuint buffer;
    ear_emitter emitters[EMITTERS];
    ear_sound sounds[POSTS];
    ALuint sources[CAP + POSTS];
    uint32_t loop_count;
} player;

static size_t allocations;

static void *allocate(void *user, size_t size) {
    (void)user;
    allocations++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    free(memory);
}

static void keep_mixing(void *user) {
    player *self = user;
    float frames[2 * BLOCK];
    for (; !self->stops; ear_sleep(0.001), self->blocks++) {
        if (self->engine)
            ear_mix(self->engine, frames, BLOCK);
        else
            self->al->alcRenderSamplesSOFT(self->al->device, frames, BLOCK);
    }
}

static void let_it_mix(player *self, unsigned blocks) {
    for (unsigned until = self->blocks + blocks; self->blocks < until;)
        ear_sleep(0.0005);
}

static void post_ours(void *user) {
    player *self = user;
    // Over the cap, half of these displace a loop and half start virtual.
    for (uint32_t i = 0; i < POSTS; i++)
        self->sounds[i] = ear_post(self->engine, self->event, &(ear_post_options){.volume_db = i % 2 ? -3.0f : -40.0f});
    if (self->updates)
        ear_update(self->engine, 1.0f / 60);
}

static void stop_ours(void *user) {
    player *self = user;
    ear_update(self->engine, 0);
    let_it_mix(self, 2);
    for (uint32_t i = 0; i < POSTS; i++)
        if (ear_sound_stop(self->engine, self->sounds[i], 0) != EAR_OK)
            bench_fail("a post was refused");
    // Long enough for the ranking to give the loops their voices back.
    ear_update(self->engine, 1);
    let_it_mix(self, 3);
    for (ear_notification unread; ear_next_notification(self->engine, &unread);)
        continue;
    ear_update(self->engine, 1);
}

// Its sources are made beforehand. Unless it rebinds they also have their buffer and gain, which is the least that a
// start can be.
static void post_theirs(void *user) {
    player *self = user;
    for (uint32_t i = 0; i < POSTS; i++) {
        if (self->rebinds) {
            self->al->alSourcei(self->sources[CAP + i], AL_BUFFER, (ALint)self->buffer);
            self->al->alSourcef(self->sources[CAP + i], AL_GAIN, i % 2 ? 0.7f : 0.01f);
        }
        self->al->alSourcePlay(self->sources[CAP + i]);
    }
}

static void stop_theirs(void *user) {
    player *self = user;
    let_it_mix(self, 2);
    for (uint32_t i = 0; i < POSTS; i++)
        self->al->alSourceStop(self->sources[CAP + i]);
    let_it_mix(self, 3);
}

static void write_ours(void *user) {
    player *self = user;
    for (uint32_t i = 0; i < WRITES; i++)
        if (ear_parameter_set(self->engine, ear_emitter_scope(self->emitters[i % EMITTERS]), self->parameter,
                              (float)i / WRITES) != EAR_OK)
            bench_fail("a write was refused");
}

static void write_theirs(void *user) {
    player *self = user;
    for (uint32_t i = 0; i < WRITES; i++)
        self->al->alSourcef(self->sources[i % EMITTERS], AL_GAIN, (float)i / WRITES);
}

static void start_ours(player *self) {
    ear_bank *bank = bench_load("calls.yaml");
    self->engine = bench_engine(&(ear_engine_config){.bank = bank, .seed = 1, .allocator = {allocate, release}});
    ear_bank_close(bank);
    self->event = ear_id_of("shot");
    self->parameter = ear_id_of("level");
    for (uint32_t i = 0; i < EMITTERS; i++)
        self->emitters[i] = ear_emitter_create(self->engine, NULL);
    for (uint32_t i = 0; i < self->loop_count; i++)
        ear_post(self->engine, ear_id_of("loop"),
                 &(ear_post_options){.emitter = self->emitters[i % EMITTERS], .volume_db = -30 + (float)(i * 7 % 20)});
    ear_update(self->engine, 0);
}

static void start_theirs(player *self) {
    const openal *al = self->al;
    self->buffer = openal_buffer(al, &clip_format);
    al->alGenSources(CAP + POSTS, self->sources);
    for (uint32_t i = 0; i < CAP + POSTS; i++) {
        al->alSourcei(self->sources[i], AL_BUFFER, (ALint)self->buffer);
        al->alSourcei(self->sources[i], AL_LOOPING, i < CAP);
        if (i < self->loop_count)
            al->alSourcePlay(self->sources[i]);
    }
}

typedef struct trial {
    const char *name;
    double target;
    uint32_t loop_count;
    bool writes, updates, rebinds;
} trial;

static void run(const trial *self) {
    openal devices[MOST_OPENALS];
    size_t count = 1 + openal_open_all(devices, 2, CAP + POSTS);
    static player players[1 + MOST_OPENALS];
    static contender all[1 + MOST_OPENALS];
    for (size_t i = 0; i < count; i++) {
        player *each = &players[i];
        *each = (player){.al = i ? &devices[i - 1] : NULL,
                         .loop_count = self->loop_count,
                         .updates = self->updates,
                         .rebinds = self->rebinds};
        (i ? start_theirs : start_ours)(each);
        all[i] = (contender){.name = i ? each->al->name : "Earshot", .user = each};
        all[i].round = self->writes ? (i ? write_theirs : write_ours) : (i ? post_theirs : post_ours);
        all[i].between = self->writes ? NULL : i ? stop_theirs : stop_ours;
        if (!ear_thread_start(&each->mixing, keep_mixing, each))
            bench_fail("cannot start a thread");
    }
    allocations = 0;
    bench_race(all, count);
    if (allocations)
        bench_fail("%s allocated", self->name);
    bench_compare(self->name, all, all + 1, count - 1, self->writes ? WRITES : POSTS, "call", self->target);
    for (size_t i = 0; i < count; i++) {
        players[i].stops = true;
        ear_thread_join(&players[i].mixing);
        ear_engine_destroy(players[i].engine);
        if (i)
            openal_close(&devices[i - 1]);
    }
}

int main(void) {
    static const trial trials[] = {
        {"post", 4, .loop_count = 64},
        {"post over the cap", 4, .loop_count = CAP},
        {"post, with its share of an update", 0, .loop_count = 64, .updates = true},
        {"post, beside buffer, gain and play", 0, .loop_count = 64, .rebinds = true},
        {"parameter write", 3, .loop_count = 64, .writes = true},
    };
    bench_write_clip("clip.wav", &clip_format);
    FILE *file = bench_create_file("calls.yaml");
    fputs("parameters: {level: {}}\nbuses: {sfx: {}}\nevents:\n  shot: {play: clip.wav, bus: sfx}\n"
          "  loop: {play: {clip: clip.wav, loop: true, curves: [{parameter: level, volume_db: [[0, -6], [1, 0]]}]}}\n",
          file);
    fclose(file);
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        if (bench_wants(trials[i].name))
            run(&trials[i]);
    return 0;
}
