// WAV and AIFF: whether all the chunks are there, and the loop and the markers in them.
#include "project/audio_reading.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 8, MAX_CHUNKS = 100000, MAX_LABEL = 255 };

typedef struct chunk {
    char id[5];
    uint64_t start, size; ///< Of its content.
} chunk;

typedef struct chunk_walk {
    audio_reading *reading;
    bool big_endian, aiff;
    uint64_t long_data_size; ///< From an RF64 file's ds64.
    bool open_ended;         ///< It was written to a pipe, so its audio runs to the end of the file.
    chunk data, sampler, cues, labels;
    audio_window window;
} chunk_walk;

static uint32_t number_at(const chunk_walk *self, const unsigned char *bytes, size_t size) {
    return (uint32_t)unsigned_at(bytes, size, self->big_endian);
}

static bool is(const chunk *found, const char *id) {
    return strcmp(found->id, id) == 0;
}

/// Reads the header at `offset`, if there seems to be one.
static bool chunk_at(const chunk_walk *self, uint64_t offset, chunk *found) {
    unsigned char header[HEADER_SIZE];
    if (!ear_audio_peek(self->reading, offset, header, sizeof header))
        return false;
    *found = (chunk){.start = offset + HEADER_SIZE, .size = number_at(self, header + 4, 4)};
    memcpy(found->id, header, 4);
    for (int i = 0; i < 4; i++)
        if (header[i] < ' ' || header[i] > '~')
            return false;
    return true;
}

static bool fits(const chunk_walk *self, const chunk *found) {
    return found->size <= self->reading->file_size - found->start;
}

/// What writers put for a length that they cannot go back to: nearly 2 or 4 GB.
static bool is_placeholder(uint64_t size) {
    return (size >= 0x7f000000 - 64 && size <= 0x80000000 + 1024) || (size >= 0xffff0000 && size <= UINT32_MAX);
}

static void take_data(chunk_walk *self, chunk *found) {
    chunk next;
    if (self->long_data_size) {
        found->size = self->long_data_size;
    } else if (found->size <= (self->aiff ? 8 : 0)) {
        self->open_ended = !(chunk_at(self, found->start + found->size, &next) && fits(self, &next));
    } else {
        self->open_ended = !fits(self, found) && is_placeholder(found->size);
    }
    if (self->open_ended) {
        found->size = self->reading->file_size - found->start;
        self->window.patch_offset = found->start - 4;
        for (int i = 0; i < 4; i++)
            self->window.patch[self->big_endian ? 3 - i : i] =
                (unsigned char)((found->size < UINT32_MAX ? found->size : UINT32_MAX) >> 8 * i);
    }
    self->data = *found;
}

static void take_chunk(chunk_walk *self, chunk *found) {
    unsigned char start[16];
    if (is(found, self->aiff ? "SSND" : "data") && !self->data.start)
        take_data(self, found);
    else if (is(found, self->aiff ? "INST" : "smpl"))
        self->sampler = *found;
    else if (is(found, self->aiff ? "MARK" : "cue "))
        self->cues = *found;
    else if (is(found, "LIST") && ear_audio_peek(self->reading, found->start, start, 4) &&
             memcmp(start, "adtl", 4) == 0)
        self->labels = *found;
    else if (is(found, "ds64") && ear_audio_peek(self->reading, found->start, start, sizeof start))
        self->long_data_size = unsigned_at(start + 8, 8, false);
}

static bool refuse_cut(const chunk_walk *self, uint64_t whole_size) {
    return ear_audio_fail(self->reading, "is cut short: it has %llu of its %llu bytes",
                          (unsigned long long)self->reading->file_size, (unsigned long long)whole_size);
}

static bool walk_chunks(chunk_walk *self, uint64_t stated_size) {
    uint64_t offset = 12, file_size = self->reading->file_size;
    chunk found;
    // After the audio, what lies past the stated end may be anything: a tag, or padding.
    for (int i = 0; i < MAX_CHUNKS && chunk_at(self, offset, &found); i++) {
        if (self->data.start && offset >= stated_size && !fits(self, &found))
            break;
        take_chunk(self, &found);
        if (!fits(self, &found))
            return refuse_cut(self, found.start + found.size);
        // A chunk of odd size is followed by a zero, which some writers leave out.
        unsigned char pad = 0;
        offset = found.start + found.size;
        offset += found.size % 2 && (!ear_audio_peek(self->reading, offset, &pad, 1) || pad < ' ' ||
                                     (chunk_at(self, offset + 1, &found) && fits(self, &found)));
    }
    // Some writers count the first header twice.
    if (!self->open_ended && stated_size > file_size + HEADER_SIZE && !is_placeholder(stated_size - HEADER_SIZE))
        return refuse_cut(self, stated_size);
    return true;
}

static bool reserve_markers(chunk_walk *self, uint32_t count) {
    if (count > AUDIO_MAX_MARKERS)
        return ear_audio_fail(self->reading, "has %u markers: the limit is %d", count, AUDIO_MAX_MARKERS);
    self->reading->audio->markers = calloc(count + 1, sizeof(audio_marker));
    return self->reading->audio->markers || ear_audio_fail(self->reading, "does not fit in memory");
}

static audio_marker *marker_numbered(const audio_file *audio, uint32_t id) {
    for (uint32_t i = 0; i < audio->marker_count; i++)
        if (audio->markers[i].id == id)
            return &audio->markers[i];
    return NULL;
}

