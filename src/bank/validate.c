// What records must be to one another: in order, unique, free of cycles and within the limits.
#include "bank/validate.h"

#include "bank/validation.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/units.h"

/// How much lies under a container, or over a bus, counting itself.
typedef struct extent {
    uint32_t depth, play_nodes, expansion;
} extent;

typedef struct relations {
    validation base;
    extent *extents;                     ///< Of the buses, and later of the containers.
    uint32_t next_effect, next_property; ///< The first that no record has claimed.
} relations;

static bool require(relations *self, bool condition, const char *fault) {
    return condition || ear_validation_fail(&self->base, "%s", fault);
}

static bool check_keys(relations *self, bank_span span, float low, float high) {
    for (uint32_t i = 0; i < span.count; i++) {
        const curve_key *key = &self->base.tables->keys[span.first + i];
        if (!require(self, i == 0 || key[-1].x <= key->x, "a curve's keys are out of order") ||
            !require(self, key->y >= low && key->y <= high, "a curve goes out of range"))
            return false;
    }
    return true;
}

static bool check_target_keys(relations *self, bank_span span, bank_curve_target target) {
    if (target == CURVE_VOLUME_DB)
        return check_keys(self, span, BANK_MIN_DB, BANK_MAX_DB);
    if (target == CURVE_PITCH_CENTS)
        return check_keys(self, span, -BANK_MAX_CENTS, BANK_MAX_CENTS);
    return check_keys(self, span, floorf(log2f(BANK_MIN_HZ)), ceilf(log2f(BANK_MAX_HZ)));
}

/// `allowed` has a bit for each bank_curve_target.
static bool check_curve_targets(relations *self, bank_span span, uint32_t allowed) {
    for (uint32_t i = span.first; i < span.first + span.count; i++)
        if (!require(self, allowed >> self->base.tables->curves[i].target & 1, "it has a curve of the wrong kind"))
            return false;
    return true;
}

static bool check_parameter(relations *self, const void *record) {
    const bank_parameter *parameter = record;
    return require(self, parameter->min <= parameter->fallback && parameter->fallback <= parameter->max,
                   "its default is outside its range");
}

static bool check_switch(relations *self, const void *record) {
    const bank_switch *definition = record;
    for (uint32_t i = 1; i < definition->ranges.count; i++) {
        const bank_switch_range *range = &self->base.tables->switch_ranges[definition->ranges.first + i];
        if (!require(self, range[-1].from <= range->from, "its ranges are out of order"))
            return false;
    }
    return require(self, definition->driven_by != BANK_NONE || definition->ranges.count == 0,
                   "it has ranges, and nothing drives it");
}

static bool check_attenuation(relations *self, const void *record) {
    const bank_attenuation *attenuation = record;
    return check_target_keys(self, attenuation->volume_db, CURVE_VOLUME_DB) &&
           check_target_keys(self, attenuation->low_pass, CURVE_LOW_PASS) &&
           check_target_keys(self, attenuation->high_pass, CURVE_HIGH_PASS) &&
           check_keys(self, attenuation->spread, 0, 1);
}

static bool check_curve(relations *self, const void *record) {
    const bank_curve *curve = record;
    return check_target_keys(self, curve->keys, curve->target);
}

static bool check_send(relations *self, const void *record) {
    return check_curve_targets(self, ((const bank_send *)record)->curves, 1u << CURVE_VOLUME_DB);
}

static bool check_effect(relations *self, const void *record) {
    const bank_tables *tables = self->base.tables;
    const bank_effect *effect = record;
    uint32_t count = ear_effect_types[effect->type].property_count;
    bool in_place =
        effect->first_property == self->next_property && count <= tables->properties_count - effect->first_property;
    for (uint32_t i = 0; in_place && i < count; i++)
        in_place = tables->properties[self->next_property++].effect == self->base.record;
    return require(self, in_place, "its properties are out of place");
}

