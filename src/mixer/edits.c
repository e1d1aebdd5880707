// Control's calls on voices, gates and faders, and the commit. Only the commit takes a locked instruction.
#include "mixer/state.h"

static void mark(ledger *changes, uint32_t id, uint32_t *flags, uint32_t more) {
    if (!(*flags & CHANGE_LISTED))
        changes->dirty[changes->dirty_count++] = id;
    *flags |= CHANGE_LISTED | more;
}

/// Starts a new life in a slot, which may still be listed from the last.
static void mark_new(ledger *changes, uint32_t id, uint32_t *flags) {
    *flags &= CHANGE_LISTED;
    mark(changes, id, flags, CHANGE_NEW | CHANGE_TARGET);
}

static bool is_adopted(const mixer *self, uint64_t commit) {
    return commit <= acquire(&self->link.adopted_commit);
}

static uint32_t generation_of(const mixer *self, gate_id id) {
    return id ? self->edits.gates[id].latest.generation : 0;
}

/// Control sets `holds` through a pointer, so a released index must rest until we have seen which life each one meant.
static void recycle_gates(mixer *self) {
    edits *own = &self->edits;
    for (uint32_t index = 0; index < self->link.gates.dirty_count; index++) {
        gate_change *latest = &own->gates[self->link.gates.dirty[index]].latest;
        if (!latest->holds_generation)
            latest->holds_generation = generation_of(self, latest->state.holds);
    }
    while (own->resting_gate_ids.released_count)
        id_give_back(&own->gate_ids, id_take(&own->resting_gate_ids, 0));
}

gate_id ear_gate_create(mixer *self, const gate_start *start) {
    gate_id id = id_take(&self->edits.gate_ids, self->config.capacity);
    if (!id && self->edits.resting_gate_ids.released_count) {
        recycle_gates(self);
        id = id_take(&self->edits.gate_ids, self->config.capacity);
    }
    if (!id)
        return 0;
    gate_slot *slot = &self->edits.gates[id];
    slot->first_commit = self->edits.next_commit;
    slot->latest.generation++;
    slot->latest.start = *start;
    slot->latest.after_generation = generation_of(self, start->after);
    slot->latest.state = (gate_state){.speed = 1};
    slot->latest.holds_generation = 0;
    mark_new(&self->link.gates, id, &slot->latest.header.flags);
    return id;
}

gate_state *ear_gate_edit(mixer *self, gate_id id) {
    gate_change *latest = &self->edits.gates[id].latest;
    mark(&self->link.gates, id, &latest->header.flags, CHANGE_TARGET);
    return &latest->state;
}

static gate_view view_gate(const mixer *self, gate_id id, uint64_t now) {
    const gate_slot *slot = &self->edits.gates[id];
    const gate_start *start = &slot->latest.start;
    gate_view view = {.frame = now};
    if (is_adopted(self, slot->first_commit))
        report_read(&self->link.gate_reports[id], &view);
    else
        view.frames_left =
            fmax(start->timed ? start->frame - (double)now : start->gap_seconds * self->config.sample_rate, 0);
    return view;
}

bool ear_gate_is_open(const mixer *self, gate_id id) {
    return view_gate(self, id, 0).frames_left < 0;
}

double ear_gate_seconds_left(const mixer *self, gate_id id) {
    uint64_t now = ear_mixer_clock(self);
    gate_view view = view_gate(self, id, now);
    return fmax(view.frames_left - (double)frames_until(now, view.frame) * view.speed, 0) / self->config.sample_rate;
}

void ear_gate_release(mixer *self, gate_id id) {
    mark(&self->link.gates, id, &self->edits.gates[id].latest.header.flags, CHANGE_RELEASE);
    id_give_back(&self->edits.resting_gate_ids, id);
}

fader_id ear_fader_create(mixer *self, float position, gate_id after, const fader_state *state) {
    fader_id id = id_take(&self->edits.fader_ids, self->config.capacity);
    if (!id)
        return 0;
    fader_slot *slot = &self->edits.faders[id];
    slot->first_commit = self->edits.next_commit;
    slot->latest.position = position;
    slot->latest.after = (gate_ref){after, generation_of(self, after)};
    slot->latest.state = *state;
    mark_new(&self->link.faders, id, &slot->latest.header.flags);
    return id;
}

fader_state *ear_fader_edit(mixer *self, fader_id id) {
    fader_change *latest = &self->edits.faders[id].latest;
    mark(&self->link.faders, id, &latest->header.flags, CHANGE_TARGET);
    return &latest->state;
}

