#include "support/shell.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

char printed[131072];

static void read_back(FILE *file, char *text, size_t size) {
    rewind(file);
    text[fread(text, 1, size - 1, file)] = 0;
    assert_int_equal(fclose(file), 0);
}

int shell(const char *line) {
    FILE *output = tmpfile(), *errors = tmpfile();
    assert_true(output && errors);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    pid_t child;
    int status = 0;
    assert_int_equal(posix_spawnp(&child, "sh", &actions, NULL, (char *[]){"sh", "-c", (char *)line, NULL}, environ),
                     0);
    assert_int_equal(waitpid(child, &status, 0), child);
    posix_spawn_file_actions_destroy(&actions);
    read_back(output, printed, sizeof printed);
    read_back(errors, said, sizeof said);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
