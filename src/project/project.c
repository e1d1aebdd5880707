// Runs the parts of the compiler in order.
#include "project/compiler.h"

#include <string.h>
#include <unistd.h>

static void touch_folder(void *user, const char *path) {
    ear_touch(user, path, TOUCHED_FOLDER);
}

static void compile(void *user) {
    // Each step may use the records of those before it.
    static void (*const steps[])(compiler *) = {
        ear_compile_settings, ear_compile_parameters, ear_compile_switches, ear_compile_attenuations,
        ear_order_buses,      ear_compile_buses,      ear_compile_states,   ear_compile_containers,
        ear_compile_events,   ear_finish_switches,    ear_choose_storage,   ear_read_clips,
    };
    compiler *self = user;
    self->project->path = ear_reader_copy(self->reader, self->project->path, strlen(self->project->path));
    if (ear_path_is_bank(self->project->path)) {
        ear_reader_error(self->reader, &(yaml_node){.file = &(yaml_file){.path = self->project->path}},
                         "this is a bank; give the project that it was built from");
        return;
    }
    ear_add_text(self, "");
    if (!ear_read_sections(self))
        return;
    for (size_t i = 0; i < COUNT_OF(steps) && !self->reader->past_limit; i++)
        steps[i](self);
#define X(type, name)                        \
    self->project->tables.name = self->name; \
    self->project->tables.name##_count = self->name##_count;
    BANK_TABLES(X)
#undef X
}

ear_result ear_project_open(project *self, const char *path, const project_options *options) {
    *self = (project){.path = path, .options = options ? *options : (project_options){0}};
    if (!self->options.cache)
        self->options.cache = &self->own_cache;
    compiler work = {self, &self->reader, self->names, .folders = {.before_listing = touch_folder, .user = self}};
    ear_result result = ear_reader_run(&self->reader, compile, &work);
    // A broken edit may hide most of a project, whose audio should still be at hand when it is mended.
    if (result == EAR_OK)
        ear_clip_cache_trim(self->options.cache);
    if (result == EAR_BAD_DATA && work.newer)
        return EAR_UNSUPPORTED;
    return result == EAR_BAD_DATA && access(path, R_OK) != 0 ? EAR_IO_ERROR : result;
}

void ear_project_log(project *self, ear_result result, const ear_logger *logger) {
    ear_reader_log(&self->reader, logger);
    if (result == EAR_OUT_OF_MEMORY)
        ear_log(logger, EAR_LOG_ERROR, self->path, "%s", ear_result_text(result));
}

void ear_project_close(project *self) {
    ear_clip_cache_clear(&self->own_cache);
    ear_reader_clear(&self->reader);
    *self = (project){0};
}
