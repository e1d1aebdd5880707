// An open bank, as control sees it. Everything here has been validated: references are in range, numbers are finite
// and within the ranges that projects allow, names are unique within their kind, and the limits in layout.h hold.
#pragma once

#include "bank/layout.h"
#include "base/clip.h"

#include <earshot/bank.h>

const bank_tables *ear_bank_tables(const ear_bank *bank);

/// One for each record of the `clips` table.
const clip *ear_bank_clips(const ear_bank *bank);

/// Takes a reference, which ear_bank_close() gives back.
void ear_bank_retain(ear_bank *bank);

/// The same audio as a clip of another bank, stored in the same way. A NULL `bank` is no loan.
typedef struct clip_loan {
    ear_bank *bank;
    uint32_t index;
} clip_loan;

/// Opens a bank in `memory`, or if that is NULL through the reader, which was written without the data of the clips
/// that it borrows. `loans` is NULL or has one for each clip. So a reload costs time and memory only for what has
/// changed.
ear_result ear_bank_open_borrowing(const void *memory, ear_bank_reader reader, const clip_loan *loans,
                                   const ear_bank_options *options, ear_bank **bank);
