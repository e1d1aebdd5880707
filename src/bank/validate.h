// Checking a bank's definitions against everything that layout.h and ranges.h promise.
#pragma once

#include "bank/layout.h"

/// Returns EAR_BAD_DATA, and logs the first fault as about `place`; or EAR_OUT_OF_MEMORY, with nothing logged. The time
/// that it takes is in proportion to the tables' size, whatever they hold.
ear_result ear_bank_validate(const bank_tables *tables, const ear_allocator *allocator, const ear_logger *logger,
                             const char *place);
