#include "bank/decoder.h"

#include "base/memory.h"

#include <string.h>

#ifdef EAR_VORBIS
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <errno.h>
#include <vorbis/vorbisfile.h>
#endif

struct clip_decoder {
    stored_clip *stored;
    const ear_allocator *allocator;
    ear_result storage_result; ///< Why the storage failed during this call, if it did.
#ifdef EAR_VORBIS
    OggVorbis_File vorbis;
    bool vorbis_is_open;
    uint64_t next_byte;
    uint32_t next_frame; ///< UINT32_MAX after a failure.
#endif
    block_cache cache;
};

static ear_result report(stored_clip *stored, ear_result result, const char *cause) {
    if (!atomic_exchange(&stored->reported, true))
        ear_storage_refuse(stored->storage, result, "the clip \"%s\" %s", stored->name, cause);
    return result;
}

/// A failure of the storage is the cause of whatever went wrong after it.
static ear_result fail(clip_decoder *self, const char *cause) {
    if (self->storage_result == EAR_IO_ERROR)
        return report(self->stored, EAR_IO_ERROR, "cannot be read");
    return report(self->stored, EAR_BAD_DATA,
                  self->storage_result == EAR_OK ? cause : "is corrupt: it fails its checksum");
}

static bool read_bytes(clip_decoder *self, uint64_t offset, void *buffer, size_t size) {
    const stored_clip *stored = self->stored;
    if (self->storage_result == EAR_OK)
        self->storage_result =
            ear_storage_read(stored->storage, &self->cache, stored->record->data_offset + offset, buffer, size);
    return self->storage_result == EAR_OK;
}

static bool read_pcm(clip_decoder *self, uint32_t frame, uint32_t frame_count, void *samples, size_t stride) {
    const bank_clip *record = self->stored->record;
    size_t sample_size = bank_sample_size(record), frame_size = record->channel_count * sample_size;
    union {
        int16_t shorts[2048];
        float floats[1024];
    } piece;
    for (size_t done = 0, count; done < frame_count; done += count) {
        count = sizeof piece / frame_size < frame_count - done ? sizeof piece / frame_size : frame_count - done;
        if (!read_bytes(self, ((uint64_t)frame + done) * frame_size, &piece, count * frame_size))
            return false;
        for (uint32_t channel = 0; channel < record->channel_count; channel++)
            ear_bank_copy_channel(record, &piece, count, channel,
                                  (char *)samples + (channel * stride + done) * sample_size);
    }
    return true;
}

#ifdef EAR_VORBIS
static size_t vorbis_read(void *buffer, size_t item_size, size_t count, void *user) {
    clip_decoder *self = user;
    uint64_t left = self->stored->record->data_size - self->next_byte;
    size_t size = left < item_size * count ? (size_t)left : item_size * count;
    bool read = read_bytes(self, self->next_byte, buffer, size);
    errno = read ? 0 : EIO;
    self->next_byte += read ? size : 0;
    return read ? size / item_size : 0;
}

static int vorbis_seek(void *user, ogg_int64_t offset, int whence) {
    clip_decoder *self = user;
    uint64_t size = self->stored->record->data_size;
    uint64_t target = (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self->next_byte : size) + (uint64_t)offset;
    if (target > size)
        return -1;
    self->next_byte = target;
    return 0;
}

static long vorbis_tell(void *user) {
    return (long)((clip_decoder *)user)->next_byte;
}

static void close_vorbis(clip_decoder *self) {
    if (self->vorbis_is_open)
        ov_clear(&self->vorbis);
    self->vorbis_is_open = false;
}

