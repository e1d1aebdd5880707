// Changing one value in a YAML file's text, and leaving its comments, its layout and the meaning of all else alone.
#pragma once

#include "yaml/document.h"

/// UTF-8 text from malloc().
typedef struct yaml_text {
    char *bytes;
    size_t size;
} yaml_text;

/// Into a mapping by `key`, or if that is NULL, into a list by `index`.
typedef struct yaml_step {
    const char *key;
    uint32_t index;
} yaml_step;

typedef struct yaml_change {
    yaml_step steps[8]; ///< From the root. The last is a key.
    uint32_t step_count;
    bool boolean;
    float number;
    const char *unit; ///< The number's, as in `quantity`.
} yaml_change;

/// Sets a value, adding the keys that lead to it if they are missing. Every edit is checked by parsing the result, and
/// it gives EAR_BAD_DATA rather than change anything else. After a failure the text may hold some of the edits.
ear_result ear_yaml_set(yaml_text *text, const yaml_change *change);
