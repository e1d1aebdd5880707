// Messages through the game's hook.
#pragma once

#include <earshot/base.h>

#include <stdarg.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif

/// Writes "PLACE: LEVEL: TEXT". A NULL `place` is "earshot".
void ear_log(const ear_logger *logger, ear_log_level level, const char *place, const char *format, ...)
    PRINTF_LIKE(4, 5);
void ear_log_list(const ear_logger *logger, ear_log_level level, const char *place, const char *format,
                  va_list arguments) PRINTF_LIKE(4, 0);
