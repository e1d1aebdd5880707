// What the bank fuzzer does with one input. Tests play damaged banks through the same code.
#pragma once

#include <earshot/base.h>

/// Mends the checksums of a copy of the bytes, opens it and, if it opens, plays it. Aborts if a sample is not finite.
ear_result play_bank(const void *bytes, size_t size);
