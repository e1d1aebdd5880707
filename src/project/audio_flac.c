// FLAC, bare or in Ogg, by libFLAC itself: libsndfile reads neither 32 bits nor Ogg FLAC.
#include "project/audio_reading.h"

#include <FLAC/stream_decoder.h>
#include <math.h>

enum { BLOCK_SAMPLES = 8192 };

typedef struct flac_decoding {
    audio_reading *reading;
    audio_window window;
    uint64_t position;      ///< How much of the window the decoder has been given.
    uint64_t decoded_size;  ///< How much of it is metadata and whole frames. Ogg does not tell.
    uint64_t stated, total; ///< In frames. A file that was written to a pipe states 0.
    bool failed;
} flac_decoding;

static FLAC__StreamDecoderReadStatus read_bytes(const FLAC__StreamDecoder *decoder, FLAC__byte *bytes, size_t *size,
                                                void *user) {
    (void)decoder;
    flac_decoding *self = user;
    uint64_t left = self->window.size - self->position;
    *size = *size < left ? *size : (size_t)left;
    if (self->failed || !ear_audio_peek(self->reading, self->window.start + self->position, bytes, *size))
        return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
    self->position += *size;
    return *size ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderTellStatus tell(const FLAC__StreamDecoder *decoder, FLAC__uint64 *position, void *user) {
    (void)decoder;
    *position = ((const flac_decoding *)user)->position;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static void take_stream_info(const FLAC__StreamDecoder *decoder, const FLAC__StreamMetadata *block, void *user) {
    (void)decoder;
    flac_decoding *self = user;
    self->stated = block->data.stream_info.total_samples;
    self->failed |= !ear_audio_check_length(self->reading, self->stated);
}

static bool fail_as_damaged(flac_decoding *self) {
    self->failed = true;
    return ear_audio_fail(self->reading, "is cut short or damaged near frame %llu", (unsigned long long)self->total);
}

static void take_error(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status, void *user) {
    (void)decoder;
    (void)status;
    fail_as_damaged(user);
}

static bool add_samples(audio_reading *self, const FLAC__FrameHeader *header, const FLAC__int32 *const *channels) {
    if (!ear_audio_set_layout(self, header->sample_rate, header->channels))
        return false;
    if (header->bits_per_sample > 16 && self->audio->format == SAMPLES_INT16) {
        self->needs_floats = self->size > 0;
        if (self->needs_floats)
            return false;
        self->audio->format = SAMPLES_FLOAT;
    }
    float block[BLOCK_SAMPLES], scale = ldexpf(1, 1 - (int)header->bits_per_sample);
    for (uint32_t frame = 0; frame < header->blocksize;) {
        size_t count = 0;
        for (; frame < header->blocksize && count + header->channels <= BLOCK_SAMPLES; frame++)
            for (uint32_t channel = 0; channel < header->channels; channel++)
                block[count++] = (float)channels[channel][frame] * scale;
        if (!ear_audio_add_floats(self, block, count))
            return false;
    }
    return true;
}

static FLAC__StreamDecoderWriteStatus take_frame(const FLAC__StreamDecoder *decoder, const FLAC__Frame *frame,
                                                 const FLAC__int32 *const *channels, void *user) {
    flac_decoding *self = user;
    self->failed = self->failed || !add_samples(self->reading, &frame->header, channels);
    self->total += frame->header.blocksize;
    FLAC__stream_decoder_get_decode_position(decoder, &self->decoded_size);
    return self->failed ? FLAC__STREAM_DECODER_WRITE_STATUS_ABORT : FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static bool read_frames(flac_decoding *self, FLAC__StreamDecoder *decoder) {
    bool ended = FLAC__stream_decoder_process_until_end_of_stream(decoder);
    if (self->failed)
        return false;
    if (self->total < self->stated)
        return ear_audio_fail(self->reading, "is cut short: it has %llu of its %llu frames",
                              (unsigned long long)self->total, (unsigned long long)self->stated);
    if (!ended || (self->decoded_size && self->decoded_size < self->window.size))
        return fail_as_damaged(self);
    // The decoder puts silence in the place of whole frames that are missing, and only the checksum shows it.
    return FLAC__stream_decoder_finish(decoder) ||
           ear_audio_fail(self->reading, "is damaged: its audio does not match its checksum");
}

bool ear_audio_decode_flac(audio_reading *self, audio_window window, bool in_ogg) {
    flac_decoding decoding = {.reading = self, .window = window};
    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    if (!decoder)
        return ear_audio_fail(self, "does not fit in memory");
    FLAC__stream_decoder_set_md5_checking(decoder, true);
    FLAC__StreamDecoderInitStatus status =
        (in_ogg ? FLAC__stream_decoder_init_ogg_stream : FLAC__stream_decoder_init_stream)(
            decoder, read_bytes, NULL, tell, NULL, NULL, take_frame, take_stream_info, take_error, &decoding);
    bool good = status == FLAC__STREAM_DECODER_INIT_STATUS_OK
                    ? read_frames(&decoding, decoder)
                    : ear_audio_fail(self, "cannot be decoded: %s", FLAC__StreamDecoderInitStatusString[status]);
    FLAC__stream_decoder_delete(decoder);
    return good;
}
