#include "fixture.h"

#include "base/units.h"

#include <unistd.h>

project compiled;
const bank_tables *const tables = &compiled.tables;

float tone_sample(int frame, int channel, float level) {
    return level * (float)sin(2 * PI * 500 * (channel + 1) * frame / TONE_RATE);
}

void write_tone(const char *path, tone_options options) {
    SF_INFO info = {.samplerate = TONE_RATE,
                    .channels = options.channel_count ? options.channel_count : 1,
                    .format = options.format ? options.format : WAV_16};
    write_text(path, "");
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    assert_non_null(file);
    if (options.title)
        sf_set_string(file, SF_STR_TITLE, options.title);
    float block[1200];
    int frame_count = options.frame_count ? options.frame_count : TONE_FRAMES;
    for (int frame = 0, count; frame < frame_count; frame += count) {
        count = (int)COUNT_OF(block) / info.channels;
        count = count < frame_count - frame ? count : frame_count - frame;
        for (int i = 0; i < count * info.channels; i++)
            block[i] =
                tone_sample(frame + i / info.channels, i % info.channels, options.level != 0 ? options.level : 0.5f);
        assert_int_equal(sf_writef_float(file, block, count), count);
    }
    assert_int_equal(sf_close(file), 0);
}

ear_result compile_file(const char *path) {
    ear_project_close(&compiled);
    ear_result result = ear_project_open(&compiled, path, NULL);
    said[0] = 0;
    ear_project_log(&compiled, result, &test_logger);
    return result;
}

ear_result compile_text(const char *text) {
    static const char *const clips[] = {"a.wav", "b.wav", "c.wav"};
    for (size_t i = 0; i < COUNT_OF(clips); i++)
        if (strstr(text, clips[i]) && access(clips[i], F_OK) != 0)
            write_tone(clips[i], (tone_options){0});
    write_text("earshot.yaml", text);
    return compile_file("earshot.yaml");
}

void compile(const char *text) {
    ear_bank *bank = NULL;
    if (compile_text(text) == EAR_OK)
        ear_project_make_bank(&compiled, &(ear_bank_options){.logger = test_logger}, &bank);
    assert_string_equal(said, "");
    assert_non_null(bank);
    ear_bank_close(bank);
}

const char *errors_of(const char *text) {
    if (compile_text(text) != EAR_BAD_DATA)
        fail_msg("this is not refused:\n%s", text);
    return said;
}

uint32_t index_of(name_kind kind, const char *name) {
    uint32_t index = ear_id_map_find(&compiled.names[kind].indices, ear_id_of(name));
    if (index == ID_MAP_NONE)
        fail_msg("there is no %s", name);
    return index;
}

const bank_container *container_named(const char *name) {
    return &tables->containers[compiled.names[NAME_CONTAINER].definitions[index_of(NAME_CONTAINER, name)].record];
}

const bank_child *child_of(const bank_container *container, uint32_t index) {
    assert_true(index < container->children.count);
    return &tables->children[container->children.first + index];
}

const bank_action *action_of(const char *event, uint32_t index) {
    bank_span actions = tables->events[index_of(NAME_EVENT, event)].actions;
    assert_true(index < actions.count);
    return &tables->actions[actions.first + index];
}

const char *clip_name_of(const bank_child *child) {
    return tables->text + tables->clips[tables->containers[child->container].clip].name.text;
}
