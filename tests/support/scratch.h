// An empty working folder for each test, and files in it.
#pragma once

#include "support/check.h"

#include <earshot/base.h>

/// For a list of tests: runs one in a new folder, which is removed afterwards.
#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

int scratch_enter(void **state);
int scratch_leave(void **state);

/// These make the folders that the path needs.
void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/// Writes `before`, `count` times `each`, and `after`. In `each`, `#` is the count so far and `@` one more.
void write_repeated(const char *path, const char *before, const char *each, int count, const char *after);

/// A file's bytes with a NUL after them, good until the test ends. `size` may be NULL.
char *read_bytes(const char *path, size_t *size);

bool file_exists(const char *path);

/// How many things the working folder holds, hidden ones too.
int scratch_entry_count(void);

/// Runs a command line in the shell and gives its exit status. What it prints goes to `printed`, and its errors to
/// `logged`.
int shell(const char *line);
extern const char *printed, *logged;

/// Adds its lines to `logged`, which each test starts empty.
extern const ear_logger scratch_logger;
void forget_logged(void);

#define assert_contains(text, part) check_contains((text), (part), true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains((text), (part), false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
