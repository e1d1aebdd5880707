// Advice on containers that fall silent or are never played.
#include "project/advice.h"

static void advise_on_switch(project *self, const bank_container *container, const yaml_node *node) {
    const bank_tables *tables = &self->tables;
    const bank_switch *chooser = &tables->switches[container->switch_index];
    id_map cases = {0};
    bool has_default = false;
    for (uint32_t i = 0; i < container->children.count; i++) {
        ear_id value = tables->children[container->children.first + i].value;
        *ear_id_map_slot(&self->reader, &cases, value) = i;
        has_default |= !value;
    }
    name_list missing = {0};
    for (uint32_t i = 0; i < chooser->values.count && !has_default; i++) {
        bank_name value = tables->labels[chooser->values.first + i];
        if (ear_id_map_find(&cases, value.id) == ID_MAP_NONE &&
            !ear_name_list_add(self, &missing, "", name_text(self, value)))
            break;
    }
    ear_id_map_clear(&cases);
    if (missing.count)
        ear_reader_warning(&self->reader, ear_place_of_key(node, "switch"), "value-without-case",
                           "there is no case and no default for %s of the switch '%s', so nothing plays then",
                           missing.text, name_text(self, chooser->name));
}

static bool can_play(const bank_tables *tables, const bank_container *container) {
    for (uint32_t i = 0; i < container->children.count; i++)
        if (container->kind != CONTAINER_RANDOM || tables->children[container->children.first + i].weight > 0)
            return true;
    return container->kind == CONTAINER_CLIP;
}

static void advise_on_unused(project *self) {
    const bank_tables *tables = &self->tables;
    bool *used = ear_reader_allocate(&self->reader, tables->containers_count, sizeof *used);
    for (uint32_t i = 0; i < tables->actions_count; i++)
        if (action_plays(&tables->actions[i]))
            used[tables->actions[i].target] = true;
    for (uint32_t i = 0; i < tables->children_count; i++)
        used[tables->children[i].container] = true;
    for (uint32_t i = 0; i < self->names[NAME_CONTAINER].count; i++) {
        const definition *source = &self->names[NAME_CONTAINER].definitions[i];
        if (!used[source->record])
            ear_reader_warning(&self->reader, source->name, "unused-container", "nothing plays the container '%s'",
                               source->name->text);
    }
}

void ear_advise_on_containers(project *self) {
    for (uint32_t i = 0; i < self->tables.containers_count; i++) {
        const bank_container *container = &self->tables.containers[i];
        const yaml_node *node = self->container_sources[i].node;
        if (container->kind == CONTAINER_SWITCH)
            advise_on_switch(self, container, node);
        else if (container->kind == CONTAINER_BLEND)
            ear_advise_on_blend(self, i);
        // An empty container that stands in another is how to ask for silence.
        if (!can_play(&self->tables, container) && (container->children.count || container->name.id))
            ear_reader_warning(&self->reader, node, "plays-nothing", "this container plays nothing: %s",
                               container->children.count ? "every child has a weight of 0" : "it has no children");
    }
    advise_on_unused(self);
}
