// A temporary working folder for tests that need files, and a log that they can read.
#pragma once

#include "support/check.h"

#include <earshot/base.h>

#include <stdio.h>

/// For cmocka's set-up and tear-down. In between, the current folder is a new, empty one.
int folder_enter(void **state);
int folder_leave(void **state);

/// For a list of tests: one that has a folder to itself.
#define IN_OWN_FOLDER(test) cmocka_unit_test_setup_teardown(test, folder_enter, folder_leave)

/// These make the folders that the path needs.
void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/// Writes `before`, `count` times `each`, and `after`. In `each`, `#` is the count so far and `@` one more.
void write_repeated(const char *path, const char *before, const char *each, int count, const char *after);

/// The whole of a file with a NUL after it, good until the next call. `size` may be NULL.
const char *read_text(const char *path, size_t *size);

/// Collects messages in `said`, a line each. Entering a folder empties it.
extern const ear_logger test_logger;
extern char said[131072];

#define assert_lacks(text, part) assert_int_equal(count_in((text), (part)), 0)
int count_in(const char *text, const char *part);

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);
