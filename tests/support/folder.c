#define _XOPEN_SOURCE 700 // NOLINT: the C library's switch for nftw().

#include "support/folder.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char said[131072];

static char folder[256];
static char *last_read;

int folder_enter(void **state) {
    (void)state;
    said[0] = 0;
    (void)snprintf(folder, sizeof folder, "%s/earshot-test-XXXXXX", P_tmpdir);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int folder_leave(void **state) {
    (void)state;
    free(last_read);
    last_read = NULL;
    return chdir("/") ? -1 : nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static FILE *create(const char *path) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        char *parent = strndup(path, (size_t)(slash - path));
        mkdir(parent, 0777);
        free(parent);
    }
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

const char *read_text(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    size_t length = (size_t)ftell(file);
    rewind(file);
    free(last_read);
    last_read = calloc(length + 1, 1);
    assert_int_equal(fread(last_read, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    if (size)
        *size = length;
    return last_read;
}

static void collect(void *user, ear_log_level level, const char *message) {
    (void)user, (void)level;
    size_t used = strlen(said);
    (void)snprintf(said + used, sizeof said - used, "%s\n", message);
}

const ear_logger test_logger = {.write = collect};

int count_in(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)) != NULL; text += strlen(part))
        count++;
    return count;
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is not in:\n%s\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}