static bool set_label(chunk_walk *self, audio_marker *marker, const unsigned char *text, size_t size) {
    if (!marker || marker->label)
        return true;
    marker->label = strndup((const char *)text, size < MAX_LABEL ? size : MAX_LABEL);
    return marker->label || ear_audio_fail(self->reading, "does not fit in memory");
}

static bool read_wav_cues(chunk_walk *self, const unsigned char *bytes, size_t size) {
    enum { CUE_SIZE = 24 };
    audio_file *audio = self->reading->audio;
    uint32_t room = size < 4 ? 0 : (uint32_t)((size - 4) / CUE_SIZE), count = room ? number_at(self, bytes, 4) : 0;
    if (!reserve_markers(self, count = count < room ? count : room))
        return false;
    for (const unsigned char *cue = bytes + (count ? 4 : 0); audio->marker_count < count; cue += CUE_SIZE) {
        // Most writers put the frame in both fields, and some only in one.
        uint32_t offset = number_at(self, cue + 20, 4);
        audio->markers[audio->marker_count++] =
            (audio_marker){offset ? offset : number_at(self, cue + 4, 4), number_at(self, cue, 4), NULL};
    }
    return true;
}

static bool read_wav_labels(chunk_walk *self, const unsigned char *bytes, size_t size) {
    for (size_t at = 4, seen = 0; at + 12 <= size && seen < (size_t)3 * AUDIO_MAX_MARKERS; seen++) {
        size_t length = number_at(self, bytes + at + 4, 4);
        if (length > size - at - HEADER_SIZE)
            break;
        if (length >= 4 && memcmp(bytes + at, "labl", 4) == 0 &&
            !set_label(self, marker_numbered(self->reading->audio, number_at(self, bytes + at + 8, 4)), bytes + at + 12,
                       length - 4))
            return false;
        at += HEADER_SIZE + length;
        at += length % 2 && !bytes[at];
    }
    return true;
}

static bool read_wav_loop(chunk_walk *self, const unsigned char *bytes, size_t size) {
    if (size < 36 + 24 || !number_at(self, bytes + 28, 4))
        return true;
    // The end is the loop's last frame. Writers put 0 and 0 for no loop.
    uint64_t last = number_at(self, bytes + 48, 4);
    self->reading->loop_start = last ? number_at(self, bytes + 44, 4) : 0;
    self->reading->loop_end = last ? last + 1 : 0;
    return true;
}

static bool read_aiff_markers(chunk_walk *self, const unsigned char *bytes, size_t size) {
    audio_file *audio = self->reading->audio;
    uint32_t count = size < 2 ? 0 : number_at(self, bytes, 2);
    if (!reserve_markers(self, count))
        return false;
    for (size_t at = 2; audio->marker_count < count && at + 7 <= size && at + 7 + bytes[at + 6] <= size;) {
        audio_marker *marker = &audio->markers[audio->marker_count++];
        *marker = (audio_marker){number_at(self, bytes + at + 2, 4), number_at(self, bytes + at, 2), NULL};
        if (!set_label(self, marker, bytes + at + 7, bytes[at + 6]))
            return false;
        at += 7 + (bytes[at + 6] | 1u);
    }
    return true;
}

/// The sustain loop runs between two markers, which are then not cues.
static bool read_aiff_loop(chunk_walk *self, const unsigned char *bytes, size_t size) {
    if (size < 14 || !number_at(self, bytes + 8, 2))
        return true;
    audio_file *audio = self->reading->audio;
    uint32_t start_id = number_at(self, bytes + 10, 2), end_id = number_at(self, bytes + 12, 2), kept = 0;
    for (uint32_t i = 0; i < audio->marker_count; i++) {
        audio_marker marker = audio->markers[i];
        if (marker.id == start_id)
            self->reading->loop_start = marker.frame;
        if (marker.id == end_id)
            self->reading->loop_end = marker.frame;
        if (marker.id == start_id || marker.id == end_id)
            free(marker.label);
        else
            audio->markers[kept++] = marker;
    }
    audio->marker_count = kept;
    return true;
}

static bool read_chunk(chunk_walk *self, const chunk *found,
                       bool (*parse)(chunk_walk *self, const unsigned char *bytes, size_t size)) {
    if (!found->start)
        return true;
    unsigned char *bytes = ear_audio_load(self->reading, found->start, found->size);
    bool good = bytes && parse(self, bytes, found->size);
    free(bytes);
    return good;
}

bool ear_audio_read_chunked(audio_reading *self) {
    unsigned char header[12];
    if (!ear_audio_peek(self, 0, header, sizeof header))
        return ear_audio_fail(self, "is cut short within its header");
    chunk_walk walk = {self, .aiff = memcmp(header, "FORM", 4) == 0, .window.size = self->file_size};
    walk.big_endian = walk.aiff || memcmp(header, "RIFX", 4) == 0;
    if (memcmp(header + 8, walk.aiff ? "AIF" : "WAV", 3) != 0)
        return ear_audio_fail(self, "is not a WAV or an AIFF file, though it starts like one");
    return walk_chunks(&walk, (uint64_t)number_at(&walk, header + 4, 4) + HEADER_SIZE) &&
           read_chunk(&walk, &walk.cues, walk.aiff ? read_aiff_markers : read_wav_cues) &&
           read_chunk(&walk, &walk.labels, read_wav_labels) &&
           read_chunk(&walk, &walk.sampler, walk.aiff ? read_aiff_loop : read_wav_loop) &&
           ear_audio_decode(self, walk.window);
}
