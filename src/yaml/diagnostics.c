// Errors and warnings: recording, ordering and writing them.
#include "yaml/document.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MESSAGE = 900 };

/// The length of the well-formed UTF-8 sequence at `text`, or 0.
static size_t sequence_length(const unsigned char *text) {
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc2 || text[0] > 0xf4)
        return 0;
    size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    unsigned start = (unsigned)text[0] << 8 | text[1];
    bool overlong = (start >= 0xe080 && start < 0xe0a0) || (start >= 0xf080 && start < 0xf090);
    bool no_character = (start >= 0xeda0 && start <= 0xedbf) || start >= 0xf490;
    return overlong || no_character ? 0 : length;
}

size_t ear_utf8_decode(const char *text, uint32_t *code) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = sequence_length(bytes);
    *code = length == 0 ? 0 : length == 1 ? bytes[0] : bytes[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++)
        *code = *code << 6 | (bytes[i] & 0x3fu);
    return length;
}

void ear_make_printable(char *text) {
    while (*text) {
        uint32_t code = 0;
        size_t length = ear_utf8_decode(text, &code);
        if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0xfffe || code == 0xffff)
            *text++ = '?';
        else
            text += length;
    }
}

char *ear_printable(reader *self, const char *text) {
    char *clean = ear_reader_copy(self, text, strlen(text));
    ear_make_printable(clean);
    return clean;
}

static void record(reader *self, ear_log_level level, const yaml_node *at, const char *code, const char *text) {
    if (level == EAR_LOG_ERROR && self->error_count >= READER_MAX_ERRORS) {
        self->error_count++;
        return;
    }
    ear_id identity = ear_id_of(text) + 3 * ear_id_of(at->file->path) + ((uint64_t)at->line << 32 | at->column);
    uint32_t *said = ear_id_map_slot(self, &self->said, identity);
    if (*said != ID_MAP_NONE)
        return;
    *said = self->diagnostic_count;
    diagnostic added = {
        level, ear_printable(self, at->file->path), at->line, at->column, code, ear_printable(self, text)};
    *(diagnostic *)READER_APPEND(self, self->diagnostics, self->diagnostic_count) = added;
    self->error_count += level == EAR_LOG_ERROR;
}

bool ear_reader_error(reader *self, const yaml_node *at, const char *format, ...) {
    char text[MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    record(self, EAR_LOG_ERROR, at, NULL, text);
    return false;
}

void ear_reader_warning(reader *self, const yaml_node *at, const char *code, const char *format, ...) {
    char text[MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    record(self, EAR_LOG_WARNING, at, code, text);
}

static int by_place(const void *left, const void *right) {
    const diagnostic *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    if (order)
        return order;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return strcmp(a->text, b->text);
}

void ear_reader_sort(reader *self) {
    if (self->diagnostic_count)
        qsort(self->diagnostics, self->diagnostic_count, sizeof *self->diagnostics, by_place);
}

void ear_reader_log(reader *self, const ear_logger *logger) {
    ear_reader_sort(self);
    for (uint32_t i = 0; i < self->diagnostic_count; i++) {
        const diagnostic *said = &self->diagnostics[i];
        char place[MAX_MESSAGE];
        (void)snprintf(place, sizeof place, "%s:%u:%u", said->path, said->line, said->column);
        ear_log(logger, said->level, said->line ? place : said->path, "%s", said->text);
    }
    if (self->error_count > READER_MAX_ERRORS)
        ear_log(logger, EAR_LOG_ERROR, NULL, "%zu more errors are not shown", self->error_count - READER_MAX_ERRORS);
}