static bool check_property_value(relations *self, uint32_t property, float value) {
    const bank_tables *tables = self->base.tables;
    const bank_effect *effect = &tables->effects[tables->properties[property].effect];
    const effect_property_info *info = &ear_effect_types[effect->type].properties[property - effect->first_property];
    return (value >= info->min && value <= info->max) ||
           ear_validation_fail(&self->base, "`%s` is %g, not %g to %g", info->name, value, info->min, info->max);
}

static bool check_property(relations *self, const void *record) {
    return require(self, self->base.record < self->next_property, "no effect has it") &&
           check_property_value(self, self->base.record, ((const bank_property *)record)->value);
}

static bool check_bus(relations *self, const void *record) {
    const bank_tables *tables = self->base.tables;
    const bank_bus *bus = record;
    uint32_t index = self->base.record;
    bool in_order = index == 0 ? bus->parent == BANK_NONE : bus->parent < index;
    for (uint32_t i = 0; i < bus->sends.count; i++)
        in_order = in_order && tables->sends[bus->sends.first + i].bus < index;
    for (uint32_t i = 0; i < bus->effects.count; i++)
        in_order = in_order && tables->effects[bus->effects.first + i].sidechain > index;
    if (!require(self, in_order, "it does not come after every bus that it feeds") ||
        !require(self, bus->effects.count == 0 || bus->effects.first == self->next_effect,
                 "its effects are out of place"))
        return false;
    self->next_effect += bus->effects.count;
    self->extents[index].depth = index == 0 ? 1 : self->extents[bus->parent].depth + 1;
    return require(self, index + 1 < tables->buses_count || self->next_effect == tables->effects_count,
                   "an effect is on no bus") &&
           require(self, self->extents[index].depth <= BANK_MAX_DEPTH, "buses are nested too deeply") &&
           check_curve_targets(self, bus->curves, ~(1u << CURVE_PITCH_CENTS));
}

static bool check_clip(relations *self, const void *record) {
    const bank_clip *definition = record;
    for (uint32_t i = 0; i < definition->markers.count; i++) {
        const uint32_t *frame = &self->base.tables->marker_frames[definition->markers.first + i];
        if (!require(self, (i == 0 || frame[-1] <= *frame) && *frame <= definition->frame_count,
                     "its markers are out of order or past its end"))
            return false;
    }
    return true;
}

static bool check_child(relations *self, const void *record) {
    return check_keys(self, ((const bank_child *)record)->level, 0, 1);
}

static bool check_extent(relations *self, const bank_container *container) {
    bool together = container->kind == CONTAINER_LAYERS || container->kind == CONTAINER_BLEND;
    extent whole = {1, 1, 1};
    for (uint32_t i = 0; i < container->children.count; i++) {
        uint32_t child = self->base.tables->children[container->children.first + i].container;
        if (!require(self, child < self->base.record, "it does not come after its children"))
            return false;
        extent part = self->extents[child];
        whole.depth = part.depth >= whole.depth ? part.depth + 1 : whole.depth;
        whole.expansion += part.expansion;
        if (together)
            whole.play_nodes += part.play_nodes;
        else if (part.play_nodes >= whole.play_nodes)
            whole.play_nodes = part.play_nodes + 1;
        if (!require(self, whole.depth <= BANK_MAX_DEPTH, "containers are nested too deeply") ||
            !require(self, whole.play_nodes <= BANK_MAX_PLAY_NODES, "it plays too many containers at once") ||
            !require(self, whole.expansion <= BANK_MAX_EXPANSION, "it expands to too many containers"))
            return false;
    }
    self->extents[self->base.record] = whole;
    return true;
}

