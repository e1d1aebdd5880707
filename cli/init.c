// earshot init: a working project from a folder of sounds.
#include "base/memory.h"
#include "cli.h"
#include "project/audio_file.h"
#include "starter.h"
#include "yaml/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct init_job {
    reader memory;
    const char *given, *folder; ///< The second ends with a slash.
    starter_clip *clips;
    uint32_t clip_count;
    output_file output;
    int status;
} init_job;

/// Why a project cannot name a file, or NULL.
static const char *fault_in_path(reader *memory, const char *path) {
    if (strpbrk(path, "*\\"))
        return "has * or \\ in its name";
    return strcmp(ear_printable(memory, path), path) != 0 ? "has a name that is not plain UTF-8 text" : NULL;
}

/// A file that cannot be read is left out, so that the project works.
static void try_clip(init_job *job, const char *path) {
    const char *name = path + strlen(job->folder), *fault = fault_in_path(&job->memory, name);
    starter_clip *added = READER_APPEND(&job->memory, job->clips, job->clip_count);
    audio_file audio = {0};
    if (!fault && ear_audio_file_read(&audio, path, true)) {
        *added = (starter_clip){name, (double)audio.frame_count / audio.rate, audio.has_loop_points};
    } else {
        ear_log(&terminal_logger, EAR_LOG_WARNING, path, "left out: it %s", fault ? fault : audio.fault);
        job->clip_count--;
    }
    ear_audio_file_free(&audio);
}

/// Audio that a designer would otherwise miss in the project, with no word of why.
static bool is_other_audio(const char *path) {
    static const char *const extensions[] = {".aac", ".au", ".caf", ".m4a", ".w64", ".wem", ".wma", ".wv"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(extensions); i++)
        if (ear_names_match(extension, extensions[i]))
            return true;
    return false;
}

static bool find_clips(init_job *job) {
    path_list files = {0};
    if (!ear_match_files(&job->memory, &(folder_cache){0}, job->folder, "**/*", &files))
        return !failure("'%s' holds too many files to search; name the folder that has the sounds", job->given);
    for (uint32_t i = 0; i < files.count; i++) {
        if (ear_has_audio_extension(files.paths[i]) || is_other_audio(files.paths[i]))
            try_clip(job, files.paths[i]);
        progress_show("Reading", (i + 1.0) / files.count);
    }
    return job->clip_count ||
           !failure("'%s' holds no sounds that can be read: WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3", job->given);
}

static bool refuse_existing(const char *path) {
    return !failure("'%s' exists already, and init never overwrites", path);
}

/// Takes the name first, so that a file that appeared while the sounds were read is not replaced.
static bool commit_new(output_file *output) {
    if (!ear_output_sync(output))
        return false;
    int claim = open(output->path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (claim < 0)
        return errno == EEXIST ? refuse_existing(output->path)
                               : !failure("cannot write '%s': %s", output->path, strerror(errno));
    close(claim);
    bool committed = ear_output_commit(output);
    if (!committed)
        unlink(output->path);
    return committed;
}

/// A word that a shell passes on as it is.
static const char *shell_word(reader *memory, const char *word) {
    if (!word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./")])
        return word;
    const char *quoted = "'";
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1)
        quoted = ear_reader_format(memory, "%s%.*s'\\''", quoted, (int)(quote - word), word);
    return ear_printable(memory, ear_reader_format(memory, "%s%s'", quoted, word));
}

static bool make_project(init_job *job) {
    struct stat status;
    if (stat(job->given, &status) != 0)
        return !failure("cannot read the folder '%s': %s", job->given, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return !failure("'%s' is not a folder", job->given);
    job->folder =
        ear_reader_format(&job->memory, "%s%s", job->given, job->given[strlen(job->given) - 1] == '/' ? "" : "/");
    const char *path = ear_reader_format(&job->memory, "%searshot.yaml", job->folder), *example;
    if (lstat(path, &status) == 0)
        return refuse_existing(path);
    if (!ear_output_open(&job->output, path, &terminal_logger) || !find_clips(job))
        return false;
    uint32_t event_count = write_starter(&job->memory, job->clips, job->clip_count, job->output.stream, &example);
    if (!commit_new(&job->output))
        return false;
    progress_clear();
    path = shell_word(&job->memory, path);
    (void)printf("Wrote %s: %u event%s from %u clip%s. Try\n  earshot live %s\n  earshot play %s %s%s\n", path,
                 event_count, event_count == 1 ? "" : "s", job->clip_count, job->clip_count == 1 ? "" : "s", path, path,
                 *example == '-' ? "-- " : "", shell_word(&job->memory, example));
    return true;
}

static void run_job(void *user) {
    init_job *job = user;
    job->status = make_project(job) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_init(const arguments *given) {
    init_job job = {.given = given->operands[0]};
    ear_result result = ear_reader_run(&job.memory, run_job, &job);
    ear_output_discard(&job.output);
    ear_reader_clear(&job.memory);
    return result == EAR_OK ? job.status : failure("%s", ear_result_text(result));
}

const command init_command = {
    .name = "init",
    .usage = "FOLDER",
    .summary = "Write FOLDER/earshot.yaml, a working project for the sounds in a folder",
    .details = "Each sound gets an event and each subfolder a bus. Variations such as step_01 and step_02,\n"
               "or jump_a and jump_b, share an event that picks one at random. It never overwrites.\n",
    .min_operands = 1,
    .max_operands = 1,
    .run = run_init,
};
