// earshot build: a project to the one file that a game ships.
#include "files.h"
#include "id_header.h"

enum { OUTPUT, HEADER, OUTPUT_COUNT };

typedef struct build_job {
    project project;
    output_set outputs;
} build_job;

static bool write_bytes(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size;
}

static void write_header(void *user) {
    build_job *job = user;
    write_id_header(&job->project, job->outputs.files[HEADER].stream);
}

static bool write_outputs(build_job *job) {
    output_set *outputs = &job->outputs;
    ear_result result = outputs->paths[HEADER] ? ear_reader_run(&job->project.reader, write_header, job) : EAR_OK;
    if (result == EAR_OK)
        result = ear_project_write_bank(&job->project, &terminal_logger, write_bytes, outputs->files[OUTPUT].stream);
    if (result == EAR_OK)
        return outputs_commit(outputs);
    // A write that failed is explained by the sync.
    if (outputs_sync(outputs))
        failure("cannot build '%s': %s", outputs->paths[OUTPUT], ear_result_text(result));
    return false;
}

static int run_build(const arguments *given) {
    const char *path = project_operand(given);
    build_job job = {0};
    if (!outputs_choose(&job.outputs, given, OUTPUT_COUNT))
        return EXIT_USAGE;
    ear_result result =
        ear_project_open(&job.project, path, &(project_options){outputs_guard, progress_hook, .user = &job.outputs});
    ear_project_log(&job.project, result, &terminal_logger);
    bool built = result == EAR_OK && outputs_open(&job.outputs) && write_outputs(&job);
    outputs_close(&job.outputs);
    ear_project_close(&job.project);
    return built ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command build_command = {
    .name = "build",
    .usage = "PROJECT -o GAME.bank",
    .summary = "Compile a project and its audio into one file to ship",
    .details = "The same project always gives the same bytes. Clips are lossless unless the project\n"
               "sets encoding: vorbis. A file named - is standard output.\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {[OUTPUT] = {"output", 'o', "FILE", "The bank to write"},
                [HEADER] = {"header", 0, "FILE", "Also write the project's names as C constants"}},
    .run = run_build,
};
