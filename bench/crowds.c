// Whole games: thousands of sounds of which few are heard, and a grid of cars. Calls, updates and mixing are all timed.
#include "harness.h"

#include "base/random.h"
#include "base/units.h"

#include <stdlib.h>

// A round is 400 ms: 75 blocks, 24 updates at 60 Hz, and four rankings.
enum { RATE = 48000, BLOCK = 256, BLOCKS = 75, UPDATE_FRAMES = RATE / 60, UPDATES = BLOCKS * BLOCK / UPDATE_FRAMES };
enum { CLIPS = 32, REAL = 64, CARS = 8, LAYERS = 14 };

typedef struct crowd {
    ear_engine *engine;
    uint32_t count, moving;
    ear_emitter *emitters;
    ear_vector *places;
    void (*drive)(struct crowd *self);
    uint64_t frame, updates;
    bool mixes_between; ///< The mix is left out of the timing.
    double update_seconds;
} crowd;

// Each circles the listener at its own distance, at about 0.3 turns a second.
static void move(crowd *self) {
    const float along = 0.99955f, across = 0.03f;
    for (ear_vector *at = self->places; at < self->places + self->moving; at++)
        *at = (ear_vector){at->x * along - at->z * across, at->y, at->x * across + at->z * along};
    ear_emitters_set_positions(self->engine, self->emitters, self->places, self->moving);
}

static void drive_cars(crowd *self) {
    static const char *const surfaces[] = {"road", "kerb", "grass"};
    move(self);
    for (uint32_t car = 0; car < CARS; car++) {
        ear_scope scope = ear_emitter_scope(self->emitters[car]);
        uint64_t step = self->updates + (uint64_t)car * 37;
        ear_parameter_set(self->engine, scope, ear_id_of("rpm"), 1000 + (float)(step % 200) * 35);
        ear_parameter_set(self->engine, scope, ear_id_of("load"), 0.5f + 0.45f * sinf((float)(step % 126) / 20));
        ear_switch_set(self->engine, scope, ear_id_of("surface"), ear_id_of(surfaces[step / 90 % 3]));
    }
}

static void play_block(crowd *self) {
    static float frames[2 * BLOCK];
    for (; self->updates * UPDATE_FRAMES <= self->frame; self->updates++) {
        double start = self->mixes_between ? bench_seconds() : 0;
        self->drive(self);
        ear_update(self->engine, 1.0f / 60);
        for (ear_notification unread; ear_next_notification(self->engine, &unread);)
            continue;
        self->update_seconds += self->mixes_between ? bench_seconds() - start : 0;
    }
    ear_mix(self->engine, frames, BLOCK);
    self->frame += BLOCK;
}

static void play_round(void *user) {
    for (int block = 0; block < BLOCKS; block++)
        play_block(user);
}

static crowd start(const char *sections, const char *event, uint32_t count, uint32_t moving, float furthest) {
    FILE *file = bench_create_file("crowd.yaml");
    fputs(sections, file);
    fputs("events:\n", file);
    for (int i = 0; i < CLIPS; i++)
        fprintf(file, "  hum%d: {play: {clip: clip%d.wav, loop: true, attenuation: default}}\n", i, i);
    fputs(event, file);
    fclose(file);
    ear_bank *bank = bench_load("crowd.yaml");
    crowd self = {bench_engine(&(ear_engine_config){.bank = bank, .seed = 1}),
                  count,
                  moving,
                  calloc(count, sizeof(ear_emitter)),
                  calloc(count, sizeof(ear_vector)),
                  .drive = move};
    ear_bank_close(bank);
    random_stream random = {1};
    for (uint32_t i = 0; i < count; i++) {
        float radius = furthest * sqrtf(random_unit(&random)), turn = random_between(&random, 0, 2 * (float)PI);
        self.places[i] = (ear_vector){radius * cosf(turn), 1, radius * sinf(turn)};
        self.emitters[i] = ear_emitter_create(self.engine, &(ear_emitter_options){.position = self.places[i]});
        char name[16];
        snprintf(name, sizeof name, *event ? "car" : "hum%u", i % CLIPS);
        ear_post(self.engine, ear_id_of(name),
                 &(ear_post_options){.emitter = self.emitters[i], .start_offset = random_unit(&random)});
    }
    // The listener is off their centre, so that every distance, and so every pitch and rank, keeps changing.
    ear_listener_set_position(self.engine, 0, (ear_vector){furthest / 10, 0, 0});
    return self;
}

// All are within the attenuation's reach, so the cap has to choose between them.
static crowd start_sounds(uint32_t count, uint32_t moving) {
    char settings[96];
    snprintf(settings, sizeof settings, "settings: {max_real_voices: %d, max_virtual_voices: %u}\n", REAL, count);
    return start(settings, "", count, moving, 85);
}

