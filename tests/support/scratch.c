#include "support/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct kept_text {
    struct kept_text *next;
    char bytes[];
} kept_text;

const char *printed = "", *logged = "";
static kept_text *kept;
static char folder[PATH_MAX];

static char *keep(size_t size) {
    kept_text *added = calloc(1, sizeof *added + size + 1);
    if (!added)
        abort();
    added->next = kept;
    kept = added;
    return added->bytes;
}

static int spawn(char *const *words, const posix_spawn_file_actions_t *actions) {
    pid_t child;
    int status = 0;
    assert_int_equal(posix_spawnp(&child, words[0], actions, NULL, words, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int scratch_enter(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/earshot-test-XXXXXX", parent && *parent == '/' ? parent : "/tmp");
    return !mkdtemp(folder) || chdir(folder) != 0 || mkdir("work", 0777) != 0 || chdir("work") != 0;
}

int scratch_leave(void **state) {
    (void)state;
    printed = logged = "";
    for (kept_text *next; kept; kept = next) {
        next = kept->next;
        free(kept);
    }
    return chdir("/") != 0 || spawn((char *[]){"rm", "-rf", folder, NULL}, NULL);
}

static FILE *create(const char *path) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(memcpy(keep((size_t)(slash - path)), path, (size_t)(slash - path)), 0777);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    return file;
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = create(path);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

void write_repeated(const char *path, const char *before, const char *each, int count, const char *after) {
    FILE *file = create(path);
    (void)fputs(before, file);
    for (int i = 0; i < count; i++) {
        for (const char *rest = each; *rest;) {
            rest += fwrite(rest, 1, strcspn(rest, "#@"), file);
            if (*rest)
                (void)fprintf(file, "%d", i + (*rest++ == '@'));
        }
    }
    (void)fputs(after, file);
    assert_int_equal(fclose(file), 0);
}

char *read_bytes(const char *path, size_t *size) {
    struct stat status;
    if (stat(path, &status) != 0)
        fail_msg("there is no file %s", path);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char *bytes = keep((size_t)status.st_size);
    assert_int_equal(fread(bytes, 1, (size_t)status.st_size, file), status.st_size);
    (void)fclose(file);
    if (size)
        *size = (size_t)status.st_size;
    return bytes;
}

bool file_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

int scratch_entry_count(void) {
    int count = -2;
    DIR *listing = opendir(".");
    while (listing && readdir(listing))
        count++;
    if (listing)
        closedir(listing);
    return count;
}

int shell(const char *line) {
    char paths[2][PATH_MAX + 8];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 2; i++) {
        (void)snprintf(paths[i], sizeof paths[i], "%s/%d", folder, i);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO + i, paths[i], O_WRONLY | O_CREAT | O_TRUNC, 0666);
    }
    int status = spawn((char *[]){"sh", "-c", (char *)line, NULL}, &actions);
    posix_spawn_file_actions_destroy(&actions);
    printed = read_bytes(paths[0], NULL);
    logged = read_bytes(paths[1], NULL);
    return status;
}

static void add_line(void *user, ear_log_level level, const char *message) {
    (void)user, (void)level;
    size_t size = strlen(logged) + strlen(message) + 2;
    char *joined = keep(size);
    (void)snprintf(joined, size, "%s%s\n", logged, message);
    logged = joined;
}

const ear_logger scratch_logger = {add_line, NULL};

void forget_logged(void) {
    logged = "";
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) != wanted) {
        print_error("\"%s\" %s in:\n%.800s\n", part, wanted ? "is not" : "should not be", text);
        _fail(file, line);
    }
}
