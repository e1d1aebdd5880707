// One reader for a test, whose diagnostics end up in `said`.
#pragma once

#include "support/shell.h"
#include "yaml/fields.h"

#include <string.h>

static reader memory;

static inline const char *diagnostics(void) {
    said[0] = 0;
    ear_reader_log(&memory, &test_logger);
    return said;
}

/// Drops whatever was parsed before.
static inline const yaml_node *parse(const char *text) {
    ear_reader_clear(&memory);
    return ear_yaml_parse(&memory, "a.yaml", text, strlen(text));
}
