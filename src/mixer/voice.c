// A voice's life on the audio thread, whether it is heard or not.
#include "mixer/state.h"

/// How long news that could not be queued waits before it is tried again.
enum { NEWS_RETRY_FRAMES = 512 };

static void report_voice(mixer *self, voice_id id) {
    report_write(&self->link.voice_reports[id].track, &self->timeline.voices[id].track);
}

static uint64_t queue_news(mixer *self, uint32_t entry) {
    self->link.news[self->timeline.news_given & self->link.news_mask] = entry;
    return ++self->timeline.news_given;
}

/// If the voice is still in the queue, control may be reading it just now and miss this. So it owes the news.
static void tell(mixer *self, voice_id id) {
    voice *one = &self->timeline.voices[id];
    one->owes_news = one->news_ticket > acquire(&self->link.news_taken);
    if (!one->owes_news)
        one->news_ticket = queue_news(self, id);
    else if (one->news_ticket > atomic_load_explicit(&self->link.news_given, memory_order_relaxed))
        one->owes_news = false; // Control cannot see that entry before this call ends.
}

static int64_t clip_end(const voice *one) {
    return one->clip->frame_count * UNITY_STEP;
}

static int64_t reach_of(const mixer *self, const voice *one) {
    return resampler_reach(self->resampler, track_largest_step(&one->track)) * UNITY_STEP;
}

/// A one-shot lets go of its gate early enough for the next voice's taps to ring in.
static int64_t let_go_position(const mixer *self, const voice *one) {
    return clip_end(one) - 2 * reach_of(self, one) - track_largest_step(&one->track);
}

static int64_t end_position(const mixer *self, const voice *one) {
    const track *where = &one->track;
    bool unchanged = where->step == UNITY_STEP && where->glide_end <= where->frame && !(uint32_t)where->position;
    return clip_end(one) + (one->rings_out && !unchanged ? reach_of(self, one) : 0);
}

/// The first position past `position` at which control wants to hear: a marker, or the loop's end.
static int64_t next_mark(const voice *one) {
    const uint32_t *markers = one->clip->marker_frames;
    uint32_t low = 0, high = one->clip->marker_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (markers[middle] * UNITY_STEP < one->track.position)
            low = middle + 1;
        else
            high = middle;
    }
    int64_t mark = low < one->clip->marker_count ? markers[low] * UNITY_STEP + 1 : INT64_MAX;
    int64_t loop_end = one->track.loop_end * UNITY_STEP;
    return loop_end && loop_end < mark ? loop_end : mark;
}

/// Sets its timer for the next thing that can happen to it. In a glide that may be early, and then it asks again.
static void schedule(mixer *self, voice_id id, uint64_t block_end) {
    voice *one = &self->timeline.voices[id];
    const track *where = &one->track;
    uint64_t due = one->stopping ? later(earlier(one->stop.end, where->halt), where->frame) : NEVER;
    if (one->owes_news)
        due = earlier(due, where->frame + NEWS_RETRY_FRAMES);
    if (where->halt > where->frame) {
        int64_t step = track_largest_step(where);
        // Control hears at the end of a call, so a tiny loop need not wake on every lap.
        int64_t frames = (int64_t)earlier((one->next_mark - 1 - (uint64_t)where->position) / step + 1, LONGEST_ADVANCE);
        due = earlier(due, later(where->frame + frames, block_end));
        if (!where->loop_end) {
            int64_t left = (one->holds.id ? let_go_position(self, one) : end_position(self, one)) - where->position;
            uint64_t end = where->frame + (left > 0 ? (left - 1) / step + 1 : 0);
            due = earlier(due, one->holds.id ? end : later(end, one->soonest_end));
        }
    }
    if (due != NEVER)
        ear_timers_set(&self->timeline.timers, id, voice_due(due));
}

static void finish(mixer *self, voice_id id, uint64_t now) {
    voice *one = &self->timeline.voices[id];
    ear_gate_stop_waiting(self, id);
    if (one->holds.id)
        ear_gate_let_go(self, one->holds, &(cue){.at.frame = now}, now);
    if (one->player)
        ear_player_end(self, one->player, now);
    one->player = NULL;
    one->phase = VOICE_ENDED;
    one->track.halt = 0;
    report_voice(self, id);
    publish(&self->link.voice_reports[id].end_ticket, queue_news(self, id | NEWS_ENDED));
}

