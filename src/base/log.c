#include "base/log.h"

#include <stdio.h>

void ear_log_list(const ear_logger *logger, ear_log_level level, const char *place, const char *format,
                  va_list arguments) {
    static const char *const level_names[] = {"error", "warning", "note"};
    char line[4096];
    int used = snprintf(line, sizeof line, "%.2000s: %s: ", place ? place : "earshot", level_names[level]);
    (void)vsnprintf(line + used, sizeof line - (size_t)used, format, arguments);
    // Messages quote names from files, and those must not start a new line or drive a terminal.
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    if (logger->write)
        logger->write(logger->user, level, line);
    else
        (void)fprintf(stderr, "%s\n", line);
}

void ear_log(const ear_logger *logger, ear_log_level level, const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ear_log_list(logger, level, place, format, arguments);
    va_end(arguments);
}
