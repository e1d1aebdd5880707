#include "control/rig.h"

#include "base/units.h"

#include <earshot/project.h>

#include <ctype.h>
#include <sndfile.h>
#include <stdlib.h>
#include <unistd.h>

enum { WINDOW = RATE / 25 };

ear_engine *engine;

static struct {
    float *samples;
    uint32_t frame_count, channel_count, to_skip;
    double time, update_rate;
} tape;

static char words[8192];

static void add_word(const char *word) {
    size_t used = strlen(words);
    (void)snprintf(words + used, sizeof words - used, "%s%s", used ? " " : "", word);
}

static void add_number(uint32_t number) {
    char text[16];
    (void)snprintf(text, sizeof text, "%u", number);
    add_word(text);
}

// libsndfile writes cue points but not their labels, so both chunks are appended by hand.
static void add_cues(const char *name) {
    static const uint32_t cues[] = {52, 2, 1, 12000, 0x61746164, 0, 0, 12000, 2, 36000, 0x61746164, 0, 0, 36000};
    static const char labels[] = "LIST\x28\0\0\0adtllabl\x0a\0\0\0\1\0\0\0early\0labl\x0a\0\0\0\2\0\0\0late\0";
    FILE *file = fopen(name, "r+b");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    assert_true(fwrite("cue ", 4, 1, file) && fwrite(cues, sizeof cues, 1, file) &&
                fwrite(labels, sizeof labels, 1, file));
    uint32_t size = (uint32_t)ftell(file) - 8;
    assert_true(!fseek(file, 4, SEEK_SET) && fwrite(&size, 4, 1, file) && !fclose(file));
}

