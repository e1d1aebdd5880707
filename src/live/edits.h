// What the page has changed in the mix and not yet saved. "Save mix" writes these and never reads the engine, whose
// values a state or the game may be moving.
#pragma once

#include <earshot/watch.h>

typedef struct mix_edit {
    ear_mix_value set;
    float authored; ///< What the project said when it was made.
    ear_id bus;
} mix_edit;

/// All zeros but `engine` is empty.
typedef struct mix_edits {
    ear_engine *engine;
    mix_edit *items;
    uint32_t count, capacity;
} mix_edits;

/// Sets a value in the engine, within its range, and remembers it.
ear_result ear_edits_set(mix_edits *self, ear_mix_value value);

/// The value that the page set, or `otherwise`.
float ear_edits_get(const mix_edits *self, ear_mix_field field, ear_id id, float otherwise);

/// Forgets edits that match the project, and those to a value that a reload has since changed or removed.
void ear_edits_prune(mix_edits *self);

/// Whether a bus's volume, mute or effects have an edit.
bool ear_edits_touch_bus(const mix_edits *self, ear_id bus);

/// Puts every edited value back to the project's.
void ear_edits_revert(mix_edits *self);

ear_result ear_edits_save(mix_edits *self, ear_watch *watch, const ear_logger *logger);

/// Logs the edits that are left, so that they can still be typed in, and frees them.
void ear_edits_close(mix_edits *self, const ear_logger *logger);
