// The game's update: time moves on, changes reach the plays that they concern, and the mixer gets one commit.
#include "control/engine.h"

#define SHORTEST_GLIDE_SECONDS 0.005f
#define LONGEST_GLIDE_SECONDS 0.1f

static void take_news(ear_engine *engine, const voice_news *news) {
    node *leaf = news->owner;
    sound *owner = leaf->play->sound;
    if (!owner->started && ear_voice_place(engine->mixer, leaf->voice.id).begun) {
        owner->started = true;
        if (!owner->stopping) {
            ear_notify(engine, owner, EAR_SOUND_STARTED);
            engine_trace(engine, EAR_TRACE_STARTED, owner, NULL, EAR_END_COMPLETED);
        }
    }
    if (news->ended)
        ear_voice_end(engine, leaf);
    else if (leaf->traits.loop || leaf->voice.clip->marker_count)
        list_add(&engine->eventful, &leaf->voice.in_eventful);
}

void ear_collect(ear_engine *engine) {
    for (;;) {
        // Tidying after each keeps the order in which things are freed the same, however the news is split into
        // batches.
        for (voice_news news; ear_mixer_next_news(engine->mixer, &news); ear_plays_tidy(engine))
            take_news(engine, &news);
        if (list_is_empty(&engine->untidy))
            return;
        ear_plays_tidy(engine);
    }
}

static inline bool is_stale(const ear_engine *engine, const play *self) {
    const sound *owner = self->sound;
    uint64_t seen = self->seen;
    if (self->restless || owner->scope.changed > seen || (owner->emitter && owner->emitter->scope.changed > seen) ||
        (self->hears && engine->listeners_changed > seen) || self->bus->changed > seen ||
        (self->sends && engine->mix.changed > seen) || engine->all_changed > seen)
        return true;
    for (uint64_t bits = engine->global.changed > seen ? self->reads : 0; bits; bits &= bits - 1)
        if (engine->global_changed[__builtin_ctzll(bits)] > seen)
            return true;
    return false;
}

bool ear_play_is_stale(const ear_engine *engine, const play *self) {
    return is_stale(engine, self);
}

// Returns whether it had changed.
static inline bool sweep_play(ear_engine *engine, play *self, play ***growing_end) {
    if (!is_stale(engine, self))
        return false;
    ear_play_evaluate(engine, self);
    if (ear_budget_settle(engine, self)) {
        **growing_end = self;
        *growing_end = &self->next_growing;
    }
    return true;
}

enum { PREFETCH_STRIDE = 4 };

static inline void prefetch(const void *item, size_t size) {
    for (size_t at = 0; at < size; at += MEMORY_ALIGNMENT)
        __builtin_prefetch((const char *)item + at);
}

// Tens of thousands of plays do not fit in the caches. Each stage follows pointers that the one before has fetched.
// While plays are turning out unchanged, only what shows that is fetched.
static inline void prefetch_ahead(const heap_entry *from, bool busy) {
    const play *far = from[3 * PREFETCH_STRIDE].play, *middle = from[2 * PREFETCH_STRIDE].play;
    const play *near = from[PREFETCH_STRIDE].play;
    prefetch(far, busy ? offsetof(play, ranked_in) : 1);
    prefetch(middle->sound, busy ? offsetof(sound, reason) : 1);
    if (busy && middle->root)
        prefetch(middle->root, offsetof(node, voice.told_frame));
    if (near->sound->emitter)
        prefetch(near->sound->emitter, busy ? offsetof(emitter, axes) : 1);
}