static void make_clip(const char *name) {
    bool is_pip = strcmp(name, "pip.wav") == 0, is_cued = strcmp(name, "cued.wav") == 0;
    const char *option = strchr(name, '_');
    long hz = is_cued ? 1000 : strtol(name, NULL, 10);
    long milliseconds = is_pip ? 10 : option && isdigit(option[1]) ? strtol(option + 1, NULL, 10) : 1000;
    SF_INFO format = {
        .samplerate = RATE, .channels = strstr(name, "_stereo") ? 2 : 1, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(name, SFM_WRITE, &format);
    assert_non_null(file);
    size_t count = (size_t)(milliseconds * RATE / 1000 * format.channels), channels = (size_t)format.channels;
    float *samples = calloc(count, sizeof *samples);
    for (size_t frame = 0; !is_pip && frame < count / channels; frame++)
        for (size_t side = 0; side < channels; side++)
            samples[frame * channels + side] = (float)(0.1 * sin(2 * PI * (double)(hz << side) * (double)frame / RATE));
    samples[0] = is_pip ? 0.5f : samples[0];
    sf_write_float(file, samples, (sf_count_t)count);
    free(samples);
    sf_close(file);
    if (is_cued)
        add_cues(name);
}

ear_bank *rig_bank(const char *project) {
    for (const char *end = project; (end = strstr(end, ".wav")) != NULL; end++) {
        const char *start = end;
        while (isalnum(start[-1]) || start[-1] == '_')
            start--;
        char name[64];
        (void)snprintf(name, sizeof name, "%.*s.wav", (int)(end - start), start);
        if (access(name, F_OK) != 0)
            make_clip(name);
    }
    write_text("earshot.yaml", project);
    ear_bank *bank;
    assert_ok(ear_project_load("earshot.yaml", NULL, &bank));
    return bank;
}

void rig_open_with(const char *project, ear_engine_config config) {
    rig_close(NULL);
    config.bank = rig_bank(project);
    config.seed = config.seed ? config.seed : 1;
    config.logger = test_logger;
    config.offline = true;
    assert_ok(ear_engine_create(&config, &engine));
    ear_bank_close(config.bank);
    tape.channel_count = engine_info().channel_count;
    tape.to_skip = engine_info().latency_frames;
    tape.update_rate = 60;
}

void rig_open(const char *project) {
    rig_open_with(project, (ear_engine_config){0});
}

int rig_close(void **state) {
    (void)state;
    ear_engine_destroy(engine);
    engine = NULL;
    free(tape.samples);
    memset(&tape, 0, sizeof tape);
    said[0] = 0;
    return 0;
}

void rig_reload(const char *project) {
    ear_bank *bank = rig_bank(project);
    assert_ok(ear_engine_reload(engine, bank));
    ear_bank_close(bank);
}

void rig_set_update_rate(double rate) {
    tape.update_rate = rate;
}

static void record(double seconds) {
    size_t channels = tape.channel_count;
    uint32_t count = (uint32_t)(lround((tape.time + seconds) * RATE) - lround(tape.time * RATE));
    tape.time += seconds;
    size_t room = (size_t)1 << (64 - __builtin_clzll(tape.frame_count + count + 1));
    if (!tape.samples || room > (size_t)1 << (64 - __builtin_clzll(tape.frame_count + 1)))
        assert_non_null(tape.samples = realloc(tape.samples, room * channels * sizeof(float)));
    float *end = tape.samples + tape.frame_count * channels;
    ear_fill_streams(engine);
    ear_mix(engine, end, count);
    for (size_t i = 0; i < count * channels; i++)
        if (!isfinite(end[i]))
            fail_msg("the output is not finite");
    uint32_t skipped = min_count(tape.to_skip, count);
    memmove(end, end + skipped * channels, (count - skipped) * channels * sizeof(float));
    tape.to_skip -= skipped;
    tape.frame_count += count - skipped;
}

void run(double seconds) {
    assert_ok(ear_update(engine, 0));
    while (seconds > 1e-9) {
        double frame = fmin(seconds, 1 / tape.update_rate);
        record(frame);
        assert_ok(ear_update(engine, (float)frame));
        seconds -= frame;
    }
}

void run_frame(double seconds) {
    assert_ok(ear_update(engine, (float)seconds));
    record(seconds);
}

ear_sound post(const char *event) {
    return ear_post(engine, ID(event), NULL);
}

ear_emitter emitter_at(float x, float y, float z) {
    return ear_emitter_create(engine, &(ear_emitter_options){.position = {x, y, z}});
}

bool is_alive(ear_sound sound) {
    return ear_sound_get(engine, sound, NULL) == EAR_OK;
}

ear_sound_info sound_info(ear_sound sound) {
    ear_sound_info info;
    assert_ok(ear_sound_get(engine, sound, &info));
    return info;
}

ear_engine_info engine_info(void) {
    ear_engine_info info;
    ear_engine_get(engine, &info);
    return info;
}

ear_bus_info bus_info(const char *name) {
    ear_bus_info info;
    assert_ok(ear_bus_get(engine, ID(name), &info));
    return info;
}

float heard_value(ear_scope scope, const char *parameter) {
    ear_parameter_value value;
    assert_ok(ear_parameter_get(engine, scope, ID(parameter), &value));
    return value.heard;
}

ear_voice_status status_of(ear_sound sound) {
    static ear_voice_info voices[256];
    uint32_t count = min_count(ear_voice_list(engine, 0, voices, 256), 256);
    for (uint32_t i = 0; i < count; i++)
        if (memcmp(&voices[i].sound, &sound, sizeof sound) == 0)
            return voices[i].status;
    fail_msg("the sound has no voice");
    return EAR_VOICE_REAL;
}

static float recent(uint32_t frame, uint32_t channel) {
    return tape.samples[(size_t)(tape.frame_count - WINDOW + frame) * tape.channel_count + channel];
}

static double power(double hz, uint32_t channel) {
    assert_true(tape.frame_count >= WINDOW);
    double in_phase = 0, across = 0;
    for (uint32_t i = 0; i < WINDOW; i++) {
        double windowed = recent(i, channel) * (1 - cos(2 * PI * i / WINDOW)) * 2 / WINDOW / 0.1;
        in_phase += windowed * cos(2 * PI * hz * i / RATE);
        across += windowed * sin(2 * PI * hz * i / RATE);
    }
    return in_phase * in_phase + across * across;
}

double channel_level(double hz, uint32_t channel) {
    return fmax(10 * log10(power(hz, channel)), -100);
}

double level(double hz) {
    double total = 0;
    for (uint32_t channel = 0; channel < tape.channel_count; channel++)
        total += power(hz, channel);
    return fmax(10 * log10(total), -100);
}

const char *tones(void) {
    words[0] = 0;
    for (uint32_t hz = 500; hz <= 4000; hz += 500)
        if (level(hz) > -45)
            add_number(hz);
    return words;
}

double frequency(void) {
    double first = -1, last = 0, cycles = -1;
    for (uint32_t i = 0; i + 1 < WINDOW; i++) {
        double before = recent(i, 0) + recent(i, 1), after = recent(i + 1, 0) + recent(i + 1, 1);
        if (before < 0 && after >= 0) {
            last = i + before / (before - after);
            first = first < 0 ? last : first;
            cycles++;
        }
    }
    return cycles * RATE / (last - first);
}

const char *pips(void) {
    words[0] = 0;
    for (uint32_t i = 0; i < tape.frame_count; i++)
        if (tape.samples[(size_t)i * tape.channel_count] > 0.2f)
            add_number(i);
    return words;
}

double sharpest_bend(double from_seconds) {
    size_t stride = tape.channel_count;
    double sharpest = 0;
    for (size_t i = ((size_t)(from_seconds * RATE) + 2) * stride; i < tape.frame_count * stride; i++)
        sharpest = fmax(sharpest, fabsf(tape.samples[i] - 2 * tape.samples[i - stride] + tape.samples[i - 2 * stride]));
    return sharpest;
}

const float *recording(uint32_t *frame_count) {
    *frame_count = tape.frame_count;
    return tape.samples;
}

const char *notifications(void) {
    static const char *const kinds[] = {"started", "looped", "marker", "stopping", "finished"};
    words[0] = 0;
    for (ear_notification each; ear_next_notification(engine, &each);) {
        const char *detail = each.kind == EAR_SOUND_MARKER     ? (each.marker == ID("early") ? "early" : "late")
                             : each.kind == EAR_SOUND_FINISHED ? ear_end_reason_text(each.reason)
                                                               : "";
        char word[64];
        (void)snprintf(word, sizeof word, "%s%s%s", kinds[each.kind], *detail ? ":" : "", detail);
        add_word(word);
    }
    return words;
}

const char *end_of(ear_sound sound) {
    for (ear_notification each; ear_next_notification(engine, &each);)
        if (each.kind == EAR_SOUND_FINISHED && memcmp(&each.sound, &sound, sizeof sound) == 0)
            return ear_end_reason_text(each.reason);
    return "not finished";
}