static void finish(crowd *self, uint32_t least_real) {
    ear_engine_info info;
    ear_engine_get(self->engine, &info);
    if (info.sounds != self->count || info.real_voices < least_real || info.mixed_voices < least_real)
        bench_fail("%u sounds and %u real voices are playing", info.sounds, info.real_voices);
    ear_engine_destroy(self->engine);
    free(self->emitters);
    free(self->places);
}

static void bench_crowd(const char *name) {
    crowd self = start_sounds(4096, 4096);
    static contender ours;
    ours = (contender){.round = play_round, .user = &self};
    bench_race(&ours, 1);
    bench_report(name, bench_nanoseconds(&ours, BLOCKS) / 1000, "us/block", 60);
    finish(&self, REAL);
}

static void bench_updates(const char *what, bool all_move, bool one_moves) {
    for (uint32_t count = 400; count <= 40000; count *= 10) {
        char name[64];
        snprintf(name, sizeof name, "update, %u sounds, %s", count, what);
        if (!bench_wants(name))
            continue;
        crowd self = start_sounds(count, all_move ? count : one_moves);
        self.mixes_between = true;
        double rounds[15];
        for (size_t i = 0; i < COUNT_OF(rounds); i++) {
            self.update_seconds = 0;
            play_round(&self);
            rounds[i] = self.update_seconds;
        }
        bench_report(name, bench_median(rounds, COUNT_OF(rounds)) * 1e6 / UPDATES, "us/update", 0);
        finish(&self, REAL);
    }
}

static crowd start_cars(void) {
    char event[4096];
    size_t used = (size_t)snprintf(event, sizeof event,
                                   "  car:\n    play:\n      loop: true\n      attenuation: air\n      layers:\n"
                                   "        - {switch: surface, on_change: crossfade, cases: {road: clip20.wav, kerb: "
                                   "clip21.wav, grass: clip22.wav}}\n        - by: load\n          blend:\n");
    for (int layer = 0; layer < LAYERS; layer++) {
        int root = 1000 + layer % (LAYERS / 2) * 1150;
        if (root == 1000)
            used += (size_t)snprintf(event + used, sizeof event - used,
                                     "            - level: [[0, %d], [1, %d]]\n              by: rpm\n"
                                     "              follow: rpm\n              blend:\n",
                                     layer == 0, layer != 0);
        used += (size_t)snprintf(event + used, sizeof event - used, "                - {clip: clip%d.wav, root: %d}\n",
                                 layer, root);
    }
    crowd self = start("parameters: {rpm: {max: 9000, ease: {up: 0.05, down: 0.2}}, load: {}}\n"
                       "switches: {surface: {default: road}}\n"
                       "attenuations: {air: {low_pass_hz: [[0, 16000], [100, 2000]]}}\n",
                       event, CARS, CARS, 30);
    self.drive = drive_cars;
    return self;
}

// The worst block of a round is its own doing only if it is the worst of most rounds, so that too is a median.
static void bench_cars(void) {
    crowd self = start_cars();
    double means[BENCH_ROUNDS] = {0}, worsts[BENCH_ROUNDS] = {0}, worst_of_all = 0;
    for (int round = 0; round < BENCH_ROUNDS; round++) {
        for (int block = 0; block < BLOCKS; block++) {
            double start_time = bench_seconds();
            play_block(&self);
            double percent = (bench_seconds() - start_time) * 100 * RATE / BLOCK;
            means[round] += percent / BLOCKS;
            worsts[round] = fmax(worsts[round], percent);
        }
        worst_of_all = fmax(worst_of_all, worsts[round]);
    }
    bench_report("eight 14-layer cars", bench_median(means, BENCH_ROUNDS), "% of a core", 1);
    bench_report("eight 14-layer cars, worst block in 400 ms", bench_median(worsts, BENCH_ROUNDS), "% of a core", 0);
    bench_report("eight 14-layer cars, worst block in 40 s", worst_of_all, "% of a core", 0);
    finish(&self, 3 * CARS);
}

int main(void) {
    for (bench_clip format = {.rate = 44100, .channel_count = 1, .frame_count = 88200}; format.seed < CLIPS;
         format.seed++) {
        char name[32];
        snprintf(name, sizeof name, "clip%u.wav", (unsigned)format.seed);
        bench_write_clip(name, &format);
    }
    const char *crowd_name = "4,096 moving sounds, 64 real";
    if (bench_wants(crowd_name))
        bench_crowd(crowd_name);
    if (bench_wants("eight 14-layer cars"))
        bench_cars();
    bench_updates("all moving", true, false);
    bench_updates("one moving", false, true);
    bench_updates("none moving", false, false);
    return 0;
}
