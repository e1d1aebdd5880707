#include "scene/script.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A capture holds millions of calls, and each uses few of its fields. So a call is stored as masks that say which of
// its words are not zero, and then those words.
enum {
    CALL_WORDS = sizeof(scene_call) / sizeof(uint32_t),
    MASK_WORDS = (CALL_WORDS + 31) / 32,
};

bool ear_script_add_call(scene_script *self, const scene_call *call) {
    if (!ear_reserve(&self->allocator, (void *)&self->words, &self->word_capacity,
                     (size_t)self->word_count + MASK_WORDS + CALL_WORDS, sizeof *self->words))
        return false;
    uint32_t words[CALL_WORDS];
    memcpy(words, call, sizeof words);
    uint32_t *masks = self->words + self->word_count;
    memset(masks, 0, MASK_WORDS * sizeof *masks);
    self->word_count += MASK_WORDS;
    for (unsigned i = 0; i < CALL_WORDS; i++)
        if (words[i]) {
            masks[i / 32] |= 1u << i % 32;
            self->words[self->word_count++] = words[i];
        }
    return true;
}

uint32_t ear_script_get_call(const scene_script *self, uint32_t word, scene_call *call) {
    uint32_t words[CALL_WORDS] = {0};
    const uint32_t *masks = self->words + word;
    word += MASK_WORDS;
    for (unsigned group = 0; group < MASK_WORDS; group++)
        for (uint32_t mask = masks[group]; mask; mask &= mask - 1)
            words[group * 32 + (unsigned)__builtin_ctz(mask)] = self->words[word++];
    memcpy(call, words, sizeof words);
    return word;
}

static int compare_steps(const void *left, const void *right) {
    const script_step *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->first_word > b->first_word) - (a->first_word < b->first_word);
}

bool ear_script_add_steps(scene_script *self, script_repeat step) {
    int64_t end = llround(self->duration * NANOSECONDS);
    for (uint32_t i = 0; i < step.count; i++) {
        int64_t time = llround((step.at + step.every * i) * NANOSECONDS);
        if (time > end)
            break;
        if (!ear_reserve(&self->allocator, (void *)&self->steps, &self->step_capacity, self->step_count + 1,
                         sizeof *self->steps))
            return false;
        self->steps[self->step_count++] = (script_step){time, step.first_word};
    }
    return true;
}

bool ear_script_finish(scene_script *self) {
    for (uint32_t i = 0; i < self->repeat_count; i++)
        if (!ear_script_add_steps(self, self->repeats[i]))
            return false;
    for (uint32_t i = 1; i < self->step_count; i++)
        if (compare_steps(&self->steps[i - 1], &self->steps[i]) > 0) {
            qsort(self->steps, self->step_count, sizeof *self->steps, compare_steps);
            break;
        }
    return true;
}

void ear_script_clear(scene_script *self) {
    for (uint32_t i = 0; i < self->reload_count; i++)
        ear_bank_close(self->reloads[i].bank);
    ear_release(&self->allocator, self->steps);
    ear_release(&self->allocator, self->words);
    ear_reader_clear(&self->memory);
    *self = (scene_script){0};
}
