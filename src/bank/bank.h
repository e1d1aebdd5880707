// An open bank, as control sees it. Everything here has been validated: references are in range, numbers are finite
// and within the ranges that projects allow, names are unique within their kind, and the limits in layout.h hold.
#pragma once

#include "bank/layout.h"
#include "base/clip.h"

const bank_tables *ear_bank_tables(const ear_bank *bank);

/// One for each record of the `clips` table.
const clip *ear_bank_clips(const ear_bank *bank);

/// Takes a reference, which ear_bank_close() gives back.
void ear_bank_retain(ear_bank *bank);
