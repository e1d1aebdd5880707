// Emitters.
#include "control/engine.h"

// Declares `self`, the emitter that a public call names, under the lock.
#define WITH_EMITTER(engine, handle)                \
    HOLD_LOCK(engine);                              \
    emitter *self = engine_emitter(engine, handle); \
    if (!self)                                      \
    return EAR_STALE

static void mark(ear_engine *engine, emitter *self) {
    self->scope.changed = engine_stamp(engine);
}

// An emitter's own z runs along its heading in a left-handed world and against it in a right-handed one.
static double z_sign(const ear_engine *engine) {
    return engine->right_handed ? -1 : 1;
}

point ear_emitter_to_world(const ear_engine *engine, const emitter *self, ear_vector offset) {
    point world =
        point_add(point_of(self->body.position), point_of(self->axes.right), (double)offset.x * self->scale.x);
    world = point_add(world, point_of(self->axes.up), (double)offset.y * self->scale.y);
    return point_add(world, point_of(self->axes.ahead), z_sign(engine) * offset.z * self->scale.z);
}

static double along(point apart, ear_vector axis, double scale) {
    return scale == 0 ? 0 : point_dot(apart, point_of(axis)) / scale;
}

ear_vector ear_emitter_to_local(const ear_engine *engine, const emitter *self, ear_vector position) {
    point apart = point_add(point_of(position), point_of(self->body.position), -1);
    return ear_vector_of((point){along(apart, self->axes.right, self->scale.x),
                                 along(apart, self->axes.up, self->scale.y),
                                 along(apart, self->axes.ahead, z_sign(engine) * self->scale.z)});
}

const named_point *ear_emitter_find_point(const emitter *self, ear_id id) {
    const named_point *found = self->points;
    while (found && found->id != id)
        found = found->next;
    return found;
}

static void seed_stream(ear_engine *engine, emitter *self, uint64_t seed) {
    self->seed = seed;
    self->random.state = seed ? scramble(seed) : random_next(&engine->emitter_seeds);
    ear_notebook_clear(engine, &self->notebook);
}

ear_emitter ear_emitter_create(ear_engine *engine, const ear_emitter_options *options) {
    HOLD_LOCK(engine);
    ear_emitter_options given = options ? *options : (ear_emitter_options){0};
    emitter *self = vector_is_finite(given.position) ? POOL_TAKE(&engine->emitters, emitter) : NULL;
    if (!self)
        return (ear_emitter){0};
    self->enabled = true;
    self->gain = 1;
    self->scope.parent = &engine->global;
    self->axes = ear_axes_straight(engine);
    self->scale = (ear_vector){1, 1, 1};
    self->stop_fade = 0.1f;
    list_init(&self->sounds);
    ear_body_place(engine, &self->body, given.position);
    seed_stream(engine, self, given.seed);
    if (given.name) {
        // A name that is too long is cut between characters.
        size_t length = min_count((uint32_t)strlen(given.name), sizeof self->name - 1);
        while (length && (given.name[length] & 0xc0) == 0x80)
            length--;
        memcpy(self->name, given.name, length);
    }
    engine->emitter_count++;
    (void)DONE(engine, EAR_CALL_EMITTER_CREATE, .emitter = emitter_handle(self), .name = self->name,
               .vectors = {given.position}, .value = given.seed);
    return emitter_handle(self);
}

void ear_emitter_review(ear_engine *engine, emitter *self) {
    if (!self->destroyed || self->sound_count)
        return;
    ear_scope_release(engine, &self->scope);
    ear_notebook_clear(engine, &self->cooldowns);
    ear_notebook_clear(engine, &self->notebook);
    while (self->points) {
        named_point *first = self->points;
        self->points = first->next;
        pool_give(&engine->points, first);
    }
    pool_give(&engine->emitters, self);
}

ear_result ear_emitter_destroy(ear_engine *engine, ear_emitter handle) {
    WITH_EMITTER(engine, handle);
    engine->emitter_count--;
    ear_body_give_velocity(engine, &self->body, &(ear_vector){0});
    mark(engine, self);
    LIST_EACH (sound, each, &self->sounds, in_emitter) {
        if (each->disable_mode == EAR_DISABLE_KEEP)
            ear_sound_end_loops(engine, each, each->emitter_fade);
        else
            ear_sound_end(engine, each, each->emitter_fade, EAR_END_EMITTER);
    }
    // Only now, or a sound that finished above could have freed it.
    self->destroyed = true;
    ear_emitter_review(engine, self);
    return DONE(engine, EAR_CALL_EMITTER_DESTROY, .emitter = handle);
}

