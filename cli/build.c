// earshot build: a project to the one file that a game ships.
#include "cli.h"
#include "id_header.h"
#include "yaml/output.h"

#include <string.h>

enum { OUTPUT, HEADER, OUTPUT_COUNT };

typedef struct build_job {
    const char *const *paths;
    const char *overwritten_input; ///< An output that is also one of the project's files.
    project project;
    output_file outputs[OUTPUT_COUNT];
} build_job;

static void guard_input(void *user, const char *path, touched_kind kind) {
    build_job *job = user;
    for (int i = 0; i < OUTPUT_COUNT && kind != TOUCHED_FOLDER; i++)
        if (job->paths[i] && same_file(job->paths[i], path))
            job->overwritten_input = job->paths[i];
}

static bool write_bytes(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size;
}

static void write_header(void *user) {
    build_job *job = user;
    write_id_header(&job->project, job->outputs[HEADER].stream);
}

/// Neither file is put in place until both are safely written.
static bool write_outputs(build_job *job) {
    int count = job->paths[HEADER] ? 2 : 1;
    for (int i = 0; i < count; i++)
        if (!ear_output_open(&job->outputs[i], job->paths[i], &terminal_logger))
            return false;
    ear_result result = job->paths[HEADER] ? ear_reader_run(&job->project.reader, write_header, job) : EAR_OK;
    if (result == EAR_OK)
        result = ear_project_write_bank(&job->project, &terminal_logger, write_bytes, job->outputs[OUTPUT].stream);
    // A write that failed is explained by the sync.
    for (int i = 0; i < count; i++)
        if (!ear_output_sync(&job->outputs[i]))
            return false;
    if (result != EAR_OK)
        return !failure("cannot build '%s': %s", job->paths[OUTPUT], ear_result_text(result));
    for (int i = 0; i < count; i++)
        if (!ear_output_commit(&job->outputs[i]))
            return false;
    return true;
}

static int run_build(const arguments *given) {
    const char *path = given->operands[0], *const *paths = given->options;
    if (!paths[OUTPUT])
        return usage_error(given->command, "say where the bank goes, with -o");
    if (paths[HEADER] && (strcmp(paths[HEADER], paths[OUTPUT]) == 0 || same_file(paths[HEADER], paths[OUTPUT])))
        return usage_error(given->command, "the bank and the header cannot be one file");
    if (ear_path_is_bank(path))
        return failure("'%s' is a bank already; build takes a project", path);
    build_job job = {.paths = paths};
    ear_result result =
        ear_project_open(&job.project, path, &(project_options){guard_input, progress_hook, .user = &job});
    ear_project_log(&job.project, result, &terminal_logger);
    if (job.overwritten_input)
        failure("'%s' is one of the project's own files, so it is not overwritten", job.overwritten_input);
    bool built = result == EAR_OK && !job.overwritten_input && write_outputs(&job);
    for (int i = 0; i < OUTPUT_COUNT; i++)
        ear_output_discard(&job.outputs[i]);
    ear_project_close(&job.project);
    return built ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command build_command = {
    .name = "build",
    .usage = "PROJECT -o GAME.bank",
    .summary = "Compile a project and its audio into one file to ship",
    .details = "The same project always gives the same bytes. Clips are lossless unless the project\n"
               "sets encoding: vorbis.\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {[OUTPUT] = {"output", 'o', "FILE", "The bank to write"},
                [HEADER] = {"header", 0, "FILE", "Also write the project's names as C constants"}},
    .run = run_build,
};
