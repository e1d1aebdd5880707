#include "live/session.h"

#include "base/log.h"

#include <stdlib.h>
#include <string.h>

ear_result ear_session_open(session *self, ear_engine *engine, const ear_live_options *options) {
    self->engine = self->edits.engine = engine;
    self->logger = options->logger;
    self->set_playing = options->set_playing;
    self->user = options->user;
    self->playing = true;
    atomic_init(&self->mixer_load, -1.0f);
    ear_result result = ear_observer_add(engine, &(ear_observer){.trace = ear_journal_add, .user = &self->journal});
    if (result != EAR_OK) {
        ear_log(&self->logger, EAR_LOG_ERROR, NULL, "the live server needs an observer, and the engine has no room");
        return result;
    }
    if (!options->project)
        return EAR_OK;
    self->project = strdup(options->project);
    if (!self->project)
        return EAR_OUT_OF_MEMORY;
    return ear_watch_start(engine, self->project, &(ear_watch_options){.logger = self->logger}, &self->watch);
}

void ear_session_close(session *self) {
    ear_watch_stop(self->watch);
    ear_observer_remove(self->engine, &self->journal);
    ear_emitter_destroy(self->engine, self->audition);
    ear_edits_close(&self->edits, &self->logger);
    free(self->project);
}