// After a jump, what was out of range may be close.
static void wake_sounds(ear_engine *engine, emitter *self) {
    LIST_EACH (sound, each, &self->sounds, in_emitter) {
        ear_sound_wake(engine, each);
    }
}

static inline ear_result move(ear_engine *engine, ear_emitter handle, ear_vector position) {
    emitter *self = engine_emitter(engine, handle);
    if (!self)
        return EAR_STALE;
    REQUIRE(vector_is_finite(position));
    // Games set every position every frame, so only a real change wakes the sounds.
    if (!vectors_equal(self->body.position, position))
        mark(engine, self);
    if (ear_body_move(engine, &self->body, position))
        wake_sounds(engine, self);
    return DONE(engine, EAR_CALL_EMITTER_SET_POSITION, .emitter = handle, .vectors = {position});
}

ear_result ear_emitter_set_position(ear_engine *engine, ear_emitter handle, ear_vector position) {
    HOLD_LOCK(engine);
    return move(engine, handle, position);
}

ear_result ear_emitters_set_positions(ear_engine *engine, const ear_emitter *handles, const ear_vector *positions,
                                      uint32_t count) {
    HOLD_LOCK(engine);
    REQUIRE(!count || (handles && positions));
    ear_result first_failure = EAR_OK;
    for (uint32_t i = 0; i < count; i++) {
        ear_result result = move(engine, handles[i], positions[i]);
        first_failure = first_failure ? first_failure : result;
    }
    return first_failure;
}

ear_result ear_emitter_set_orientation(ear_engine *engine, ear_emitter handle, ear_vector forward, ear_vector up) {
    WITH_EMITTER(engine, handle);
    REQUIRE(ear_axes_turn(engine, &self->axes, forward, up));
    mark(engine, self);
    return DONE(engine, EAR_CALL_EMITTER_SET_ORIENTATION, .emitter = handle, .vectors = {forward, up});
}

ear_result ear_emitter_set_scale(ear_engine *engine, ear_emitter handle, ear_vector scale) {
    WITH_EMITTER(engine, handle);
    REQUIRE(vector_is_finite(scale));
    self->scale = scale;
    mark(engine, self);
    return DONE(engine, EAR_CALL_EMITTER_SET_SCALE, .emitter = handle, .vectors = {scale});
}

ear_result ear_emitter_set_velocity(ear_engine *engine, ear_emitter handle, const ear_vector *velocity) {
    WITH_EMITTER(engine, handle);
    ear_vector given = velocity ? *velocity : (ear_vector){0};
    REQUIRE(vector_is_finite(given));
    ear_body_give_velocity(engine, &self->body, velocity);
    mark(engine, self);
    return DONE(engine, EAR_CALL_EMITTER_SET_VELOCITY, .emitter = handle, .flag = velocity != NULL, .vectors = {given});
}

ear_result ear_emitter_teleport(ear_engine *engine, ear_emitter handle) {
    WITH_EMITTER(engine, handle);
    ear_body_teleport(engine, &self->body);
    wake_sounds(engine, self);
    return DONE(engine, EAR_CALL_EMITTER_TELEPORT, .emitter = handle);
}

ear_result ear_emitter_set_volume(ear_engine *engine, ear_emitter handle, float volume_db) {
    WITH_EMITTER(engine, handle);
    REQUIRE(isfinite(volume_db));
    self->volume_db = volume_db;
    self->gain = gain_of_control(volume_db);
    mark(engine, self);
    return DONE(engine, EAR_CALL_EMITTER_SET_VOLUME, .emitter = handle, .numbers = {volume_db});
}

ear_result ear_emitter_set_pitch(ear_engine *engine, ear_emitter handle, float pitch_cents) {
    WITH_EMITTER(engine, handle);
    REQUIRE(isfinite(pitch_cents));
    self->pitch_cents = pitch_cents;
    mark(engine, self);
    return DONE(engine, EAR_CALL_EMITTER_SET_PITCH, .emitter = handle, .numbers = {pitch_cents});
}

ear_result ear_emitter_set_seed(ear_engine *engine, ear_emitter handle, uint64_t seed) {
    WITH_EMITTER(engine, handle);
    seed_stream(engine, self, seed);
    return DONE(engine, EAR_CALL_EMITTER_SET_SEED, .emitter = handle, .value = seed);
}

