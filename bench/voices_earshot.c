// The voice workloads through Earshot's public API, at its defaults.
#include "voices.h"

#include <stdlib.h>

typedef struct cast_member {
    ear_id event;
    ear_emitter emitter;
    ear_sound sound;
} cast_member;

typedef struct earshot_performer {
    performer base;
    ear_engine *engine;
    ear_id sweep;
    uint32_t next_voice;
    cast_member cast[];
} earshot_performer;

static void write_event(FILE *file, const workload *load, uint32_t voice, const voice_plan *plan) {
    fprintf(file, "  voice%u:\n", voice);
    if (load->bus_count)
        fprintf(file, "    bus: bus%u\n", voice % load->bus_count);
    fprintf(file, "    play: {clip: clip%u.wav, volume_db: %g, loop: %s", voice % CLIP_COUNT, VOICE_GAIN_DB,
            load->one_shots ? "false" : "true");
    if (load->in_3d)
        fputs(", attenuation: default", file);
    else if (load->clip.channel_count == 1)
        fprintf(file, ", pan: %f", plan->pan);
    if (load->sweeping)
        fputs(", curves: [{parameter: sweep, low_pass_hz: [[0, 1000], [1, 12000]]}]", file);
    else if (load->low_pass)
        fprintf(file, ", low_pass_hz: %d", LOW_PASS_HZ);
    fputs(load->sends ? ", sends: [{to: aux, level_db: -12}]}\n" : "}\n", file);
}

void voices_write_project(const workload *load, const voice_plan *plans) {
    for (bench_clip format = load->clip; format.seed < CLIP_COUNT; format.seed++) {
        char name[32];
        snprintf(name, sizeof name, "clip%u.wav", (unsigned)format.seed);
        bench_write_clip(name, &format);
    }
    FILE *file = bench_create_file("voices.yaml");
    fprintf(file, "settings: {max_real_voices: %u}\n", load->voice_count * (load->one_shots ? 2 : 1));
    fputs("parameters: {sweep: {}}\nbuses:\n  aux: {}\n", file);
    for (uint32_t bus = 0; bus < load->bus_count; bus++)
        fprintf(file, "  bus%u: {volume_db: -1}\n", bus);
    fputs("events:\n", file);
    for (uint32_t voice = 0; voice < load->voice_count; voice++)
        write_event(file, load, voice, &plans[voice]);
    fclose(file);
}

static void post(earshot_performer *self, uint32_t voice, const voice_plan *plan) {
    const workload *load = self->base.load;
    cast_member *member = &self->cast[voice];
    ear_post_options options = {.emitter = member->emitter, .pitch_cents = plan->pitch_cents};
    options.start_offset = load->one_shots ? 0 : (double)plan->offset_frames / load->clip.rate;
    member->sound = ear_post(self->engine, member->event, &options);
}

static void update(performer *base, const voice_plan *plans) {
    earshot_performer *self = (earshot_performer *)base;
    const workload *load = base->load;
    for (uint32_t voice = 0; load->racing && voice < load->voice_count; voice++) {
        ear_emitter_set_position(self->engine, self->cast[voice].emitter, plans[voice].position);
        ear_sound_set_pitch(self->engine, self->cast[voice].sound, plans[voice].pitch_cents);
    }
    for (uint32_t voice = 0; load->sweeping && voice < load->voice_count; voice++)
        ear_parameter_set(self->engine, ear_sound_scope(self->cast[voice].sound), self->sweep, plans[voice].sweep);
    for (uint32_t left = load->one_shots ? posts_per_update(load) : 0; left > 0; left--) {
        uint32_t voice = next_in_turn(&self->next_voice, load->voice_count);
        post(self, voice, &plans[voice]);
    }
    ear_update(self->engine, (float)UPDATE_FRAMES / RATE);
    for (ear_notification unread; ear_next_notification(self->engine, &unread);)
        continue;
}

static void mix(performer *base, float *frames) {
    ear_mix(((earshot_performer *)base)->engine, frames, base->load->block_frames);
}

static uint32_t count_voices(performer *base) {
    ear_engine_info info;
    ear_engine_get(((earshot_performer *)base)->engine, &info);
    return info.virtual_voices ? 0 : info.mixed_voices;
}

static void destroy(performer *base) {
    ear_engine_destroy(((earshot_performer *)base)->engine);
    free(base);
}

performer *voices_start_earshot(const workload *load, const voice_plan *plans, ear_simd simd) {
    ear_bank *bank = bench_load("voices.yaml");
    ear_engine *engine = bench_engine(&(ear_engine_config){bank, RATE, load->channel_count, .seed = 1, .simd = simd});
    ear_bank_close(bank);
    if (!engine)
        return NULL;
    earshot_performer *self = calloc(1, sizeof *self + load->voice_count * sizeof *self->cast);
    if (!self)
        bench_fail("out of memory");
    self->base = (performer){load, plans, update, mix, count_voices, .destroy = destroy};
    self->engine = engine;
    self->sweep = ear_id_of("sweep");
    for (uint32_t voice = 0; voice < load->voice_count; voice++) {
        char name[32];
        snprintf(name, sizeof name, "voice%u", voice);
        self->cast[voice].event = ear_id_of(name);
        if (load->in_3d)
            self->cast[voice].emitter =
                ear_emitter_create(engine, &(ear_emitter_options){.position = plans[voice].position});
        if (!load->one_shots)
            post(self, voice, &plans[voice]);
    }
    return &self->base;
}

ear_engine *voices_engine(const performer *ours) {
    return ((const earshot_performer *)ours)->engine;
}