void ear_voice_wake(mixer *self, voice_id id, uint64_t now) {
    voice *one = &self->timeline.voices[id];
    if (one->phase != VOICE_BEGUN)
        return;
    track *where = &one->track;
    uint64_t laps = where->loop_count;
    track_advance(where, now);
    if (one->holds.id && !where->loop_end && where->position >= let_go_position(self, one) && where->halt > now) {
        double frames_left = (double)(clip_end(one) - where->position) / (double)track_step(where);
        cue end = {{now, frames_left}, one->drift, true, where->halt == NEVER ? 0 : where->halt};
        one->rings_out = ear_gate_let_go(self, one->holds, &end, now);
        one->holds.id = 0;
    }
    bool ran_out = !where->loop_end && where->position >= end_position(self, one) && now >= one->soonest_end;
    if (ran_out || (one->stopping && now >= earlier(one->stop.end, where->halt))) {
        finish(self, id, now);
        return;
    }
    bool passed = where->loop_count != laps || where->position >= one->next_mark;
    if (passed || one->owes_news)
        tell(self, id);
    one->next_mark = next_mark(one);
    report_voice(self, id);
    schedule(self, id, passed ? self->block_end : 0);
}

static void move_to(voice *one, double frame) {
    track *where = &one->track;
    frame = place_in_clip(frame, where->loop_start, where->loop_end, one->clip->frame_count);
    // At unity, a whole frame keeps the clip unchanged.
    where->position = (int64_t)((where->step == UNITY_STEP ? floor(frame + 0.5) : frame) * UNITY_STEP);
    track_wrap(where);
}

static void begin(mixer *self, voice_id id, const cue *opened, uint64_t now) {
    voice *one = &self->timeline.voices[id];
    track *where = &one->track;
    double ahead = frames_from(now, opened->at);
    bool joins = opened->seamless && ahead >= 0;
    if (!joins) {
        where->slope = 0;
        where->glide_end = 0;
        if (ahead < 0 && one->start->catch_up)
            move_to(one, ((double)where->position - ahead * (double)where->step) / UNITY_STEP);
    }
    bool fades_in = where->position > 0;
    one->phase = VOICE_BEGUN;
    one->drift = opened->drift;
    where->frame = now;
    where->halt = one->mode == VOICE_PAUSED ? opened->halt : NEVER;
    if (joins)
        where->position -= (int64_t)(ahead * (double)track_step(where) + 0.5);
    if (one->player && !joins)
        ear_player_settle(one->player);
    if (one->player && one->player->presence.target == 0 && one->player->presence.end <= now)
        ear_player_destroy(self, one->player);
    if (one->player) {
        if (one->player->presence.end > where->halt)
            ramp_to(&one->player->presence, 0, now, where->halt - now);
        if (fades_in) {
            one->player->entry.target = 0;
            ramp_to(&one->player->entry, 1, now, self->shortest_fade);
        }
        ear_player_start(self, one->player, where);
    }
    one->next_mark = next_mark(one);
    tell(self, id);
    report_voice(self, id);
    schedule(self, id, 0);
}

void ear_voice_admit(mixer *self, voice_id id, const cue *opened, uint64_t now) {
    voice *one = &self->timeline.voices[id];
    one->phase = VOICE_READY;
    if (one->mode != VOICE_PAUSED || opened->halt > now)
        begin(self, id, opened, now);
}

static void glide_step(track *where, uint64_t wanted, uint64_t now, uint32_t glide_frames) {
    int64_t step = (int64_t)later(earlier(wanted, LARGEST_STEP), 1);
    if (step == where->step)
        return;
    int64_t from = where->step - where->slope * frames_until(where->glide_end, now);
    where->slope = glide_frames ? (step - from) / glide_frames : 0;
    where->glide_end = now + glide_frames;
    where->step = step;
}

/// Gives the voice a player if it needs one, and moves the player toward the target.
static void aim_player(mixer *self, voice_id id, const voice_change *record, uint64_t fade, uint64_t now) {
    voice *one = &self->timeline.voices[id];
    player *heard = one->player;
    if (one->mode != VOICE_REAL) {
        if (heard && (heard->presence.target != 0 || heard->presence.end > now + fade))
            ramp_to(&heard->presence, 0, now, fade);
    } else {
        bool silent = !heard || (heard->presence.target == 0 && heard->presence.end <= now);
        if (!heard) {
            heard = one->player = ear_player_create(self, id, one->start);
            heard->stop = one->stop;
        }
        ear_player_aim(self, heard, &record->target, now, silent ? 0 : record->glide_frames);
        ramp_follow(&heard->presence, 1, now, fade);
        if (one->phase == VOICE_BEGUN && !heard->place)
            ear_player_start(self, heard, &one->track);
    }
    if (heard) {
        heard->fader = record->target.fader;
        heard->calm = later(heard->calm, heard->presence.end + (heard->presence.target == 0));
    }
}

