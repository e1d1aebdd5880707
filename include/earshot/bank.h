/// Banks: the one file that a game ships, as `earshot build` writes it.
#ifndef EARSHOT_BANK_H
#define EARSHOT_BANK_H

#include <earshot/base.h>

typedef struct ear_bank_options {
    ear_allocator allocator;
    ear_logger logger; ///< Told why a bank is refused.
    uint64_t reserved[8];
} ear_bank_options;

/// A bank in the game's own storage.
typedef struct ear_bank_reader {
    /// Fills `buffer` with exactly `size` bytes from `offset`, or returns false. Called while the bank opens and later,
    /// for streams, from other threads, but never by two at once.
    bool (*read)(void *user, uint64_t offset, void *buffer, size_t size);
    /// Optional. Called once, when the bank is no longer in use or has failed to open.
    void (*close)(void *user);
    void *user;
    uint64_t size; ///< Of the whole bank, in bytes.
    uint64_t reserved[4];
} ear_bank_reader;

/// Opens the bank at a UTF-8 path. A cut, corrupt or newer bank is refused, and the log says why.
EAR_API ear_result ear_bank_open(const char *path, const ear_bank_options *options, ear_bank **bank);

/// Opens a bank in memory without copying it. The bytes must be aligned to 8 and stay as they are until the bank is no
/// longer in use or has failed to open. Then `release`, if given, is called with `user`.
EAR_API ear_result ear_bank_open_memory(const void *bytes, size_t size, void (*release)(void *user), void *user,
                                        const ear_bank_options *options, ear_bank **bank);

/// Opens a bank through the game's callbacks.
EAR_API ear_result ear_bank_open_reader(const ear_bank_reader *reader, const ear_bank_options *options,
                                        ear_bank **bank);

/// Gives up the caller's reference. An engine holds its own, so this may follow ear_engine_create() at once. Accepts
/// NULL.
EAR_API void ear_bank_close(ear_bank *bank);

#endif
