// An event's instance limits, and the rules for which play gives way.
#include "control/engine.h"

static uint64_t plays_for_each_action(const sound *owner) {
    return owner->positions_mode == EAR_POSITIONS_NEAREST ? 1 : owner->spot_count;
}

static uint64_t limit_of(const sound *owner) {
    return owner->definition->max_instances * plays_for_each_action(owner);
}

static bool has_emitter_limit(const sound *owner) {
    return owner->definition->max_instances_per_emitter && owner->emitter && !owner->is_multi;
}

static bool shares_emitter_limit(const sound *owner, const sound *other) {
    return other->event == owner->event && !other->is_multi;
}

static uint32_t count_on_emitter(const sound *owner) {
    uint32_t count = 0;
    LIST_EACH (sound, other, &owner->emitter->sounds, in_emitter) {
        if (!shares_emitter_limit(owner, other))
            continue;
        LIST_EACH (play, each, &other->plays, in_sound) {
            count += list_is_linked(&each->in_event);
        }
    }
    return count;
}

static bool fits(uint64_t limit, uint32_t present, uint64_t added) {
    return !limit || !present || present + added <= limit;
}

bool ear_instances_fit(const sound *owner, uint32_t count) {
    return fits(limit_of(owner), owner->event->play_count, count * plays_for_each_action(owner)) &&
           (!has_emitter_limit(owner) ||
            fits(owner->definition->max_instances_per_emitter, count_on_emitter(owner), count));
}

typedef struct candidate {
    play *play;
    float score; ///< The lowest goes.
} candidate;

static bool is_older(const play *self, const play *other) {
    return self->starts_on != other->starts_on ? self->starts_on < other->starts_on : self->begun_as < other->begun_as;
}

static void consider(ear_engine *engine, const sound *thief, play *each, candidate *best) {
    ear_steal rule = (ear_steal)thief->definition->steal;
    if (each->sound == thief || !list_is_linked(&each->in_event))
        return;
    // A play that has moved since it was last looked at is judged by where it is now.
    if ((rule == EAR_STEAL_QUIETEST || rule == EAR_STEAL_FURTHEST) && ear_play_is_stale(engine, each))
        ear_play_refresh(engine, each);
    float score = rule == EAR_STEAL_QUIETEST          ? each->level
                  : rule == EAR_STEAL_FURTHEST        ? -each->distance
                  : rule == EAR_STEAL_LOWEST_PRIORITY ? each->sound->priority_weight
                                                      : 0;
    if (!best->play || score < best->score || (score == best->score && is_older(each, best->play)))
        *best = (candidate){each, score};
}

static play *victim_on_emitter(ear_engine *engine, const sound *thief) {
    candidate best = {0};
    LIST_EACH (sound, other, &thief->emitter->sounds, in_emitter) {
        if (!shares_emitter_limit(thief, other))
            continue;
        LIST_EACH (play, each, &other->plays, in_sound) {
            consider(engine, thief, each, &best);
        }
    }
    return best.play;
}

static play *victim_anywhere(ear_engine *engine, const sound *thief) {
    candidate best = {0};
    bool takes_oldest = thief->definition->steal == EAR_STEAL_OLDEST || thief->definition->steal == EAR_STEAL_NONE;
    LIST_EACH (play, each, &thief->event->plays, in_event) {
        consider(engine, thief, each, &best);
        if (best.play && takes_oldest)
            break;
    }
    return best.play;
}

// Returns the play that has to go before one more can start, or NULL.
static play *next_victim(ear_engine *engine, const sound *thief) {
    play *victim = NULL;
    if (has_emitter_limit(thief) && count_on_emitter(thief) >= thief->definition->max_instances_per_emitter)
        victim = victim_on_emitter(engine, thief);
    if (!victim && limit_of(thief) && thief->event->play_count >= limit_of(thief))
        victim = victim_anywhere(engine, thief);
    return victim;
}

bool ear_instances_admit(ear_engine *engine, play *self) {
    const sound *owner = self->sound;
    list_link *plays = &owner->event->plays, *before = plays;
    self->begun_as = ++engine->plays_begun;
    if (has_instance_limit(owner->definition)) {
        for (play *victim; (victim = next_victim(engine, owner)) != NULL;) {
            if (owner->definition->steal == EAR_STEAL_NONE)
                return false;
            ear_play_steal(engine, victim, EAR_END_STOLEN_BY_LIMIT);
        }
        // Plays that were queued ahead may start after this one.
        while (before->previous != plays && is_older(self, CONTAINER_OF(before->previous, play, in_event)))
            before = before->previous;
    }
    list_add(before, &self->in_event);
    owner->event->play_count++;
    return true;
}

void ear_instances_leave(play *self) {
    self->sound->event->play_count -= list_is_linked(&self->in_event);
    list_remove(&self->in_event);
}
