// Writing a bank. The same input gives the same bytes.
#pragma once

#include "bank/bank.h"

/// The audio of one record of the `clips` table.
typedef struct pack_audio {
    const void *samples;  ///< Interleaved, in WAV channel order: the record's frame_count * channel_count.
    sample_format format; ///< What its `encoding` says; either for ENCODING_VORBIS.
    float vorbis_quality; ///< libvorbis's scale, -0.1 to 1.
} pack_audio;

typedef struct pack_input {
    const bank_tables *tables; ///< Its clips' `data_offset` and `data_size` are ignored.
    const pack_audio *audio;   ///< One for each clip.
    const char *place;         ///< What messages are about: the project's path.
    ear_allocator allocator;
    ear_logger logger;
    /// Optional. Told how much is done, 0 to 1, often enough for a progress bar.
    void (*progress)(void *user, double fraction);
    void *user;
    const clip_loan *loans; ///< As for ear_bank_open_borrowing(), which alone can open the result if there are any.
} pack_input;

/// Takes the next bytes of a bank, or returns false.
typedef bool pack_sink(void *user, const void *bytes, size_t size);

/// Writes a bank from front to back. What ear_bank_open() would refuse is EAR_BAD_DATA, and the log says why. If the
/// sink fails it is EAR_IO_ERROR, with nothing logged.
ear_result ear_pack_write(const pack_input *input, pack_sink *sink, void *user);

/// Writes a bank to memory and opens it, with the input's allocator and logger.
ear_result ear_pack_open(const pack_input *input, ear_bank **bank);
