#include "soak/banks.h"

#include "support/check.h"

#include <sndfile.h>
#include <spawn.h>
#include <sys/wait.h>

const char *const soak_banks[2] = {SOAK_FOLDER "/first.bank", SOAK_FOLDER "/second.bank"};

static void write_clip(const char *path, int format, int rate, int channel_count, int frame_count) {
    SNDFILE *file = sf_open(
        path, SFM_WRITE, &(SF_INFO){.samplerate = rate, .channels = channel_count, .format = SF_FORMAT_WAV | format});
    assert_non_null(file);
    SF_CUES cues = {.cue_count = 1, .cue_points = {{.indx = 1, .sample_offset = (uint32_t)frame_count / 2}}};
    sf_command(file, SFC_SET_CUE, &cues, sizeof cues);
    for (int frame = 0; frame < frame_count; frame++) {
        float samples[8];
        for (int channel = 0; channel < channel_count; channel++)
            samples[channel] = 0.4f * cosf((float)frame * 0.02f * (float)(channel + 1));
        assert_int_equal(sf_writef_float(file, samples, 1), 1);
    }
    assert_int_equal(sf_close(file), 0);
}

static void build(const char *project, const char *bank) {
    const char *arguments[] = {"earshot", "build", project, "-o", bank, NULL};
    pid_t builder;
    int status = -1;
    assert_int_equal(posix_spawn(&builder, EARSHOT_COMMAND, NULL, NULL, (char *const *)arguments, (char *[]){NULL}), 0);
    waitpid(builder, &status, 0);
    assert_int_equal(status, 0);
}

void soak_build_banks(void) {
    write_clip(SOAK_FOLDER "/tiny.wav", SF_FORMAT_PCM_16, 8000, 1, 3);
    write_clip(SOAK_FOLDER "/short.wav", SF_FORMAT_PCM_16, 48000, 1, 5000);
    write_clip(SOAK_FOLDER "/wide.wav", SF_FORMAT_FLOAT, 96000, 6, 20000);
    write_clip(SOAK_FOLDER "/long.wav", SF_FORMAT_PCM_16, 44100, 2, 100000);
    write_clip(SOAK_FOLDER "/packed.wav", SF_FORMAT_PCM_16, 32000, 1, 50000);
    build(SOAK_FOLDER "/first.yaml", soak_banks[0]);
    build(SOAK_FOLDER "/second.yaml", soak_banks[1]);
}
