#include "soak/banks.h"

#include "support/shell.h"

#include <sndfile.h>
#include <stdlib.h>

const char *const soak_banks[2] = {"first.bank", "second.bank"};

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

void soak_build_banks(void) {
    write_clip("tiny.wav", SF_FORMAT_PCM_16, 8000, 1, 3);
    write_clip("short.wav", SF_FORMAT_PCM_16, 48000, 1, 5000);
    write_clip("wide.wav", SF_FORMAT_FLOAT, 96000, 6, 20000);
    write_clip("long.wav", SF_FORMAT_PCM_16, 44100, 2, 100000);
    write_clip("packed.wav", SF_FORMAT_PCM_16, 32000, 1, 50000);
    setenv("PROJECTS", SOAK_FOLDER, 1);
    setenv("EARSHOT", EARSHOT_COMMAND, 1);
    if (shell("cp \"$PROJECTS\"/*.yaml . && \"$EARSHOT\" build first.yaml -o first.bank && "
              "\"$EARSHOT\" build second.yaml -o second.bank") != 0)
        fail_msg("%s", said);
}
