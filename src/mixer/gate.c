// Gates and faders, on the audio thread.
#include "mixer/state.h"

static gate *find(mixer *self, gate_ref ref) {
    gate *one = &self->timeline.gates[ref.id];
    return one->phase != GATE_UNUSED && one->generation == ref.generation ? one : NULL;
}

static void wake_at(mixer *self, gate_id id, uint64_t frame) {
    ear_timers_set(&self->timeline.timers, self->config.capacity + id, gate_due(frame));
}

static void report_gate(mixer *self, gate_id id) {
    const gate *one = &self->timeline.gates[id];
    gate_view view = {one->phase == GATE_OPEN ? -1 : fmax(one->gap, 0), 0, 0};
    if (one->phase == GATE_COUNTING) {
        view.speed = one->speed;
        view.frame = one->cue.at.frame;
        view.frames_left = fmax(one->gap + one->cue.at.offset * one->speed, 0);
    }
    report_write(&self->link.gate_reports[id], &view);
}

bool ear_gate_hold(mixer *self, gate_ref ref) {
    gate *one = find(self, ref);
    if (!one || one->phase != GATE_HELD)
        return false;
    one->holder_count++;
    return true;
}

/// The gap counts from the latest cue.
static void take_cue(gate *one, const cue *when) {
    if (!one->has_cue || frames_from(one->cue.at.frame, when->at) > one->cue.at.offset)
        one->cue = *when;
    one->has_cue = true;
}

bool ear_gate_let_go(mixer *self, gate_ref ref, const cue *when, uint64_t now) {
    gate *one = find(self, ref);
    if (!one)
        return false;
    take_cue(one, when);
    if (--one->holder_count == 0)
        wake_at(self, ref.id, now);
    return one->gap == 0;
}

const cue *ear_gate_wait(mixer *self, gate_ref ref, uint32_t waiter_id, const cue *fallback) {
    gate *one = find(self, ref);
    if (!one || one->phase == GATE_OPEN)
        return one ? &one->cue : fallback;
    waiter *waiters = self->timeline.waiters;
    waiters[waiter_id] = (waiter){ref.id, 0, one->first_waiter};
    waiters[one->first_waiter].previous = waiter_id;
    one->first_waiter = waiter_id;
    return NULL;
}

void ear_gate_stop_waiting(mixer *self, uint32_t waiter_id) {
    waiter *waiters = self->timeline.waiters, link = waiters[waiter_id];
    if (!link.gate)
        return;
    waiters[link.next].previous = link.previous;
    *(link.previous ? &waiters[link.previous].next : &self->timeline.gates[link.gate].first_waiter) = link.next;
    waiters[waiter_id].gate = 0;
}

/// Sets the fader moving from `from` on the frame `start`.
static void move_fader(mixer *self, fader_id id, float from, uint64_t start) {
    fader *one = &self->timeline.faders[id];
    bool waits = self->timeline.waiters[self->config.capacity + id].gate || !(one->state.speed > 0);
    float target = waits ? from : clamp_float(one->state.target, 0, 1);
    double speed = min_float(one->state.speed, 1 / SHORTEST_FADE_SECONDS);
    one->position = (travel){.line.target = from};
    if (target != from)
        one->position.length = later(whole_frames(fabs((double)target - from) / speed * self->config.sample_rate), 1);
    ramp_to(&one->position.line, target, start, one->position.length);
    report_write(&self->link.fader_reports[id], &one->position);
}

static uint64_t frame_of(moment at) {
    return at.frame + (uint64_t)(int64_t)floor(fmax(at.offset, -(double)at.frame) + 0.5);
}

/// Voices start only if the gate has really opened; faders move on in any case.
static void release_waiters(mixer *self, gate *one, const cue *when, uint64_t now) {
    while (one->first_waiter) {
        uint32_t id = one->first_waiter;
        ear_gate_stop_waiting(self, id);
        if (id > 2 * self->config.capacity) {
            id -= 2 * self->config.capacity;
            ear_gate_let_go(self, (gate_ref){id, self->timeline.gates[id].generation}, when, now);
        } else if (id > self->config.capacity) {
            id -= self->config.capacity;
            move_fader(self, id, self->timeline.faders[id].position.line.target, later(frame_of(when->at), now));
        } else if (one->phase == GATE_OPEN) {
            ear_voice_admit(self, id, when, now);
        }
    }
    if (one->holds.id)
        ear_gate_let_go(self, one->holds, when, now);
    one->holds.id = 0;
}

