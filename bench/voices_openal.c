// The voice workloads through OpenAL Soft, with deferred updates.
#include "voices.h"

#include <math.h>
#include <stdlib.h>

typedef struct openal_performer {
    performer base;
    openal *al;
    ALuint buffers[CLIP_COUNT], filter, slot;
    uint32_t source_count, next_source, next_voice;
    ALuint sources[];
} openal_performer;

static void place(const openal_performer *self, ALuint source, const voice_plan *plan) {
    const openal *al = self->al;
    if (self->base.load->in_3d)
        al->alSource3f(source, AL_POSITION, plan->position.x, plan->position.y, -plan->position.z);
    else
        al->alSource3f(source, AL_POSITION, plan->pan, 0, -sqrtf(1 - plan->pan * plan->pan));
    al->alSourcef(source, AL_PITCH, plan->pitch);
}

static void post(const openal_performer *self, ALuint source, uint32_t voice, const voice_plan *plan) {
    self->al->alSourcei(source, AL_BUFFER, (ALint)self->buffers[voice % CLIP_COUNT]);
    place(self, source, plan);
    if (!self->base.load->one_shots)
        self->al->alSourcei(source, AL_SAMPLE_OFFSET, (ALint)plan->offset_frames);
    self->al->alSourcePlay(source);
}

static void update(performer *base, const voice_plan *plans) {
    openal_performer *self = (openal_performer *)base;
    const workload *load = base->load;
    const openal *al = self->al;
    al->alDeferUpdatesSOFT();
    for (uint32_t voice = 0; load->racing && voice < load->voice_count; voice++)
        place(self, self->sources[voice], &plans[voice]);
    for (uint32_t voice = 0; load->sweeping && voice < load->voice_count; voice++) {
        al->alFilterf(self->filter, AL_LOWPASS_GAINHF, 0.1f + 0.8f * plans[voice].sweep);
        al->alSourcei(self->sources[voice], AL_DIRECT_FILTER, (ALint)self->filter);
    }
    for (uint32_t left = load->one_shots ? posts_per_update(load) : 0; left > 0; left--) {
        uint32_t voice = next_in_turn(&self->next_voice, load->voice_count);
        post(self, self->sources[next_in_turn(&self->next_source, self->source_count)], voice, &plans[voice]);
    }
    al->alProcessUpdatesSOFT();
}

static void mix(performer *base, float *frames) {
    const openal *al = ((openal_performer *)base)->al;
    al->alcRenderSamplesSOFT(al->device, frames, (ALCsizei)base->load->block_frames);
}

static uint32_t count_voices(performer *base) {
    const openal_performer *self = (openal_performer *)base;
    uint32_t count = 0;
    for (uint32_t index = 0; index < self->source_count; index++) {
        ALint state;
        self->al->alGetSourcei(self->sources[index], AL_SOURCE_STATE, &state);
        count += state == AL_PLAYING;
    }
    return count;
}

static void destroy(performer *base) {
    openal_performer *self = (openal_performer *)base;
    self->al->alDeleteSources((ALsizei)self->source_count, self->sources);
    self->al->alDeleteBuffers(CLIP_COUNT, self->buffers);
    openal_close(self->al);
    free(self);
}

/// It drops a send to a slot with no effect, so the slot gets the one that only passes its input on.
static ALuint plain_slot(const openal *al) {
    ALuint slot, effect;
    al->alGenAuxiliaryEffectSlots(1, &slot);
    al->alGenEffects(1, &effect);
    al->alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_DEDICATED_DIALOGUE);
    al->alEffectf(effect, AL_DEDICATED_GAIN, 0.25f);
    al->alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    return slot;
}

static void set_up_source(const openal_performer *self, ALuint source) {
    const workload *load = self->base.load;
    const openal *al = self->al;
    al->alSourcef(source, AL_GAIN, powf(10, VOICE_GAIN_DB / 20));
    al->alSourcef(source, AL_REFERENCE_DISTANCE, 2);
    al->alSourcei(source, AL_LOOPING, !load->one_shots);
    al->alSourcei(source, AL_SOURCE_RELATIVE, !load->in_3d);
    if (load->low_pass)
        al->alSourcei(source, AL_DIRECT_FILTER, (ALint)self->filter);
    if (load->sends)
        al->alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)self->slot, 0, AL_FILTER_NULL);
    if (load->bsinc12)
        al->alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, openal_bsinc12(al));
}

performer *voices_start_openal(const workload *load, const voice_plan *plans, openal *al) {
    uint32_t source_count = load->voice_count * (load->one_shots ? 2 : 1);
    openal_performer *self = calloc(1, sizeof *self + source_count * sizeof *self->sources);
    if (!self)
        bench_fail("out of memory");
    self->base = (performer){load, plans, update, mix, count_voices, .destroy = destroy};
    self->al = al;
    self->source_count = source_count;
    for (bench_clip format = load->clip; format.seed < CLIP_COUNT; format.seed++)
        self->buffers[format.seed] = openal_buffer(al, &format);
    al->alGenFilters(1, &self->filter);
    al->alFilteri(self->filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    al->alFilterf(self->filter, AL_LOWPASS_GAINHF, 0.5f);
    self->slot = load->sends ? plain_slot(al) : 0;
    al->alGenSources((ALsizei)source_count, self->sources);
    for (uint32_t index = 0; index < source_count; index++) {
        set_up_source(self, self->sources[index]);
        if (!load->one_shots)
            post(self, self->sources[index], index, &plans[index]);
    }
    return &self->base;
}
