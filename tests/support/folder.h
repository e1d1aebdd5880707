// A temporary working folder for tests that need files, and a log that they can read.
#pragma once

#include "support/check.h"

#include <earshot/base.h>

#include <stdio.h>

/// For cmocka's set-up and tear-down. In between, the current folder is a new, empty one.
int folder_enter(void **state);
int folder_leave(void **state);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/// The whole of a file with a NUL after it, good until the next call. `size` may be NULL.
const char *read_text(const char *path, size_t *size);

/// Collects messages in `said`, a line each. Entering a folder empties it.
extern const ear_logger test_logger;
extern char said[32768];

int count_in(const char *text, const char *part);

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);