static bool check_container_kind(relations *self, const bank_container *container) {
    const bank_tables *tables = self->base.tables;
    switch ((bank_container_kind)container->kind) {
    case CONTAINER_CLIP:
        return require(self, container->children.count == 0, "a clip has children") &&
               require(self, container->clip < tables->clips_count, "there is no such clip") &&
               require(self,
                       container->loop_start < container->loop_end &&
                           container->loop_end <= tables->clips[container->clip].frame_count,
                       "its loop is empty or outside its clip");
    case CONTAINER_USE:
        return require(self, container->children.count == 1, "`use` needs exactly one child");
    case CONTAINER_RANDOM: {
        uint32_t choices = 0;
        for (uint32_t i = 0; i < container->children.count; i++)
            choices += tables->children[container->children.first + i].weight > 0;
        return require(self, container->avoid_repeat == 0 || container->avoid_repeat < choices,
                       "`avoid_repeat` leaves no child to pick");
    }
    case CONTAINER_SWITCH:
        return require(self, container->switch_index < tables->switches_count, "there is no such switch");
    case CONTAINER_BLEND:
        return require(self,
                       (container->by == BANK_NONE || container->by < tables->parameters_count) &&
                           (container->follow == BANK_NONE || container->follow < tables->parameters_count),
                       "there is no such parameter");
    default:
        return true;
    }
}

static bool check_container(relations *self, const void *record) {
    return check_container_kind(self, record) && check_extent(self, record);
}

static bool check_action(relations *self, const void *record) {
    static const bank_table_index targets[ACTION_KIND_COUNT] = {
        [ACTION_PLAY] = TABLE_containers, [ACTION_CROSSFADE] = TABLE_containers, [ACTION_SWITCH] = TABLE_switches,
        [ACTION_SET] = TABLE_parameters,  [ACTION_STATE] = TABLE_states,         [ACTION_CLEAR_STATE] = TABLE_groups,
    };
    const bank_action *action = record;
    bank_table_index table = targets[action->kind];
    return require(self, table == 0 || action->target < ear_bank_table(self->base.tables, table).count,
                   "its target does not exist");
}

static bool check_settings(relations *self, bank_span span, bank_table_index table) {
    uint32_t target_count = ear_bank_table(self->base.tables, table).count;
    for (uint32_t i = 0; i < span.count; i++) {
        const bank_setting *setting = &self->base.tables->state_settings[span.first + i];
        if (!require(self, setting->target < target_count, "it sets something that does not exist") ||
            (table == TABLE_properties && !check_property_value(self, setting->target, setting->value)))
            return false;
    }
    return true;
}

static bool check_state(relations *self, const void *record) {
    const bank_state *state = record;
    return check_settings(self, state->switches, TABLE_switches) &&
           check_settings(self, state->parameters, TABLE_parameters) &&
           check_settings(self, state->properties, TABLE_properties);
}

static bool check_records(relations *self) {
    // Each may rely on the tables before its own.
    static bool (*const checks[TABLE_COUNT])(relations *, const void *) = {
        [TABLE_parameters] = check_parameter,
        [TABLE_switches] = check_switch,
        [TABLE_attenuations] = check_attenuation,
        [TABLE_curves] = check_curve,
        [TABLE_sends] = check_send,
        [TABLE_effects] = check_effect,
        [TABLE_properties] = check_property,
        [TABLE_buses] = check_bus,
        [TABLE_clips] = check_clip,
        [TABLE_children] = check_child,
        [TABLE_containers] = check_container,
        [TABLE_actions] = check_action,
        [TABLE_states] = check_state,
    };
    validation *base = &self->base;
    for (base->table = 0; base->table < TABLE_COUNT; base->table++) {
        bank_table table = ear_bank_table(base->tables, base->table);
        for (base->record = 0; checks[base->table] && base->record < table.count; base->record++)
            if (!checks[base->table](self, (const char *)table.records + (size_t)base->record * table.record_size))
                return false;
    }
    return true;
}

/// A hash set of names. Each kind of name has its own salt, so that one set serves them all.
typedef struct name_set {
    uint64_t *slots;
    size_t mask;
} name_set;

