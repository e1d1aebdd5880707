#include "pack/vorbis.h"

#include "bank/format.h"
#include "base/memory.h"

#include <string.h>
#include <vorbis/vorbisenc.h>

typedef struct encoder {
    const ear_allocator *allocator;
    encoded_clip *output;
    vorbis_dsp_state analysis;
    vorbis_block block;
    ogg_stream_state stream;
} encoder;

static bool append(encoder *self, const unsigned char *bytes, long size) {
    encoded_clip *output = self->output;
    if (!ear_reserve(self->allocator, &output->bytes, &output->capacity, output->size + (size_t)size, 1))
        return false;
    memcpy(output->bytes + output->size, bytes, (size_t)size);
    output->size += (uint32_t)size;
    return true;
}

static bool write_pages(encoder *self, int (*next_page)(ogg_stream_state *, ogg_page *)) {
    for (ogg_page page; next_page(&self->stream, &page);)
        if (!append(self, page.header, page.header_len) || !append(self, page.body, page.body_len))
            return false;
    return true;
}

static bool write_headers(encoder *self) {
    vorbis_comment comment;
    vorbis_comment_init(&comment);
    ogg_packet packets[3];
    bool written = vorbis_analysis_headerout(&self->analysis, &comment, &packets[0], &packets[1], &packets[2]) == 0;
    for (size_t i = 0; written && i < COUNT_OF(packets); i++)
        written = ogg_stream_packetin(&self->stream, &packets[i]) == 0;
    vorbis_comment_clear(&comment);
    return written && write_pages(self, ogg_stream_flush);
}

/// No frames means the end.
static bool write_frames(encoder *self, const bank_clip *record, const pack_audio *audio, size_t first, int count) {
    float **channels = vorbis_analysis_buffer(&self->analysis, count);
    for (uint32_t channel = 0; channel < record->channel_count; channel++) {
        float *samples = channels[ear_bank_vorbis_channel(record->channel_count, channel)];
        for (int i = 0; i < count; i++) {
            size_t index = (first + (size_t)i) * record->channel_count + channel;
            samples[i] = audio->format == SAMPLES_FLOAT ? ((const float *)audio->samples)[index]
                                                        : (float)((const int16_t *)audio->samples)[index] / 32768;
        }
    }
    vorbis_analysis_wrote(&self->analysis, count);
    while (vorbis_analysis_blockout(&self->analysis, &self->block) == 1) {
        ogg_packet packet;
        if (vorbis_analysis(&self->block, &packet) != 0 || ogg_stream_packetin(&self->stream, &packet) != 0)
            return false;
    }
    return write_pages(self, count > 0 ? ogg_stream_pageout : ogg_stream_flush);
}

static bool choose_mode(vorbis_info *info, const bank_clip *record, float quality) {
    if (vorbis_encode_setup_vbr(info, record->channel_count, record->rate, quality) != 0)
        return false;
    // libvorbis's coupled mode for six channels keeps only the bass of one of them, and leaks memory.
    int coupled = record->channel_count <= 2;
    return vorbis_encode_ctl(info, OV_ECTL_COUPLING_SET, &coupled) == 0 && vorbis_encode_setup_init(info) == 0;
}

ear_result ear_vorbis_encode(const bank_clip *record, const pack_audio *audio, pack_progress *progress,
                             encoded_clip *encoded) {
    vorbis_info info;
    vorbis_info_init(&info);
    if (!choose_mode(&info, record, audio->vorbis_quality)) {
        vorbis_info_clear(&info);
        return EAR_BAD_DATA;
    }
    encoder self = {.allocator = &progress->input->allocator, .output = encoded};
    // Encoders usually draw the stream's serial number at random. A fixed one keeps a bank's bytes the same.
    bool written = vorbis_analysis_init(&self.analysis, &info) == 0 &&
                   vorbis_block_init(&self.analysis, &self.block) == 0 && ogg_stream_init(&self.stream, 1) == 0 &&
                   write_headers(&self);
    enum { PIECE_FRAMES = 4096 };
    for (uint32_t done = 0, count = 1; written && count > 0; done += count) {
        count = record->frame_count - done < PIECE_FRAMES ? record->frame_count - done : PIECE_FRAMES;
        written = write_frames(&self, record, audio, done, (int)count);
        pack_advance(progress, (double)count * record->channel_count * VORBIS_WORK_PER_SAMPLE);
    }
    ogg_stream_clear(&self.stream);
    vorbis_block_clear(&self.block);
    vorbis_dsp_clear(&self.analysis);
    vorbis_info_clear(&info);
    return written ? EAR_OK : EAR_OUT_OF_MEMORY;
}