/// Opens it if its time has come, or else asks to be woken then.
static void count_down(mixer *self, gate_id id, uint64_t now) {
    gate *one = &self->timeline.gates[id];
    bool joins = one->cue.seamless && one->gap == 0;
    if (!(one->speed > 0) && !(joins && one->cue.halt > now))
        return;
    if (!joins) {
        double exact = one->cue.at.offset + one->cue.drift + (one->gap > 0 ? one->gap / one->speed : one->gap);
        moment whole = {one->cue.at.frame, floor(fmin(exact, 0x1p50) + 0.5)};
        if (frames_from(now, whole) > 0) {
            wake_at(self, id, frame_of(whole));
            return;
        }
        one->cue = (cue){.at = whole, .drift = exact - whole.offset};
    }
    one->phase = GATE_OPEN;
    release_waiters(self, one, &one->cue, now);
}

void ear_gate_wake(mixer *self, gate_id id, uint64_t now) {
    gate *one = &self->timeline.gates[id];
    if (one->phase == GATE_HELD && !one->held && !one->holder_count) {
        if (!one->has_cue)
            take_cue(one, &(cue){.at.frame = now});
        one->phase = GATE_COUNTING;
    }
    if (one->phase != GATE_COUNTING)
        return;
    count_down(self, id, now);
    report_gate(self, id);
}

static void retire_gate(mixer *self, gate *one, uint64_t now) {
    one->phase = GATE_UNUSED;
    ear_gate_stop_waiting(self, 2 * self->config.capacity + (gate_id)(one - self->timeline.gates));
    release_waiters(self, one, &(cue){.at.frame = now}, now);
}

static void begin_gate(mixer *self, const gate_change *record, uint64_t now) {
    const gate_start *start = &record->start;
    gate *one = &self->timeline.gates[record->header.id];
    retire_gate(self, one, now);
    *one = (gate){.phase = GATE_HELD, .generation = record->generation};
    one->gap = start->timed ? start->frame - (double)now : fmax(start->gap_seconds * self->config.sample_rate, 0);
}

static void update_gate(mixer *self, const gate_change *record, uint64_t now) {
    gate *one = &self->timeline.gates[record->header.id];
    gate_ref after = {record->start.after, record->after_generation};
    if (record->header.flags & CHANGE_NEW && after.id) {
        uint32_t waiter_id = 2 * self->config.capacity + record->header.id;
        ear_gate_wait(self, after, waiter_id, NULL);
        one->holder_count += self->timeline.waiters[waiter_id].gate != 0;
    }
    if (record->state.holds && !one->has_holds) {
        gate_ref ref = {record->state.holds, record->holds_generation};
        one->has_holds = true;
        if (ear_gate_hold(self, ref))
            one->holds = ref;
        if (one->phase == GATE_OPEN)
            release_waiters(self, one, &one->cue, now);
    }
    if (one->phase == GATE_HELD && one->held && !record->state.held && !one->holder_count)
        take_cue(one, &(cue){.at.frame = now});
    double passed = -frames_from(now, one->cue.at);
    if (one->phase == GATE_COUNTING && record->state.speed != one->speed && passed > 0) {
        one->gap = fmax(one->gap - passed * one->speed, 0);
        one->cue = (cue){.at.frame = now, .drift = one->cue.drift};
    }
    one->held = record->state.held;
    one->speed = record->state.speed;
    report_gate(self, record->header.id);
    if (one->phase == GATE_COUNTING || (one->phase == GATE_HELD && !one->held && !one->holder_count))
        wake_at(self, record->header.id, now);
}

void ear_gates_adopt(mixer *self, const record_list *list, uint64_t now) {
    const gate_change *records = list->records, *end = records + list->count;
    // A gate may hold one that comes later in the list.
    for (const gate_change *record = records; record < end; record++) {
        if (record->header.flags & CHANGE_RELEASE)
            retire_gate(self, &self->timeline.gates[record->header.id], now);
        else if (record->header.flags & CHANGE_NEW)
            begin_gate(self, record, now);
    }
    for (const gate_change *record = records; record < end; record++)
        if (!(record->header.flags & CHANGE_RELEASE))
            update_gate(self, record, now);
}

static void adopt_fader(mixer *self, const fader_change *record, uint64_t now) {
    fader_id id = record->header.id;
    fader *one = &self->timeline.faders[id];
    bool turns = record->state.target != one->state.target || record->state.speed != one->state.speed;
    one->state = record->state;
    if (record->header.flags & CHANGE_NEW) {
        ear_gate_stop_waiting(self, self->config.capacity + id);
        ear_gate_wait(self, record->after, self->config.capacity + id, NULL);
        move_fader(self, id, clamp_float(record->position, 0, 1), now);
    } else if (turns) {
        move_fader(self, id, travel_at(&one->position, now), now);
    }
}

void ear_faders_adopt(mixer *self, const record_list *list, uint64_t now) {
    if (list->count)
        ear_players_drop_faders(self, now);
    for (uint32_t index = 0; index < list->count; index++)
        adopt_fader(self, (const fader_change *)list->records + index, now);
}
