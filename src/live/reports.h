// The engine as JSON, in the shapes that page/protocol.js describes. Each gives NULL if memory runs out.
#pragma once

#include "live/session.h"

#include <jansson.h>

/// Definitions: they change only with a reload.
json_t *ear_report_project(session *self);

/// Buses, meters and totals.
json_t *ear_report_mix(session *self);

/// One bus's effects and links, and the parameters, switches and states as one scope hears them.
json_t *ear_report_values(session *self, ear_id bus, ear_scope scope);

/// Voices, emitters, listeners, and the journal from entry `next` on.
json_t *ear_report_world(session *self, uint64_t next);

/// A JSON string of any bytes: those that are not UTF-8 become question marks.
json_t *ear_json_text(const char *text);
