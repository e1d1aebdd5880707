// Ogg Vorbis, Opus and FLAC: whether all the pages are there, and the loop in their comments.
#include "project/audio_reading.h"

#include "yaml/document.h"

#include <ogg/ogg.h>
#include <stdlib.h>
#include <string.h>

enum { READ_SIZE = 64 << 10, FLAC_BLOCK_HEADER_SIZE = 4 };

/// Takes the number from a comment such as "LOOPSTART=123", which may be spelled "loop_start".
static void read_tag(const unsigned char *comment, size_t size, const char *name, uint64_t *value) {
    const unsigned char *end = comment + size;
    for (; comment < end && *name; comment++)
        if (*comment != '_' && ascii_lower((char)*comment) != *name++)
            return;
    uint64_t number = 0;
    for (; comment < end && number <= UINT32_MAX; comment++) {
        if (ascii_is_digit((char)*comment))
            number = number * 10 + (*comment - (uint64_t)'0');
        else if (*comment != ' ')
            return;
    }
    if (!*name)
        *value = number;
}

/// Takes the loop from a block of Vorbis comments, which FLAC and Opus have too.
static void read_comments(audio_reading *self, const unsigned char *block, size_t size) {
    uint64_t length = 0;
    // The vendor's name and the count of comments come first.
    uint64_t at = size < 4 ? size : 8 + unsigned_at(block, 4, false);
    for (uint64_t used; at + 4 <= size && (used = unsigned_at(block + at, 4, false)) <= size - at - 4; at += 4 + used) {
        read_tag(block + at + 4, used, "loopstart=", &self->loop_start);
        read_tag(block + at + 4, used, "loopend=", &self->loop_end);
        read_tag(block + at + 4, used, "looplength=", &length);
    }
    if (length)
        self->loop_end = self->loop_start + length;
}

bool ear_audio_read_flac(audio_reading *self, uint64_t start) {
    enum { COMMENT_BLOCK = 4, LAST_BLOCK = 0x80 };
    unsigned char header[FLAC_BLOCK_HEADER_SIZE] = {0};
    for (uint64_t at = start + 4; !(header[0] & LAST_BLOCK);) {
        if (!ear_audio_peek(self, at, header, sizeof header))
            return ear_audio_fail(self, "is cut short within its metadata");
        uint64_t size = unsigned_at(header + 1, 3, true);
        if ((header[0] & ~LAST_BLOCK) == COMMENT_BLOCK) {
            unsigned char *block = ear_audio_load(self, at + sizeof header, size);
            if (!block)
                return false;
            read_comments(self, block, size);
            free(block);
        }
        at += sizeof header + size;
    }
    // The decoder would take an ID3v1 tag for a damaged frame.
    enum { TAG_SIZE = 128 };
    uint64_t size = self->file_size - start;
    if (size > TAG_SIZE && ear_audio_peek(self, self->file_size - TAG_SIZE, header, 3) && memcmp(header, "TAG", 3) == 0)
        size -= TAG_SIZE;
    return ear_audio_decode_flac(self, (audio_window){.start = start, .size = size}, false);
}

/// A file may hold several streams one after another, as joining two files makes.
typedef struct ogg_walk {
    audio_reading *reading;
    ogg_sync_state sync;
    ogg_stream_state headers; ///< Of the first stream.
    uint64_t fed, position, stream_start;
    int serial;
    long next_page;
    unsigned packet_count, stream_count;
    bool in_stream, is_flac;
} ogg_walk;

static void read_headers(ogg_walk *self, ogg_page *page) {
    if (self->packet_count >= 2)
        return;
    ogg_stream_pagein(&self->headers, page);
    for (ogg_packet packet; self->packet_count < 2 && ogg_stream_packetout(&self->headers, &packet) == 1;) {
        bool opus = packet.bytes >= 8 && memcmp(packet.packet, "Opus", 4) == 0;
        size_t prefix = self->is_flac ? FLAC_BLOCK_HEADER_SIZE : opus ? strlen("OpusTags") : strlen("\3vorbis");
        if (self->packet_count++ == 1 && (size_t)packet.bytes > prefix)
            read_comments(self->reading, packet.packet + prefix, (size_t)packet.bytes - prefix);
    }
}

/// `position` is at the page's start, and moves to its end.
static bool take_page(ogg_walk *self, ogg_page *page, uint64_t size) {
    if (!self->in_stream && ogg_page_bos(page)) {
        self->in_stream = true;
        self->is_flac = page->body_len >= 5 && memcmp(page->body, "\177FLAC", 5) == 0;
        self->stream_start = self->position;
        self->serial = ogg_page_serialno(page);
        self->next_page = ogg_page_pageno(page);
        if (!self->stream_count++ && ogg_stream_init(&self->headers, self->serial) != 0)
            return ear_audio_fail(self->reading, "does not fit in memory");
    }
    if (self->in_stream && ogg_page_serialno(page) != self->serial && ogg_page_bos(page))
        return ear_audio_fail(self->reading, "holds another stream within its first, or is cut short and joined");
    if (!self->in_stream || ogg_page_serialno(page) != self->serial || ogg_page_pageno(page) != self->next_page++)
        return ear_audio_fail(self->reading, "is damaged: a page is missing before byte %llu",
                              (unsigned long long)self->position);
    read_headers(self, page);
    self->position += size;
    self->in_stream = !ogg_page_eos(page);
    if (self->in_stream)
        return true;
    audio_window stream = {.start = self->stream_start, .size = self->position - self->stream_start};
    return self->is_flac ? ear_audio_decode_flac(self->reading, stream, true) : ear_audio_decode(self->reading, stream);
}

static bool walk_pages(ogg_walk *self) {
    for (;;) {
        ogg_page page;
        long size = ogg_sync_pageseek(&self->sync, &page);
        uint64_t left = self->reading->file_size - self->fed;
        if (size > 0 && !take_page(self, &page, (uint64_t)size))
            return false;
        self->position += size < 0 ? (uint64_t)-size : 0;
        if (size)
            continue;
        if (!left)
            break;
        size = left < READ_SIZE ? (long)left : READ_SIZE;
        char *buffer = ogg_sync_buffer(&self->sync, size);
        if (!buffer || !ear_audio_peek(self->reading, self->fed, buffer, (size_t)size))
            return ear_audio_fail(self->reading, "cannot be read");
        ogg_sync_wrote(&self->sync, size);
        self->fed += (uint64_t)size;
    }
    char next[4];
    bool page_begun = ear_audio_peek(self->reading, self->position, next, sizeof next) && memcmp(next, "OggS", 4) == 0;
    return (self->stream_count && !self->in_stream && !page_begun) ||
           ear_audio_fail(self->reading, "is cut short or damaged: its last page is missing");
}

bool ear_audio_read_ogg(audio_reading *self, uint64_t start) {
    ogg_walk walk = {self, .fed = start, .position = start};
    ogg_sync_init(&walk.sync);
    bool good = walk_pages(&walk);
    ogg_stream_clear(&walk.headers);
    ogg_sync_clear(&walk.sync);
    return good;
}
