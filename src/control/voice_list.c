// The list of voices, for profilers.
#include "control/engine.h"

static void describe(const ear_engine *engine, const node *leaf, ear_vector position, ear_voice_info *info) {
    const play *owner = leaf->play;
    const voice *state = &leaf->voice;
    double rate = state->clip->rate;
    position.x += leaf->traits.scatter_x;
    position.z += leaf->traits.scatter_z;
    *info = (ear_voice_info){.sound = sound_handle(owner->sound),
                             .emitter = emitter_handle(owner->sound->emitter),
                             .event = owner->sound->event_id,
                             .clip = node_tables(leaf)->clips[leaf->container->clip].name.id,
                             .bus = owner->bus->name.id,
                             .voice = state->id,
                             .status = state->status,
                             .gain = state->level,
                             .importance = owner->importance,
                             .pitch = (float)((double)state->step / (rate * engine->step_per_hz)),
                             .time = (float)(ear_voice_place(engine->mixer, state->id).frame / rate),
                             .duration = (float)(state->clip->frame_count / rate),
                             .distance = state->distance,
                             .position = position,
                             .spatial = state->spatial,
                             .looping = leaf->traits.loop,
                             .stopping = leaf->stopping};
}

uint32_t ear_voice_list(ear_engine *engine, ear_id id, ear_voice_info *voices, uint32_t capacity) {
    HOLD_LOCK(engine);
    const bus *under = id ? engine_find(engine, EAR_KIND_BUS, id) : engine->mix.buses[0];
    uint32_t count = 0;
    for (uint32_t i = 0; under && i < engine->budget.pool.count; i++) {
        const play *each = engine->budget.pool.entries[i].play;
        if (!bus_is_under(each->bus, under))
            continue;
        bool moving = false;
        source from = count < capacity ? ear_play_source(engine, each, &moving) : (source){0};
        ear_vector position = from.has_place ? ear_vector_of(from.position) : engine->listeners[0].body.position;
        for (const node *leaf = each->voices; leaf; leaf = leaf->voice.next)
            if (node_is_current(leaf) && count++ < capacity)
                describe(engine, leaf, position, &voices[count - 1]);
    }
    return count;
}
