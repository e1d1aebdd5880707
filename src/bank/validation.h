// What the two passes of ear_bank_validate() share.
#pragma once

#include "bank/format.h"
#include "base/log.h"

typedef struct validation {
    const bank_tables *tables;
    const ear_allocator *allocator;
    const ear_logger *logger;
    const char *place;
    bank_table_index table; ///< The record being checked.
    uint32_t record;
    /// Steps left. Records may share spans and text, so without this a small bank could take hours to check.
    int64_t budget;
} validation;

/// Logs a fault in the record being checked, and returns false.
bool ear_validation_fail(const validation *self, const char *format, ...) PRINTF_LIKE(2, 3);

/// Returns false, and logs it, if the budget is spent.
static inline bool validation_spend(validation *self, uint64_t steps) {
    self->budget -= (int64_t)steps;
    return self->budget >= 0 || ear_validation_fail(self, "too many records share their data");
}

/// The first pass: each field by itself. After it, every span, name and number can be used.
bool ear_validate_fields(validation *self);