static ear_result open_vorbis(clip_decoder *self) {
    self->next_byte = self->next_frame = 0;
    ov_callbacks callbacks = {.read_func = vorbis_read, .seek_func = vorbis_seek, .tell_func = vorbis_tell};
    self->vorbis_is_open = ov_open_callbacks(self, &self->vorbis, NULL, 0, callbacks) == 0;
    if (!self->vorbis_is_open)
        return fail(self, "is corrupt: it is not Ogg Vorbis");
    const bank_clip *record = self->stored->record;
    const vorbis_info *info = ov_info(&self->vorbis, 0);
    if (ov_streams(&self->vorbis) != 1 || info->channels != (int)record->channel_count ||
        info->rate != (long)record->rate || ov_pcm_total(&self->vorbis, -1) != record->frame_count)
        return fail(self, "is corrupt: its Vorbis data has another length or format than the bank says");
    return EAR_OK;
}

static bool read_vorbis(clip_decoder *self, uint32_t frame, uint32_t frame_count, float *samples, size_t stride) {
    // libvorbisfile does not recover from a failed read, so the next one starts afresh.
    if (self->next_frame == UINT32_MAX)
        close_vorbis(self);
    bool ready = self->vorbis_is_open || open_vorbis(self) == EAR_OK, in_place = frame == self->next_frame;
    self->next_frame = UINT32_MAX;
    if (!ready || (!in_place && ov_pcm_seek(&self->vorbis, frame) != 0))
        return false;
    uint32_t channel_count = self->stored->record->channel_count;
    for (uint32_t done = 0; done < frame_count;) {
        float **channels;
        long count = ov_read_float(&self->vorbis, &channels, (int)(frame_count - done), NULL);
        if (count <= 0 || ov_info(&self->vorbis, -1)->channels != (int)channel_count)
            return false;
        for (uint32_t channel = 0; channel < channel_count; channel++)
            memcpy(samples + channel * stride + done, channels[ear_bank_vorbis_channel(channel_count, channel)],
                   (size_t)count * sizeof(float));
        done += (uint32_t)count;
    }
    if (self->storage_result != EAR_OK)
        return false;
    self->next_frame = frame + frame_count;
    return true;
}
#else
static ear_result open_vorbis(clip_decoder *self) {
    return report(self->stored, EAR_UNSUPPORTED, "is Vorbis, and this library was built without EARSHOT_VORBIS");
}

#define read_vorbis(...) false
#define close_vorbis(self) (void)(self)
#endif

ear_result ear_decoder_open(stored_clip *stored, const ear_allocator *allocator, clip_decoder **decoder) {
    *decoder = NULL;
    clip_decoder *self = ear_allocate(allocator, 1, sizeof *self);
    if (!self)
        return EAR_OUT_OF_MEMORY;
    self->stored = stored;
    self->allocator = allocator;
    ear_result result = stored->record->encoding == ENCODING_VORBIS ? open_vorbis(self) : EAR_OK;
    if (result == EAR_OK)
        *decoder = self;
    else
        ear_decoder_close(self);
    return result;
}

ear_result ear_decoder_read(clip_decoder *self, uint32_t frame, uint32_t frame_count, void *samples,
                            uint32_t channel_stride) {
    const bank_clip *record = self->stored->record;
    if ((uint64_t)frame + frame_count > record->frame_count)
        return EAR_INVALID;
    if (frame_count == 0)
        return EAR_OK;
    self->storage_result = EAR_OK;
    if (!(record->encoding == ENCODING_VORBIS ? read_vorbis(self, frame, frame_count, samples, channel_stride)
                                              : read_pcm(self, frame, frame_count, samples, channel_stride)))
        return fail(self, "is corrupt: its Vorbis data does not decode");
    if (bank_clip_format(record) == SAMPLES_FLOAT)
        for (size_t channel = 0; channel < record->channel_count; channel++)
            if (!ear_bank_samples_are_sound((float *)samples + channel * channel_stride, frame_count))
                return fail(self, "is corrupt: a sample is not finite or is far past full scale");
    return EAR_OK;
}

void ear_decoder_close(clip_decoder *self) {
    if (!self)
        return;
    close_vorbis(self);
    ear_release(self->allocator, self);
}
