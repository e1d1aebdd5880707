// What every page on one engine shares, and the messages that read and change it. It knows nothing of HTTP.
#pragma once

#include "live/edits.h"
#include "live/journal.h"

#include <earshot/live.h>

enum { MAX_MESSAGE_BYTES = 16384 };

typedef struct session {
    ear_engine *engine;
    ear_logger logger;
    char *project; ///< These two are NULL if the game gave no project.
    ear_watch *watch;
    void (*set_playing)(void *user, bool playing);
    void *user;
    _Atomic float mixer_load; ///< Negative until the game tells it.
    journal journal;

    lock lock; ///< Over the rest, and held for a whole message. Playing never needs it.
    mix_edits edits;
    ear_emitter audition;
    bool playing;
} session;

/// `self` is all zeros, and must be closed even after a failure.
ear_result ear_session_open(session *self, ear_engine *engine, const ear_live_options *options);
void ear_session_close(session *self);

/// As ear_live_reset().
void ear_session_reset(session *self);

/// Carries out one JSON message. Gives a JSON object for the caller to free(), which has "error" if the message was
/// refused; or NULL if memory ran out.
char *ear_session_answer(session *self, const char *bytes, size_t size);
