// A container as it is written, before its names are resolved.
#pragma once

#include "project/compiler.h"

/// A child as it was written.
typedef struct child_draft {
    bank_child record;
    const yaml_node *node, *level, *region, *root;
    bool weighted;
} child_draft;

typedef struct container_draft {
    bank_container record;
    child_draft child;
    const yaml_node *content; ///< The value of the key that gives it its kind.
    const yaml_node *loop_frames, *cases, *fallback, *by, *follow, *curves, *sends, *attenuation;
    float overlap;
    storage_choice storage;
    uint32_t stream, vorbis;
    bool avoid_repeat_given;
} container_draft;

/// Reads a container's mapping, or with NULL only fills in the defaults. `parent` is a CHILD_BIT() or 0, and
/// draft->record.kind is already set.
void ear_read_container(compiler *self, const yaml_node *node, uint32_t parent, container_draft *draft);

/// Gives each of a blend's children its curve or its region.
void ear_shape_blend(compiler *self, const container_draft *blend, child_draft *children, uint32_t count);
