// How long a post would play.
#include "control/engine.h"

estimator ear_estimator(const ear_engine *engine, const edition *definitions, const scope *values,
                        const emitter *source_emitter, bool seeded) {
    const notebook *book = source_emitter ? &source_emitter->notebook : &engine->notebook;
    return (estimator){.engine = engine, .edition = definitions, .scope = values, .notebook = seeded ? NULL : book};
}

ear_duration ear_estimate(const estimator *from, const bank_container *container, bool inherited_loop) {
    bool loop = container->sets & SETS_LOOP ? container->loop != 0 : inherited_loop;
    return ear_node_kinds[container->kind]->estimate(from, container, loop);
}

void ear_duration_overlay(ear_duration *total, ear_duration added) {
    total->shortest = fmax(total->shortest, added.shortest);
    total->longest = fmax(total->longest, added.longest);
    total->loops |= added.loops;
    total->known |= added.known;
}

// A switch action that comes before a play decides what that play picks, so it is tried out in the scratch scope. One
// that a nearer scope's value would hide is not.
static void try_out(ear_engine *engine, scope *scratch, const bank_action *action) {
    bool is_switch = action->kind == ACTION_SWITCH;
    if ((!is_switch && action->kind != ACTION_SET) || action->chance < 1 || action->delay.high > 0 ||
        (!is_switch && action->seconds > 0))
        return;
    variable *target =
        edition_name(engine->catalog.current, is_switch ? EAR_KIND_SWITCH : EAR_KIND_PARAMETER, action->target);
    const value *heard = scope_resolve(scratch, target);
    const scope *written = action->scope == SCOPE_THIS_SOUND     ? scratch
                           : action->scope == SCOPE_THIS_EMITTER ? scratch->parent
                                                                 : &engine->global;
    if (heard && heard->scope != written && written != scratch && heard->scope != &engine->global)
        return;
    if (is_switch)
        (void)ear_scope_write_switch(engine, scratch, target, action->label);
    else
        (void)ear_scope_write(engine, scratch, target, action->value, 0, true);
}

static ear_duration estimate_actions(ear_engine *engine, const estimator *from, scope *scratch, bank_span actions) {
    const bank_tables *tables = &from->edition->tables;
    ear_duration certain = {0}, any = {0};
    double shortest_of_any = INFINITY;
    for (uint32_t i = actions.first; i < actions.first + actions.count; i++) {
        const bank_action *action = &tables->actions[i];
        try_out(engine, scratch, action);
        if ((action->kind != ACTION_PLAY && action->kind != ACTION_CROSSFADE) || action->chance <= 0)
            continue;
        ear_duration one = ear_estimate(from, &tables->containers[action->target], false);
        if (!one.known)
            continue;
        one.shortest += action->delay.low;
        one.longest += action->delay.high;
        shortest_of_any = fmin(shortest_of_any, one.shortest);
        ear_duration_overlay(&any, one);
        if (action->chance >= 1)
            ear_duration_overlay(&certain, one);
    }
    if (any.known)
        any.shortest = certain.known ? certain.shortest : shortest_of_any;
    return any;
}

ear_result ear_event_estimate(ear_engine *engine, ear_id id, const ear_post_options *options, ear_duration *duration) {
    HOLD_LOCK(engine);
    *duration = (ear_duration){0};
    options = options ? options : &ear_no_options;
    TRY(ear_post_check(engine, engine_find(engine, EAR_KIND_EVENT, id), options));
    const emitter *source_emitter = engine_emitter(engine, options->emitter);
    scope scratch = {.parent = source_emitter ? &source_emitter->scope : &engine->global};
    ear_result result = ear_scope_write_all(engine, &scratch, options->values, options->value_count);
    if (!result) {
        estimator from = ear_estimator(engine, engine->catalog.current, &scratch, source_emitter, options->seed != 0);
        const bank_event *definition = engine_definition(engine, EAR_KIND_EVENT, id);
        *duration = estimate_actions(engine, &from, &scratch, definition->actions);
    }
    ear_scope_release(engine, &scratch);
    return result;
}
