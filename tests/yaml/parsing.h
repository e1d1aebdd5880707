// One reader for a test, whose diagnostics end up in `logged`.
#pragma once

#include "support/scratch.h"
#include "yaml/fields.h"

#include <string.h>

static reader memory;

static inline const char *diagnostics(void) {
    forget_logged();
    ear_reader_log(&memory, &scratch_logger);
    return logged;
}

/// Drops whatever was parsed before.
static inline const yaml_node *parse(const char *text) {
    ear_reader_clear(&memory);
    return ear_yaml_parse(&memory, "a.yaml", text, strlen(text));
}
