// A bank's bytes, wherever they are kept. Nothing gets out of here without passing its checksum.
#pragma once

#include "bank/format.h"
#include "base/log.h"
#include "base/thread.h"

#include <earshot/bank.h>

typedef struct bank_storage {
    ear_allocator allocator;
    ear_logger logger;
    const char *place;           ///< For messages.
    ear_bank_reader reader;      ///< Its `read` is NULL if the bank is in `memory`.
    const unsigned char *memory; ///< The whole bank, or NULL.
    lock reading;

    bank_header header;
    uint64_t *checksums;
    const unsigned char *resident; ///< The first `header.resident_size` bytes.
    unsigned char *resident_copy;  ///< What `resident` points to, unless the bank is in memory.
} bank_storage;

/// A block of the body, kept from one read to the next.
typedef struct block_cache {
    uint64_t start, size;
    unsigned char bytes[BANK_BLOCK_SIZE];
} block_cache;

/// Logs an error about the bank, and returns `result`.
ear_result ear_storage_refuse(const bank_storage *self, ear_result result, const char *format, ...) PRINTF_LIKE(3, 4);

/// Given the fields up to `memory`, reads and checks the header and the resident part. Logs why it fails.
ear_result ear_storage_load(bank_storage *self);

/// Copies bytes of the body, from any thread. EAR_IO_ERROR or EAR_BAD_DATA, with nothing logged, if it cannot.
ear_result ear_storage_read(bank_storage *self, block_cache *cache, uint64_t offset, void *buffer, size_t size);

/// Frees what it has loaded, and closes the reader.
void ear_storage_close(bank_storage *self);

/// Makes a reader of the file at a UTF-8 path, or logs why not.
ear_result ear_file_reader_open(const char *path, const ear_bank_options *options, ear_bank_reader *reader);
