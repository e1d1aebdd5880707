// OpenAL Soft as a rival: the system's library, and any more that EARSHOT_BENCH_OPENAL lists, with colons between.
#pragma once

#include "harness.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>

enum { MOST_OPENALS = 4 };

// clang-format off
/// Add a name here to call it as `al->name`.
#define OPENAL_FUNCTIONS(X) \
    X(alcLoopbackOpenDeviceSOFT) X(alcRenderSamplesSOFT) X(alcCreateContext) X(alcMakeContextCurrent) \
    X(alcDestroyContext) X(alcCloseDevice) X(alGetError) X(alGetString) X(alGetStringiSOFT) X(alGetInteger) \
    X(alDeferUpdatesSOFT) X(alProcessUpdatesSOFT) X(alGenBuffers) X(alDeleteBuffers) X(alBufferData) X(alGenSources) \
    X(alDeleteSources) X(alSourcei) X(alSourcef) X(alSource3f) X(alSource3i) X(alGetSourcei) X(alSourcePlay) \
    X(alSourceStop) X(alGenFilters) X(alFilteri) X(alFilterf) X(alGenEffects) X(alEffecti) X(alEffectf) \
    X(alGenAuxiliaryEffectSlots) X(alAuxiliaryEffectSloti)
// clang-format on

/// One library's loopback device, mixing floats at 48 kHz with HRTF and its limiter off.
typedef struct openal {
#define OPENAL_POINTER(name) __typeof__(name) *name;
    OPENAL_FUNCTIONS(OPENAL_POINTER)
#undef OPENAL_POINTER
    char name[64]; ///< With its version.
    ALCdevice *device;
    ALCcontext *context;
} openal;

/// Opens a device in each library, and returns how many. Each library has its own current context, which is this one.
size_t openal_open_all(openal devices[MOST_OPENALS], uint32_t channel_count, uint32_t source_count);

/// Fails if any call on it went wrong.
void openal_close(openal *al);

/// Fills a new buffer with the clip.
ALuint openal_buffer(const openal *al, const bench_clip *format);

/// The index of its 12-tap band-limited resampler: the fast form, where it has one.
ALint openal_bsinc12(const openal *al);
