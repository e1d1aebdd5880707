// Banks in memory, for tests that write, damage and open them.
#pragma once

#include "bank/bank.h"
#include "bank/format.h"
#include "pack/pack.h"

#include <earshot/bank.h>

typedef struct bank_bytes {
    unsigned char *bytes; ///< From malloc.
    size_t size;
} bank_bytes;

/// A pack_sink for a bank_bytes.
bool bank_bytes_append(void *user, const void *bytes, size_t size);

bank_bytes bank_bytes_of_file(const char *path);

/// Makes the checksums fit the bytes again, as far as the header allows.
void bank_bytes_seal(bank_bytes bank);

/// A table's first record.
void *bank_bytes_table(bank_bytes bank, bank_table_index table);

/// The least that a bank holds: settings, the master bus and the default attenuation. Its text also names a clip.
bank_tables fixture_tables(void);
bank_name fixture_clip_name(void);

/// Keeps the last message in `fixture_message`, and counts them.
extern const ear_bank_options fixture_options;
extern char fixture_message[512];
extern int fixture_message_count;