void ear_sweep(ear_engine *engine, bool all) {
    budget *plays = &engine->budget;
    ear_mix_refresh(engine);
    all |= engine->sweep_all;
    if (!engine->restless && engine->stamp == (all ? engine->swept_all : engine->swept))
        return;
    engine->swept = engine->stamp;
    play *growing = NULL, **growing_end = &growing;
    if (all) {
        engine->swept_all = engine->stamp;
        engine->sweep_all = engine->restless = false;
        // Out of order, the heaps take new keys without moving an entry.
        plays->pool.ordered = plays->real_plays.ordered = false;
        bool busy = false;
        for (uint32_t i = 0; i < plays->pool.count; i++) {
            if (i + 3 * PREFETCH_STRIDE < plays->pool.count)
                prefetch_ahead(plays->pool.entries + i, busy);
            busy = sweep_play(engine, plays->pool.entries[i].play, &growing_end);
        }
    } else {
        LIST_EACH (play, each, &plays->awake, in_awake) {
            sweep_play(engine, each, &growing_end);
        }
    }
    *growing_end = NULL;
    for (play *each = growing; each; each = each->next_growing)
        ear_budget_grow(engine, each);
}

// One long update is a stall, but two running are a slow game, whose queue has to last from one to the next. It shrinks
// back slowly, so that a few short updates among the long ones change nothing.
static void pace_look_ahead(ear_engine *engine, float seconds) {
    const float margin = 1.5f, longest_update = 2, shrink_rate = 0.1f;
    double needed = margin * min_float(min_float(seconds, 1 / engine->ticks_per_second), longest_update);
    if (needed > engine->look_ahead_seconds) {
        engine->all_changed = engine_stamp(engine);
        engine->sweep_all = true;
    }
    if (engine->look_ahead_seconds > LOOK_AHEAD_SECONDS || needed > LOOK_AHEAD_SECONDS)
        engine->look_ahead_seconds =
            fmax(fmax(needed, LOOK_AHEAD_SECONDS), engine->look_ahead_seconds - (double)shrink_rate * seconds);
}

static void advance_clocks(ear_engine *engine, float seconds) {
    engine->updates++;
    if (seconds <= 0)
        return;
    pace_look_ahead(engine, seconds);
    engine->tick++;
    engine->ticks_per_second = 1 / max_float(seconds, 1e-9f);
    engine->glide_seconds = clamp_float(seconds, SHORTEST_GLIDE_SECONDS, LONGEST_GLIDE_SECONDS);
    engine->seconds[EAR_CLOCK_UNSCALED] += seconds;
    engine->seconds[EAR_CLOCK_SCALED] += (double)seconds * engine->time_scale;
}

// A ranking is due if the next update, should it be as long as this one, would come too late for it.
static bool takes_ranking(ear_engine *engine, float seconds) {
    budget *plays = &engine->budget;
    double now = engine->seconds[EAR_CLOCK_UNSCALED];
    if (!plays->rank_now && now + seconds - plays->ranked_at <= RANKING_SECONDS + 1e-6)
        return false;
    plays->rank_now = false;
    plays->ranked_at = now;
    return true;
}

ear_result ear_update(ear_engine *engine, float seconds) {
    HOLD_LOCK(engine);
    REQUIRE(is_amount(seconds));
    uint64_t frame = ear_mixer_clock(engine->mixer);
    engine_collect(engine);
    LIST_EACH (node, each, &engine->eventful, voice.in_eventful) {
        ear_voice_tell(engine, each);
    }
    advance_clocks(engine, seconds);
    ear_values_step(engine, seconds);
    ear_mix_step(engine, seconds);
    ear_actions_step(engine, seconds);
    bool ranks = takes_ranking(engine, seconds);
    ear_sweep(engine, ranks);
    ear_plays_advance(engine);
    ear_plays_tidy(engine);
    if (ranks)
        ear_budget_rank(engine);
    ear_mixer_commit(engine->mixer, engine->glide_seconds);
    if (engine->observes_calls)
        ear_observe_update(engine, seconds, frame);
    return EAR_OK;
}

ear_result ear_set_time_scale(ear_engine *engine, float scale) {
    HOLD_LOCK(engine);
    REQUIRE(is_amount(scale));
    if (scale != engine->time_scale) {
        engine->time_scale = min_float(scale, 1e6f);
        // Gaps, delays and crossfades all run at it, in virtual plays too.
        engine->all_changed = engine_stamp(engine);
        engine->sweep_all = true;
    }
    return DONE(engine, EAR_CALL_SET_TIME_SCALE, .numbers = {scale});
}
