// Making a script's calls: what its names stand for now, and the things that are moving along a line.
#pragma once

#include "scene/script.h"

/// A named sound or emitter, or a listener.
typedef struct actor {
    uint32_t slot, generation;
    bool moving; ///< Along the line below.
    bool listed; ///< Among the stage's movers.
    ear_vector from, to;
    int64_t departure;
    double seconds;
} actor;

typedef struct stage {
    ear_engine *engine;
    const scene_script *script;
    actor *actors; ///< The listeners, then the script's names.
    uint32_t *movers;
    uint32_t mover_count;
    double mixer_origin; ///< The mixer's clock at the scene's time 0.
} stage;

bool ear_stage_open(stage *self, const scene_script *script, ear_engine *engine);
void ear_stage_close(stage *self);

/// Makes one call at a time of the scene.
void ear_stage_perform(stage *self, scene_call *step, int64_t time);

/// Puts everything that is moving where it is at a time of the scene.
void ear_stage_move(stage *self, int64_t time);

/// Fades out every sound, destroys the scene's emitters and puts the listeners back as a new engine has them.
void ear_stage_strike(stage *self);
