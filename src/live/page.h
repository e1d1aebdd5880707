// The files of page/, which embed.cmake compiles in.
#pragma once

#include <stddef.h>

typedef struct page_file {
    const char *name, *type;
    const unsigned char *bytes;
    size_t size;
} page_file;

/// Ends with a row that has no name.
extern const page_file ear_live_page[];