float ear_fader_position(const mixer *self, fader_id id) {
    const fader_slot *slot = &self->edits.faders[id];
    if (!is_adopted(self, slot->first_commit))
        return slot->latest.position;
    travel position;
    report_read(&self->link.fader_reports[id], &position);
    return travel_at(&position, ear_mixer_clock(self));
}

void ear_fader_release(mixer *self, fader_id id) {
    id_give_back(&self->edits.fader_ids, id);
}

voice_id ear_voice_create(mixer *self, const voice_start *start) {
    voice_id id = id_take(&self->edits.voice_ids, self->config.capacity);
    if (!id)
        return 0;
    voice_slot *slot = &self->edits.voices[id];
    slot->ended = false;
    slot->first_commit = self->edits.next_commit;
    slot->seek_commit = self->edits.next_commit;
    slot->seek_frame = start->offset_frames;
    slot->origin.start = *start;
    slot->origin.after_generation = generation_of(self, start->after);
    slot->origin.holds_generation = generation_of(self, start->holds);
    mark_new(&self->link.voices, id, &slot->changes);
    if (start->clip->source)
        ear_streams_add_voice(self->streams);
    return id;
}

voice_target *ear_voice_edit(mixer *self, voice_id id) {
    voice_slot *slot = &self->edits.voices[id];
    mark(&self->link.voices, id, &slot->changes, CHANGE_TARGET);
    return &slot->target;
}

void ear_voice_seek(mixer *self, voice_id id, double frame) {
    voice_slot *slot = &self->edits.voices[id];
    if (slot->ended || (slot->origin.start.after && !ear_voice_place(self, id).begun))
        return;
    slot->seek_frame = frame;
    slot->seek_commit = self->edits.next_commit;
    mark(&self->link.voices, id, &slot->changes, CHANGE_SEEK);
}

static void end_unheard(mixer *self, voice_id id) {
    self->edits.voices[id].ended = true;
    self->edits.voices[id].first_commit = self->edits.voices[id].seek_commit = NEVER;
    self->edits.unheard[self->edits.unheard_given++ & self->link.news_mask] = id;
}

void ear_voice_stop(mixer *self, voice_id id, float fade_seconds) {
    voice_slot *slot = &self->edits.voices[id];
    if (slot->ended)
        return;
    if (slot->changes & CHANGE_NEW) {
        end_unheard(self, id);
        return;
    }
    slot->stop_seconds = slot->changes & CHANGE_STOP ? min_float(slot->stop_seconds, fade_seconds) : fade_seconds;
    mark(&self->link.voices, id, &slot->changes, CHANGE_STOP);
}

voice_place ear_voice_place(const mixer *self, voice_id id) {
    const voice_slot *slot = &self->edits.voices[id];
    const voice_start *start = &slot->origin.start;
    uint64_t adopted = acquire(&self->link.adopted_commit);
    voice_place place = {0};
    if (slot->first_commit <= adopted) {
        // Read in this order, the track is never too old for the clock.
        uint64_t now = ear_mixer_clock(self);
        track where;
        report_read(&self->link.voice_reports[id].track, &where);
        place.begun = where.frame != NEVER;
        if (place.begun)
            track_advance(&where, now);
        place.loop_count = where.loop_count;
        place.frame = (double)where.position / UNITY_STEP;
    }
    if (slot->seek_commit > adopted)
        place.frame = slot->seek_frame;
    place.frame = place_in_clip(place.frame, start->loop_start, start->loop_end, start->clip->frame_count);
    return place;
}

bool ear_mixer_has_news(const mixer *self) {
    return self->edits.unheard_taken != self->edits.unheard_given ||
           atomic_load_explicit(&self->link.news_taken, memory_order_relaxed) != acquire(&self->link.news_given);
}

bool ear_mixer_next_news(mixer *self, voice_news *news) {
    handover *link = &self->link;
    edits *own = &self->edits;
    if (own->unheard_taken != own->unheard_given) {
        *news =
            (voice_news){own->voices[own->unheard[own->unheard_taken++ & link->news_mask]].origin.start.owner, true};
        return true;
    }
    uint64_t given = acquire(&link->news_given);
    for (uint64_t next = atomic_load_explicit(&link->news_taken, memory_order_relaxed); next != given;) {
        uint32_t entry = link->news[next++ & link->news_mask], id = entry & ~NEWS_ENDED;
        publish(&link->news_taken, next);
        bool ended = entry & NEWS_ENDED;
        if (ended || acquire(&link->voice_reports[id].end_ticket) > given) {
            own->voices[id].ended = ended;
            *news = (voice_news){own->voices[id].origin.start.owner, ended};
            return true;
        }
    }
    return false;
}

