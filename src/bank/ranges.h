// The widest numbers that a bank may hold. Projects allow these or less. Stored banks rely on them, so they only widen.
#pragma once

#define BANK_MIN_DB (-1000.0f)
#define BANK_MAX_DB 96.0f
#define BANK_MAX_CENTS 19200.0f ///< Either way.
#define BANK_MAX_SECONDS 1e6f
#define BANK_MIN_HZ 1.0f
#define BANK_MAX_HZ 1e6f
#define BANK_MAX_NUMBER 1e15f    ///< Either way: parameter values, rates, metres, weights and a curve's x.
#define BANK_MAX_DOPPLER 100.0f  ///< The factor.
#define BANK_MAX_SAMPLE 65536.0f ///< Either way. Some tools write floats on the scale of 16-bit integers.

enum {
    BANK_MAX_REAL_VOICES = 1 << 16,
    BANK_MAX_VIRTUAL_VOICES = 1 << 20,
    BANK_MAX_RATE = 768000,
};