ear_result ear_emitter_set_enabled(ear_engine *engine, ear_emitter handle, bool enabled) {
    WITH_EMITTER(engine, handle);
    if (self->enabled != enabled) {
        self->enabled = enabled;
        LIST_EACH (sound, each, &self->sounds, in_emitter) {
            if (each->disable_mode == EAR_DISABLE_PAUSE)
                ear_sound_hold(engine, each, PAUSE_EMITTER, !enabled);
            else if (each->disable_mode == EAR_DISABLE_STOP && !enabled)
                ear_sound_end(engine, each, each->emitter_fade, EAR_END_EMITTER);
        }
    }
    return DONE(engine, EAR_CALL_EMITTER_SET_ENABLED, .emitter = handle, .flag = enabled);
}

ear_result ear_emitter_set_disable_mode(ear_engine *engine, ear_emitter handle, ear_disable_mode mode,
                                        float stop_fade_seconds) {
    WITH_EMITTER(engine, handle);
    REQUIRE((unsigned)mode <= EAR_DISABLE_PAUSE && is_amount(stop_fade_seconds));
    self->disable_mode = mode;
    self->stop_fade = stop_fade_seconds;
    return DONE(engine, EAR_CALL_EMITTER_SET_DISABLE_MODE, .emitter = handle, .index = mode,
                .numbers = {stop_fade_seconds});
}

ear_result ear_emitter_set_point(ear_engine *engine, ear_emitter handle, ear_id id, ear_vector offset) {
    WITH_EMITTER(engine, handle);
    if (!id)
        return EAR_UNKNOWN_ID;
    REQUIRE(vector_is_finite(offset));
    named_point **place = &self->points;
    while (*place && (*place)->id != id)
        place = &(*place)->next;
    if (!*place && !(*place = POOL_TAKE(&engine->points, named_point)))
        return EAR_OUT_OF_MEMORY;
    (*place)->id = id;
    (*place)->offset = offset;
    return DONE(engine, EAR_CALL_EMITTER_SET_POINT, .emitter = handle, .id = id, .vectors = {offset});
}

static ear_point describe_point(const ear_engine *engine, const emitter *self, const named_point *named_place) {
    return (ear_point){named_place->id, named_place->offset,
                       ear_vector_of(ear_emitter_to_world(engine, self, named_place->offset))};
}

ear_result ear_emitter_get_point(ear_engine *engine, ear_emitter handle, ear_id id, ear_point *described) {
    *described = (ear_point){0};
    WITH_EMITTER(engine, handle);
    const named_point *found = ear_emitter_find_point(self, id);
    if (!found)
        return EAR_UNKNOWN_ID;
    *described = describe_point(engine, self, found);
    return EAR_OK;
}

uint32_t ear_emitter_list_points(ear_engine *engine, ear_emitter handle, ear_point *points, uint32_t capacity) {
    HOLD_LOCK(engine);
    const emitter *self = engine_emitter(engine, handle);
    uint32_t count = 0;
    for (const named_point *each = self ? self->points : NULL; each; each = each->next)
        if (count++ < capacity)
            points[count - 1] = describe_point(engine, self, each);
    return count;
}

static void describe(const ear_engine *engine, const emitter *self, ear_emitter_info *info) {
    *info = (ear_emitter_info){.emitter = emitter_handle(self),
                               .seed = self->seed,
                               .pose = ear_pose_of(engine, &self->body, &self->axes),
                               .scale = self->scale,
                               .volume_db = self->volume_db,
                               .pitch_cents = self->pitch_cents,
                               .disable_mode = self->disable_mode,
                               .stop_fade_seconds = self->stop_fade,
                               .sounds = self->sound_count,
                               .enabled = self->enabled,
                               .velocity_given = self->body.given};
    memcpy(info->name, self->name, sizeof info->name);
}

ear_result ear_emitter_get(ear_engine *engine, ear_emitter handle, ear_emitter_info *info) {
    *info = (ear_emitter_info){0};
    WITH_EMITTER(engine, handle);
    describe(engine, self, info);
    return EAR_OK;
}

uint32_t ear_emitter_list(ear_engine *engine, ear_emitter_info *infos, uint32_t capacity) {
    HOLD_LOCK(engine);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < engine->emitters.used && count < capacity; slot++) {
        const emitter *each = pool_at(&engine->emitters, slot);
        if (each && !each->destroyed)
            describe(engine, each, &infos[count++]);
    }
    return engine->emitter_count;
}
