#include "audio_writer.h"

#include "base/units.h"
#include "files.h"

#include <errno.h>
#include <strings.h>

// With room for the header, under the 4 GB that a WAV's sizes can count.
#define MAX_WAV_BYTES UINT64_C(0xffff0000)

static const double VORBIS_QUALITY = 0.6;

int audio_format_of(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *extension = strrchr(slash ? slash : path, '.');
    if (!extension || strcasecmp(extension, ".wav") == 0)
        return SF_FORMAT_WAV | SF_FORMAT_FLOAT;
    if (strcasecmp(extension, ".flac") == 0)
        return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
    return strcasecmp(extension, ".ogg") == 0 ? SF_FORMAT_OGG | SF_FORMAT_VORBIS : 0;
}

// libsndfile's FLAC and Ogg encoders do not pass on a failed write, so its writes go through these.
static bool note(audio_writer *self, bool succeeded) {
    if (!succeeded && !self->write_error)
        self->write_error = errno ? errno : EIO;
    return succeeded;
}

static sf_count_t tell(void *user) {
    return ftello(((audio_writer *)user)->stream);
}

static sf_count_t seek(sf_count_t offset, int whence, void *user) {
    audio_writer *self = user;
    return note(self, fseeko(self->stream, offset, whence) == 0) ? tell(user) : -1;
}

static sf_count_t length(void *user) {
    sf_count_t here = tell(user), end = seek(0, SEEK_END, user);
    seek(here, SEEK_SET, user);
    return end;
}

static sf_count_t write_bytes(const void *bytes, sf_count_t count, void *user) {
    audio_writer *self = user;
    return note(self, fwrite(bytes, 1, (size_t)count, self->stream) == (size_t)count) ? count : 0;
}

static bool check(const audio_writer *self, bool encoded) {
    if (self->write_error || !encoded)
        ear_log(&terminal_logger, EAR_LOG_ERROR, self->output->path, "cannot write it: %s",
                self->write_error ? strerror(self->write_error) : sf_strerror(self->encoder));
    return encoded && !self->write_error;
}

static void set_up_encoder(audio_writer *self, int container) {
    static const int vorbis_5_1[] = {0, 2, 1, 4, 5, 3}, vorbis_7_1[] = {0, 2, 1, 6, 7, 4, 5, 3};
    int speakers[] = {SF_CHANNEL_MAP_LEFT,      SF_CHANNEL_MAP_RIGHT,     SF_CHANNEL_MAP_CENTER,
                      SF_CHANNEL_MAP_LFE,       SF_CHANNEL_MAP_REAR_LEFT, SF_CHANNEL_MAP_REAR_RIGHT,
                      SF_CHANNEL_MAP_SIDE_LEFT, SF_CHANNEL_MAP_SIDE_RIGHT};
    double quality = VORBIS_QUALITY;
    if (container == SF_FORMAT_OGG) {
        sf_command(self->encoder, SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
        self->order = self->channel_count == 6 ? vorbis_5_1 : self->channel_count == 8 ? vorbis_7_1 : NULL;
    } else if (container == SF_FORMAT_FLAC) {
        sf_command(self->encoder, SFC_SET_CLIPPING, NULL, SF_TRUE);
        // Without this, a file with no frames would have no header either.
        sf_command(self->encoder, SFC_UPDATE_HEADER_NOW, NULL, 0);
    } else {
        // That chunk holds the time of day, and the same scene should give the same bytes.
        sf_command(self->encoder, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
        if (self->channel_count > 2)
            sf_command(self->encoder, SFC_SET_CHANNEL_MAP_INFO, speakers, (int)(self->channel_count * sizeof(int)));
    }
}

bool audio_writer_open(audio_writer *self, output_file *output, int format, uint32_t sample_rate,
                       uint32_t channel_count, uint64_t frame_count) {
    *self = (audio_writer){.output = output, .stream = output->stream, .channel_count = channel_count};
    // Standard output may be a file that is being appended to, so it is never taken to be seekable.
    self->spooled = output->direct && (is_standard_output(output->path) || fseeko(self->stream, 0, SEEK_SET) != 0);
    if (self->spooled)
        self->stream = tmpfile();
    if (!note(self, self->stream != NULL))
        return check(self, false);
    int container = format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_WAV && frame_count * channel_count * sizeof(float) > MAX_WAV_BYTES)
        container = SF_FORMAT_RF64;
    else if (container == SF_FORMAT_WAV && channel_count > 2)
        container = SF_FORMAT_WAVEX;
    SF_INFO info = {.samplerate = (int)sample_rate,
                    .channels = (int)channel_count,
                    .format = container | (format & SF_FORMAT_SUBMASK)};
    SF_VIRTUAL_IO io = {.get_filelen = length, .seek = seek, .write = write_bytes, .tell = tell};
    self->encoder = sf_open_virtual(&io, SFM_WRITE, &info, self);
    if (self->encoder)
        set_up_encoder(self, container);
    return check(self, self->encoder != NULL);
}

bool audio_writer_write(audio_writer *self, float *samples, uint32_t frame_count) {
    for (uint32_t i = 0; self->order && i < frame_count; i++) {
        float *frame = samples + (size_t)i * self->channel_count, mixed[MAX_CHANNELS];
        memcpy(mixed, frame, self->channel_count * sizeof *frame);
        for (uint32_t channel = 0; channel < self->channel_count; channel++)
            frame[channel] = mixed[self->order[channel]];
    }
    return check(self, sf_writef_float(self->encoder, samples, frame_count) == frame_count);
}

bool audio_writer_finish(audio_writer *self) {
    bool encoded = sf_close(self->encoder) == 0;
    self->encoder = NULL;
    if (self->spooled && seek(0, SEEK_SET, self) == 0) {
        char block[1 << 16];
        while (!self->write_error && !feof(self->stream)) {
            size_t count = fread(block, 1, sizeof block, self->stream);
            note(self, !ferror(self->stream) && fwrite(block, 1, count, self->output->stream) == count);
        }
    }
    return check(self, encoded);
}

void audio_writer_close(audio_writer *self) {
    if (self->encoder)
        sf_close(self->encoder);
    if (self->spooled && self->stream)
        (void)fclose(self->stream);
    *self = (audio_writer){0};
}
