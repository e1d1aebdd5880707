#include "files.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *project_operand(const arguments *given) {
    static char inside[PATH_MAX + sizeof "/earshot.yaml"];
    const char *path = given->operands[0];
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return path;
    (void)snprintf(inside, sizeof inside, "%s%searshot.yaml", path, path[ear_folder_length(path)] ? "/" : "");
    return inside;
}

ear_result load_project(void *user, const char *path, const ear_bank_options *options, ear_bank **bank) {
    project_options hooks = {user ? outputs_guard : NULL, progress_hook, .user = user};
    ear_result result = ear_project_load_with(path, &hooks, options, bank);
    progress_clear();
    return result;
}

static bool has_identity(const char *path, const struct stat *wanted) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == wanted->st_dev && status.st_ino == wanted->st_ino;
}

static bool same_inode(const char *a, const char *b) {
    struct stat first;
    return stat(a, &first) == 0 && has_identity(b, &first);
}

/// Copies a path's folder, and returns the name after it.
static const char *split_path(const char *path, char folder[PATH_MAX]) {
    size_t length = ear_folder_length(path);
    (void)snprintf(folder, PATH_MAX, "%.*s.", (int)length, path);
    return path + length;
}

/// Whether two paths lead to one file, which need not exist yet.
static bool same_file(const char *a, const char *b) {
    char first[PATH_MAX], second[PATH_MAX];
    return same_inode(a, b) || (strcmp(split_path(a, first), split_path(b, second)) == 0 && same_inode(first, second));
}

bool is_standard_output(const char *path) {
    return same_inode(path, "/dev/stdout");
}

bool outputs_choose(output_set *self, const arguments *given, int count) {
    const command_option *options = given->command->options;
    *self = (output_set){0};
    if (!given->options[0])
        return !usage_error(given->command, "name the file to write with -o");
    for (int i = 0; i < count; i++) {
        const char *path = given->options[i];
        if (!path)
            continue;
        self->paths[i] = path = strcmp(path, "-") == 0 ? "/dev/stdout" : path;
        if (i == 0 && is_standard_output(path) && isatty(STDOUT_FILENO))
            return !usage_error(given->command, "the output is binary, and standard output is a terminal; redirect it");
        if (stat(path, &self->replaced[i]) != 0)
            self->replaced[i] = (struct stat){0};
        for (int j = 0; j < i; j++)
            if (self->paths[j] && same_file(path, self->paths[j]) && !same_file(path, "/dev/null"))
                return !usage_error(given->command, "--%s and --%s both name '%s'", options[j].name, options[i].name,
                                    path);
    }
    return true;
}

void outputs_guard(void *user, const char *path, touched_kind kind) {
    output_set *self = user;
    for (int i = 0; i < MAX_OUTPUTS && kind != TOUCHED_FOLDER; i++)
        if (S_ISREG(self->replaced[i].st_mode) && has_identity(path, &self->replaced[i]))
            self->input = self->paths[i];
}

bool outputs_open(output_set *self) {
    if (self->input)
        return !failure("'%s' is one of the files that this command reads, so it is not replaced", self->input);
    for (int i = 0; i < MAX_OUTPUTS; i++)
        if (self->paths[i] && !ear_output_open(&self->files[i], self->paths[i], &terminal_logger))
            return false;
    return true;
}

bool outputs_sync(output_set *self) {
    for (int i = 0; i < MAX_OUTPUTS; i++)
        if (self->paths[i] && !ear_output_sync(&self->files[i]))
            return false;
    return true;
}

bool outputs_commit(output_set *self) {
    if (!outputs_sync(self))
        return false;
    for (int i = 0; i < MAX_OUTPUTS; i++)
        if (self->paths[i] && !ear_output_commit(&self->files[i]))
            return false;
    return true;
}

void outputs_close(output_set *self) {
    for (int i = 0; i < MAX_OUTPUTS; i++)
        ear_output_discard(&self->files[i]);
}