static const struct {
    bank_table_index table;
    uint64_t salt;
} named_tables[] = {
    {TABLE_parameters, 1}, {TABLE_switches, 1},   {TABLE_attenuations, 2}, {TABLE_effects, 3}, {TABLE_properties, 4},
    {TABLE_buses, 5},      {TABLE_containers, 6}, {TABLE_events, 7},       {TABLE_groups, 8},  {TABLE_states, 9},
};

static bool add_name(validation *self, const name_set *set, const bank_name *name, uint64_t salt) {
    uint64_t key = scramble(scramble(name->id) + salt);
    key += key == 0;
    for (size_t slot = key & set->mask; validation_spend(self, 1); slot = (slot + 1) & set->mask) {
        if (set->slots[slot] == key)
            return ear_validation_fail(self, "\"%s\" is defined twice", self->tables->text + name->text);
        if (set->slots[slot] == 0) {
            set->slots[slot] = key;
            return true;
        }
    }
    return false;
}

static ear_result check_names(validation *self) {
    size_t count = 0, capacity = 1;
    for (size_t i = 0; i < COUNT_OF(named_tables); i++)
        count += ear_bank_table(self->tables, named_tables[i].table).count;
    while (capacity < count + count / 2 + 1)
        capacity *= 2;
    name_set set = {ear_allocate(self->allocator, capacity, sizeof(uint64_t)), capacity - 1};
    if (!set.slots)
        return EAR_OUT_OF_MEMORY;
    bool unique = true;
    for (size_t i = 0; unique && i < COUNT_OF(named_tables); i++) {
        self->table = named_tables[i].table;
        bank_table table = ear_bank_table(self->tables, self->table);
        for (self->record = 0; unique && self->record < table.count; self->record++) {
            const bank_name *name =
                (const void *)((const char *)table.records + (size_t)self->record * table.record_size);
            unique = name->id == 0 || add_name(self, &set, name, named_tables[i].salt);
        }
    }
    ear_release(self->allocator, set.slots);
    return unique ? EAR_OK : EAR_BAD_DATA;
}

/// What the bank as a whole lacks, or NULL.
static const char *missing_part(const bank_tables *tables) {
    if (tables->text_count == 0 || tables->text[0] != 0 || tables->text[tables->text_count - 1] != 0)
        return "its text does not start and end with a zero byte";
    if (tables->settings_count != 1)
        return "it does not have exactly one record of settings";
    if (tables->buses_count == 0 || tables->buses[0].name.id != ear_id_of("master"))
        return "its first bus is not the master";
    ear_id wanted = ear_id_of("default");
    for (uint32_t i = 0; i < tables->attenuations_count; i++)
        if (tables->attenuations[i].name.id == wanted)
            return NULL;
    return "it has no default attenuation";
}

ear_result ear_bank_validate(const bank_tables *tables, const ear_allocator *allocator, const ear_logger *logger,
                             const char *place) {
    const char *missing = missing_part(tables);
    if (missing) {
        ear_log(logger, EAR_LOG_ERROR, place, "the bank is corrupt: %s", missing);
        return EAR_BAD_DATA;
    }
    enum { FREE_STEPS = 1 << 24, STEPS_PER_RECORD = 16 };
    relations self = {.base = {tables, allocator, logger, place, .budget = FREE_STEPS}};
    for (bank_table_index i = 0; i < TABLE_COUNT; i++)
        self.base.budget += (int64_t)ear_bank_table(tables, i).count * STEPS_PER_RECORD;
    if (!ear_validate_fields(&self.base))
        return EAR_BAD_DATA;
    uint32_t most = tables->buses_count > tables->containers_count ? tables->buses_count : tables->containers_count;
    self.extents = ear_allocate(allocator, most, sizeof(extent));
    if (!self.extents)
        return EAR_OUT_OF_MEMORY;
    bool valid = check_records(&self);
    ear_release(allocator, self.extents);
    return valid ? check_names(&self.base) : EAR_BAD_DATA;
}
