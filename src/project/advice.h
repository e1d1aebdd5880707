// Warnings about a project that compiles, for `earshot check`.
#pragma once

#include "project/project.h"

/// Adds warnings to an open project's diagnostics.
ear_result ear_project_advise(project *self);

// Its parts.
void ear_advise_on_actions(project *self);
void ear_advise_on_states(project *self);
void ear_advise_on_containers(project *self);
void ear_advise_on_blend(project *self, uint32_t index);
void ear_advise_on_clips(project *self);

/// The first few of some names, quoted, for a message. All zeros is empty.
typedef struct name_list {
    const char *text;
    uint32_t count;
} name_list;

enum { MAX_LISTED_NAMES = 4 };

/// Past MAX_LISTED_NAMES the list gains only "and more", and this returns false.
bool ear_name_list_add(project *self, name_list *list, const char *kind, const char *name);

/// Where a key of a mapping is written or, without it, where the mapping is.
const yaml_node *ear_place_of_key(const yaml_node *mapping, const char *key);

static inline const char *name_text(const project *self, bank_name name) {
    return self->tables.text + name.text;
}
