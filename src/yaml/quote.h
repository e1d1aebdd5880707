// Writing users' text into a YAML file.
#pragma once

#include <stddef.h>

/// Text of these alone needs no quotes.
#define YAML_PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./"

/// Writes any text, piece by piece, as a scalar that reads back the same.
void ear_yaml_quote(const char *text, void (*write)(void *user, const char *bytes, size_t size), void *user);