void ear_voice_release(mixer *self, voice_id id) {
    if (self->edits.voices[id].origin.start.clip->source)
        ear_streams_remove_voice(self->streams);
    id_give_back(&self->edits.voice_ids, id);
}

/// The flags of a record that already had `before`.
static uint32_t merged_flags(uint32_t before, uint32_t changes) {
    return ((changes & CHANGE_NEW ? 0 : before) | changes) & ~(uint32_t)CHANGE_LISTED;
}

static void commit_voice(mixer *self, uint32_t side, voice_id id, uint32_t glide_frames) {
    voice_slot *slot = &self->edits.voices[id];
    uint32_t changes = slot->changes;
    slot->changes = 0;
    if (slot->ended)
        return;
    voice_change *record = ledger_record(&self->link.voices, side, id, sizeof *record);
    uint32_t before = record->header.flags;
    record->header.flags = merged_flags(before, changes);
    if (changes & CHANGE_TARGET) {
        record->glide_frames = glide_frames;
        if (self->config.channel_count <= 2)
            memcpy(&record->target, &slot->target, offsetof(voice_target, gains) + 2 * sizeof *slot->target.gains);
        else
            record->target = slot->target;
    }
    if (changes & CHANGE_SEEK)
        record->seek_frame = slot->seek_frame;
    if (!(changes & CHANGE_STOP))
        return;
    record->stop_seconds =
        before & CHANGE_STOP ? min_float(record->stop_seconds, slot->stop_seconds) : slot->stop_seconds;
    if (before & CHANGE_NEW) {
        record->header.flags = 0;
        end_unheard(self, id);
    }
}

/// Gates' and faders' records are whole copies of their slots'.
static void commit_whole(ledger *changes, uint32_t side, uint32_t id, change *latest, size_t record_size) {
    change *record = ledger_record(changes, side, id, record_size);
    change header = {id, merged_flags(record->flags, latest->flags)};
    memcpy(record, latest, record_size);
    *record = header;
    latest->flags = 0;
}

uint64_t ear_mixer_commit(mixer *self, float glide_seconds) {
    handover *link = &self->link;
    edits *own = &self->edits;
    // If the mixer has not taken the last batch, this commit joins it. If it has, it has finished with the other one.
    batch *next = atomic_exchange_explicit(&link->pending, NULL, memory_order_acq_rel);
    bool taken_back = next != NULL;
    own->earlier_frame = taken_back ? NEVER : acquire(&link->taking_frame);
    if (!taken_back) {
        own->side ^= 1;
        next = &link->batches[own->side];
        next->first_commit = own->next_commit;
        link->voices.batches[own->side].count = 0;
        link->gates.batches[own->side].count = 0;
        link->faders.batches[own->side].count = 0;
    }
    uint32_t glide_frames = (uint32_t)earlier(fade_frames(self, glide_seconds), LONGEST_ADVANCE);
    for (uint32_t index = 0; index < link->voices.dirty_count; index++)
        commit_voice(self, own->side, link->voices.dirty[index], glide_frames);
    recycle_gates(self);
    for (uint32_t index = 0; index < link->gates.dirty_count; index++) {
        gate_change *latest = &own->gates[link->gates.dirty[index]].latest;
        commit_whole(&link->gates, own->side, link->gates.dirty[index], &latest->header, sizeof *latest);
    }
    for (uint32_t index = 0; index < link->faders.dirty_count; index++) {
        fader_change *latest = &own->faders[link->faders.dirty[index]].latest;
        commit_whole(&link->faders, own->side, link->faders.dirty[index], &latest->header, sizeof *latest);
    }
    link->voices.dirty_count = link->gates.dirty_count = link->faders.dirty_count = 0;
    ear_graph_commit(self, next, taken_back, glide_frames);
    next->last_commit = own->next_commit;
    atomic_store_explicit(&link->pending, next, memory_order_release);
    return own->next_commit++;
}

bool ear_mixer_earlier_commits_frame(const mixer *self, uint64_t *frame) {
    *frame = self->edits.earlier_frame;
    return *frame != NEVER;
}
