// Spelling an observed call as the keys of a step.
#pragma once

#include "scene/verbs.h"

/// Text that grows. All zeros but for `allocator` is empty.
typedef struct text_buffer {
    const ear_allocator *allocator;
    char *bytes; ///< With no NUL at the end.
    uint32_t size, capacity;
    bool out_of_memory;
} text_buffer;

void ear_text_append(text_buffer *self, const char *bytes, size_t size);

/// For short pieces: at most 127 bytes.
void ear_text_print(text_buffer *self, const char *format, ...) PRINTF_LIKE(2, 3);

/// Appends any text as a YAML scalar that reads back the same.
void ear_text_quote(text_buffer *self, const char *text);

typedef struct speller {
    const ear_allocator *allocator;
    struct known_name *names; ///< In order of id.
    uint32_t name_count;
    struct handle_label *labels[2]; ///< Of emitters and of sounds, by slot.
    uint32_t label_capacities[2];
    const char *project; ///< What a reload loads.
} speller;

/// Takes the names that the engine has now; later ones are spelled as ids. It never calls the engine again.
bool ear_speller_open(speller *self, ear_engine *engine, const ear_allocator *allocator, const char *project);
void ear_speller_close(speller *self);

/// Appends ", VERB: VALUE, KEY: VALUE" for a call. Returns false, with nothing appended, if it cannot be replayed.
bool ear_spell_call(speller *self, const scene_call *call, text_buffer *text);
