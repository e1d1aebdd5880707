// Decoded audio files, read several at once and kept from one load of a project to the next.
#pragma once

#include "bank/bank.h"
#include "project/audio_file.h"
#include "yaml/reader.h"

/// All zeros is empty. A project borrows from its cache, so close one before opening the next with the same cache.
typedef struct clip_cache {
    struct cached_clip **clips;
    uint32_t count;
    ear_bank *lender; ///< The last bank made from it, or NULL.
} clip_cache;

typedef struct clip_request {
    const char *path;
    ear_id stamp; ///< Changes when the file does.
    uint64_t size;
    bool streamed;
    const audio_file *audio; ///< The answer, which may hold a fault.
} clip_request;

/// Answers each request, decoding the files that the cache lacks.
void ear_clip_cache_fill(clip_cache *self, reader *memory, clip_request *requests, uint32_t count,
                         void (*progress)(void *user, double fraction), void *user);

/// Where the last bank made from the cache has this answer's audio, if it has it and streams it or not as asked.
clip_loan ear_clip_cache_loan(const clip_cache *self, const audio_file *audio, bool streamed);

/// Keeps a reference to a bank, for the next to borrow from. `audio_of` gives the answer behind each of its clips.
void ear_clip_cache_lend(clip_cache *self, ear_bank *bank, const audio_file *(*audio_of)(void *user, uint32_t clip),
                         void *user);

/// Drops what the last fill did not ask for.
void ear_clip_cache_trim(clip_cache *self);
void ear_clip_cache_clear(clip_cache *self);