static void aim(mixer *self, voice_id id, const voice_change *record, uint64_t now) {
    voice *one = &self->timeline.voices[id];
    const voice_target *target = &record->target;
    uint64_t fade = record->header.flags & CHANGE_NEW ? 0 : fade_frames(self, target->mode_fade_seconds);
    glide_step(&one->track, target->step, now, record->glide_frames);
    one->mode = target->mode;
    // A virtual voice runs on for the length of the fade too, and so stays in step with a real one.
    if (one->phase == VOICE_BEGUN)
        one->track.halt = one->mode == VOICE_PAUSED ? earlier(one->track.halt, now + fade) : NEVER;
    aim_player(self, id, record, fade, now);
}

static void stop(mixer *self, voice_id id, float seconds, uint64_t now) {
    voice *one = &self->timeline.voices[id];
    if (one->phase != VOICE_BEGUN) {
        finish(self, id, now);
        return;
    }
    uint64_t fade = fade_frames(self, seconds);
    if (one->stopping && one->stop.end <= now + fade)
        return;
    one->stopping = true;
    ramp_to(&one->stop, 0, now, fade);
    if (one->player) {
        one->player->stop = one->stop;
        one->player->calm = NEVER;
    }
}

/// The voice moves at once. Its player fades out where it was and then in where the voice has got to.
static void seek(mixer *self, voice_id id, double frame, uint64_t now) {
    voice *one = &self->timeline.voices[id];
    move_to(one, frame);
    if (one->phase != VOICE_BEGUN)
        return;
    one->next_mark = next_mark(one);
    uint32_t fade = self->shortest_fade / 2;
    one->soonest_end = now + fade;
    player *heard = one->player;
    if (heard && heard->seek_at == NEVER) {
        heard->seek_at = now + fade;
        ramp_to(&heard->entry, 0, now, fade);
        heard->calm = later(heard->calm, heard->seek_at + fade);
    }
}

static void create(mixer *self, voice_id id, uint64_t step) {
    const voice_origin *origin = &self->edits.voices[id].origin;
    const voice_start *start = &origin->start;
    voice *one = &self->timeline.voices[id];
    one->track = (track){.frame = NEVER, .loop_start = start->loop_start, .loop_end = start->loop_end};
    glide_step(&one->track, step, 0, 0);
    one->phase = VOICE_WAITING;
    one->rings_out = one->owes_news = one->stopping = false;
    one->clip = start->clip;
    one->start = start;
    one->stop = (ramp){.target = 1};
    one->soonest_end = one->news_ticket = 0;
    one->holds = (gate_ref){start->holds, origin->holds_generation};
    if (start->holds && !ear_gate_hold(self, one->holds))
        one->holds.id = 0;
    move_to(one, start->offset_frames);
    publish(&self->link.voice_reports[id].end_ticket, NEVER);
}

/// Passes a change of course on to the player.
static void steer(player *heard, const track *where) {
    track *head = &heard->head;
    if (heard->seek_at != NEVER)
        heard->after_seek = *where;
    head->step = where->step;
    head->slope = where->slope;
    head->glide_end = where->glide_end;
}

void ear_voice_adopt(mixer *self, const voice_change *record, uint64_t now) {
    voice_id id = record->header.id;
    uint32_t flags = record->header.flags;
    voice *one = &self->timeline.voices[id];
    if (flags & CHANGE_NEW)
        create(self, id, record->target.step);
    if (one->phase == VOICE_ENDED)
        return;
    if (one->phase == VOICE_BEGUN) {
        uint64_t laps = one->track.loop_count;
        track_advance(&one->track, now);
        if (one->track.loop_count != laps || one->track.position >= one->next_mark) {
            tell(self, id);
            one->next_mark = next_mark(one);
        }
    }
    if (flags & CHANGE_SEEK)
        seek(self, id, record->seek_frame, now);
    if (flags & CHANGE_TARGET)
        aim(self, id, record, now);
    if (flags & CHANGE_STOP)
        stop(self, id, record->stop_seconds, now);

    const cue at_once = {.at.frame = now}, *opened = one->phase == VOICE_READY ? &at_once : NULL;
    if (flags & CHANGE_NEW) {
        gate_ref after = {one->start->after, self->edits.voices[id].origin.after_generation};
        opened = after.id ? ear_gate_wait(self, after, id, &at_once) : &at_once;
    }
    if (opened && one->mode != VOICE_PAUSED) {
        begin(self, id, opened, now);
        return;
    }
    if (opened)
        one->phase = VOICE_READY;
    report_voice(self, id);
    if (one->phase != VOICE_BEGUN)
        return;
    if (one->player)
        steer(one->player, &one->track);
    schedule(self, id, 0);
}
