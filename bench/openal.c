#include "openal.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void open_device(openal *al, const char *path, uint32_t channel_count, uint32_t source_count) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        bench_fail("%s", dlerror());
#define OPENAL_LOAD(name)                               \
    if (!(*(void **)&al->name = dlsym(library, #name))) \
        bench_fail("%s has no %s", path, #name);
    OPENAL_FUNCTIONS(OPENAL_LOAD)

    const ALCint layouts[] = {
        [1] = ALC_MONO_SOFT, [2] = ALC_STEREO_SOFT, [6] = ALC_5POINT1_SOFT, [8] = ALC_7POINT1_SOFT};
    const ALCint attributes[][2] = {
        {ALC_FORMAT_CHANNELS_SOFT, layouts[channel_count]},
        {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
        {ALC_FREQUENCY, 48000},
        {ALC_HRTF_SOFT, ALC_FALSE},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},
        {ALC_MONO_SOURCES, (ALCint)source_count},
        {0, 0},
    };
    al->device = al->alcLoopbackOpenDeviceSOFT(NULL);
    al->context = al->device ? al->alcCreateContext(al->device, (const ALCint *)attributes) : NULL;
    if (!al->context || !al->alcMakeContextCurrent(al->context))
        bench_fail("%s cannot open a loopback device", path);
    const char *version = al->alGetString(AL_VERSION), *last_word = strrchr(version, ' ');
    snprintf(al->name, sizeof al->name, "OpenAL Soft %s", last_word ? last_word + 1 : version);
}

size_t openal_open_all(openal devices[MOST_OPENALS], uint32_t channel_count, uint32_t source_count) {
    const char *more = getenv("EARSHOT_BENCH_OPENAL");
    char paths[4096];
    // The system's comes last: a newer build may need the newer C++ library that lies beside it.
    snprintf(paths, sizeof paths, "%s:%s", more ? more : "", SYSTEM_OPENAL_PATH);
    size_t count = 0;
    for (char *rest, *path = strtok_r(paths, ":", &rest); path; path = strtok_r(NULL, ":", &rest)) {
        if (count == MOST_OPENALS)
            bench_fail("EARSHOT_BENCH_OPENAL may list %d libraries", MOST_OPENALS - 1);
        open_device(&devices[count++], path, channel_count, source_count);
    }
    return count;
}

void openal_close(openal *al) {
    ALenum error = al->alGetError();
    if (error != AL_NO_ERROR)
        bench_fail("%s: %s", al->name, al->alGetString(error));
    al->alcMakeContextCurrent(NULL);
    al->alcDestroyContext(al->context);
    al->alcCloseDevice(al->device);
}

ALuint openal_buffer(const openal *al, const bench_clip *format) {
    const ALenum formats[2][2] = {{AL_FORMAT_MONO16, AL_FORMAT_STEREO16},
                                  {AL_FORMAT_MONO_FLOAT32, AL_FORMAT_STEREO_FLOAT32}};
    ALuint buffer;
    void *samples = bench_clip_samples(format);
    al->alGenBuffers(1, &buffer);
    al->alBufferData(buffer, formats[format->is_float][format->channel_count - 1], samples,
                     (ALsizei)bench_clip_size(format), (ALsizei)format->rate);
    free(samples);
    return buffer;
}

ALint openal_bsinc12(const openal *al) {
    const char *names[] = {"11th order Sinc (fast)", "11th order Sinc"};
    for (size_t choice = 0; choice < COUNT_OF(names); choice++)
        for (ALint index = 0; index < al->alGetInteger(AL_NUM_RESAMPLERS_SOFT); index++)
            if (strcmp(al->alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, index), names[choice]) == 0)
                return index;
    bench_fail("%s has no bsinc12 resampler", al->name);
}
