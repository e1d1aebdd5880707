#include "bank/storage.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

ear_result ear_storage_refuse(const bank_storage *self, ear_result result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ear_log_list(&self->logger, EAR_LOG_ERROR, self->place, format, arguments);
    va_end(arguments);
    return result;
}

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static bool fetch(bank_storage *self, uint64_t offset, void *buffer, size_t size) {
    if (self->memory) {
        memcpy(buffer, self->memory + offset, size);
        return true;
    }
    lock_acquire(&self->reading);
    bool read = self->reader.read(self->reader.user, offset, buffer, size);
    lock_release(&self->reading);
    return read;
}

static ear_result load_bytes(bank_storage *self, uint64_t offset, void *buffer, size_t size) {
    if (fetch(self, offset, buffer, size))
        return EAR_OK;
    return ear_storage_refuse(self, EAR_IO_ERROR, "cannot read %zu bytes of the bank from byte %" PRIu64, size, offset);
}

static size_t block_size(const bank_storage *self, uint64_t start) {
    return (size_t)smaller(BANK_BLOCK_SIZE, self->header.body_size - start);
}

static bool block_is_intact(const bank_storage *self, uint64_t start, const unsigned char *bytes) {
    uint64_t block = start / BANK_BLOCK_SIZE;
    return ear_bank_checksum(block, bytes, block_size(self, start)) == self->checksums[block];
}

static ear_result load_header(bank_storage *self) {
    bank_header *header = &self->header;
    uint64_t size = self->reader.size;
    if (size == 0)
        return ear_storage_refuse(self, EAR_BAD_DATA, "the bank is empty");
    ear_result result = load_bytes(self, 0, header, (size_t)smaller(size, sizeof *header));
    if (result != EAR_OK)
        return result;
    if (memcmp(header->magic, BANK_MAGIC, (size_t)smaller(size, BANK_MAGIC_SIZE)) != 0)
        return ear_storage_refuse(self, EAR_BAD_DATA,
                                  "this is not a bank, or its start is corrupt; `earshot build` makes one");
    if (size < sizeof *header)
        return ear_storage_refuse(self, EAR_BAD_DATA, "the bank is cut short: it has only %" PRIu64 " bytes", size);
    if (header->version > BANK_VERSION)
        return ear_storage_refuse(self, EAR_UNSUPPORTED,
                                  "the bank's format is version %" PRIu32 ", newer than the %d that Earshot %s reads",
                                  header->version, BANK_VERSION, ear_version());
    if (header->checksum != ear_bank_checksum(0, header, offsetof(bank_header, checksum)) || header->version == 0 ||
        header->table_count != TABLE_COUNT || header->body_size > UINT64_MAX / 4 ||
        header->resident_size > header->body_size || header->resident_size < BANK_TABLES_OFFSET)
        return ear_storage_refuse(self, EAR_BAD_DATA, "the bank's header is corrupt");
    uint64_t whole = bank_file_size(header);
    if (size != whole)
        return ear_storage_refuse(self, EAR_BAD_DATA, "the bank is %s: it has %" PRIu64 " bytes, not %" PRIu64,
                                  size < whole ? "cut short" : "corrupt", size, whole);
    return EAR_OK;
}

ear_result ear_storage_load(bank_storage *self) {
    ear_result result = load_header(self);
    if (result != EAR_OK)
        return result;
    uint64_t body_size = self->header.body_size, block_count = bank_block_count(body_size);
    uint64_t size = smaller(bank_round_up(self->header.resident_size, BANK_BLOCK_SIZE), body_size);
    if (size > SIZE_MAX / 2 || block_count > SIZE_MAX / 2)
        return EAR_OUT_OF_MEMORY;
    self->checksums = ear_allocate(&self->allocator, (size_t)block_count, sizeof(uint64_t));
    if (!self->memory)
        self->resident_copy = ear_allocate(&self->allocator, (size_t)size, 1);
    self->resident = self->memory ? self->memory : self->resident_copy;
    if (!self->checksums || !self->resident)
        return EAR_OUT_OF_MEMORY;
    result = load_bytes(self, body_size, self->checksums, (size_t)block_count * sizeof(uint64_t));
    if (result == EAR_OK && !self->memory)
        result = load_bytes(self, 0, self->resident_copy, (size_t)size);
    for (uint64_t start = 0; result == EAR_OK && start < size; start += BANK_BLOCK_SIZE)
        if (!block_is_intact(self, start, self->resident + start))
            result = ear_storage_refuse(self, EAR_BAD_DATA,
                                        "the bank is corrupt: bytes %" PRIu64 " to %" PRIu64 " fail their checksum",
                                        start, start + block_size(self, start) - 1);
    return result;
}

ear_result ear_storage_read(bank_storage *self, block_cache *cache, uint64_t offset, void *buffer, size_t size) {
    for (unsigned char *next = buffer; size > 0;) {
        if (offset - cache->start >= cache->size) {
            cache->start = offset - offset % BANK_BLOCK_SIZE;
            cache->size = 0;
            if (!fetch(self, cache->start, cache->bytes, block_size(self, cache->start)))
                return EAR_IO_ERROR;
            if (!block_is_intact(self, cache->start, cache->bytes))
                return EAR_BAD_DATA;
            cache->size = block_size(self, cache->start);
        }
        size_t part = (size_t)smaller(size, cache->start + cache->size - offset);
        memcpy(next, cache->bytes + (offset - cache->start), part);
        next += part;
        offset += part;
        size -= part;
    }
    return EAR_OK;
}

void ear_storage_close(bank_storage *self) {
    ear_release(&self->allocator, self->checksums);
    ear_release(&self->allocator, self->resident_copy);
    if (self->reader.close)
        self->reader.close(self->reader.user);
}
