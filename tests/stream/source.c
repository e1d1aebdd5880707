#include "stream/source.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/thread.h"
#include "base/units.h"
#include "support/check.h"

#include <stdlib.h>

struct clip_decoder {
    test_source *source;
    ear_allocator allocator;
    uint32_t next_frame;
};

static size_t sample_size(const clip *audio) {
    return audio->format == SAMPLES_INT16 ? sizeof(int16_t) : sizeof(float);
}

static void copy_frames(const clip *from, uint32_t frame, uint32_t frame_count, void *to, uint32_t stride) {
    size_t size = sample_size(from);
    for (size_t channel = 0; channel < from->channel_count; channel++)
        memcpy((char *)to + channel * stride * size,
               (const char *)from->samples + (channel * from->channel_stride + frame) * size, frame_count * size);
}

static void retain(const clip *streamed) {
    ((test_source *)streamed)->references++;
}

static void release(const clip *streamed) {
    ((test_source *)streamed)->references--;
}

static ear_result open_decoder(const clip *streamed, const ear_allocator *allocator, clip_decoder **decoder) {
    *decoder = ear_allocate(allocator, 1, sizeof **decoder);
    if (!*decoder)
        return EAR_OUT_OF_MEMORY;
    **decoder = (clip_decoder){(test_source *)streamed, *allocator, streamed->resident_frame_count};
    (*decoder)->source->decoders++;
    return EAR_OK;
}

static ear_result read_frames(clip_decoder *decoder, uint32_t frame, uint32_t frame_count, void *samples,
                              uint32_t channel_stride) {
    test_source *self = decoder->source;
    self->reads++;
    while (self->held)
        ear_sleep(0.001);
    if (self->failing)
        return EAR_IO_ERROR;
    if (frame_count == 0 || (uint64_t)frame + frame_count > self->resident.frame_count)
        abort();
    self->seeks += frame != decoder->next_frame;
    decoder->next_frame = frame + frame_count;
    copy_frames(&self->resident, frame, frame_count, samples, channel_stride);
    return EAR_OK;
}

static void close_decoder(clip_decoder *decoder) {
    if (!decoder)
        return;
    decoder->source->decoders--;
    ear_release(&decoder->allocator, decoder);
}

static const clip_source functions = {retain, release, open_decoder, read_frames, close_decoder};

/// Gives a clip zeroed room for its resident frames and their guards, and returns what to free.
static void *make_room(clip *audio) {
    audio->channel_stride = audio->resident_frame_count + 2 * CLIP_GUARD_FRAMES;
    char *memory = calloc((size_t)audio->channel_count * audio->channel_stride, sample_size(audio));
    assert_non_null(memory);
    audio->samples = memory + CLIP_GUARD_FRAMES * sample_size(audio);
    return memory;
}

test_source *source_create(sample_format format, uint32_t channel_count, uint32_t rate, uint32_t frame_count,
                           uint32_t head_frames) {
    test_source *self = calloc(1, sizeof *self);
    assert_non_null(self);
    self->resident = (clip){.format = format,
                            .channel_count = channel_count,
                            .rate = rate,
                            .frame_count = frame_count,
                            .resident_frame_count = frame_count};
    self->whole = make_room(&self->resident);
    random_stream random = {1};
    for (uint32_t channel = 0; channel < channel_count; channel++)
        for (uint32_t frame = 0; frame < frame_count; frame++) {
            double value = 0.5 * sin(2 * PI * (101 + 50 * channel) * frame / rate) + 1e-4 * random_unit(&random);
            size_t index = CLIP_GUARD_FRAMES + (size_t)channel * self->resident.channel_stride + frame;
            if (format == SAMPLES_INT16)
                ((int16_t *)self->whole)[index] = (int16_t)(value * 32768);
            else
                ((float *)self->whole)[index] = (float)value;
        }
    self->streamed = self->resident;
    self->streamed.resident_frame_count = head_frames;
    self->streamed.source = &functions;
    self->head = make_room(&self->streamed);
    copy_frames(&self->resident, 0, head_frames, (void *)self->streamed.samples, self->streamed.channel_stride);
    return self;
}

void source_destroy(test_source *self) {
    assert_int_equal(self->references, 0);
    assert_int_equal(self->decoders, 0);
    free(self->whole);
    free(self->head);
    free(self);
}

float source_sample(const test_source *self, uint32_t channel, uint32_t frame) {
    size_t index = (size_t)channel * self->resident.channel_stride + frame;
    return self->resident.format == SAMPLES_INT16 ? (float)((const int16_t *)self->resident.samples)[index] / 32768
                                                  : ((const float *)self->resident.samples)[index];
}
