#include "yaml/output.h"

#include "base/log.h"
#include "base/memory.h"
#include "yaml/document.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_ATTEMPTS = 100, TEMPORARY_NAME_SIZE = 48 };

/// The temporary files that a signal must remove.
static _Atomic(char *) unfinished[16];

static void swap_unfinished(char *from, char *to) {
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) {
        char *expected = from;
        if (atomic_compare_exchange_strong(&unfinished[i], &expected, to))
            return;
    }
}

static void remove_unfinished(int number) {
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) {
        const char *path = atomic_load(&unfinished[i]);
        if (path)
            unlink(path);
    }
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void ear_output_handle_signals(void) {
    static const int ending[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(ending); i++) {
        struct sigaction before;
        if (sigaction(ending[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(ending[i], &(struct sigaction){.sa_handler = remove_unfinished}, NULL);
    }
    (void)signal(SIGXFSZ, SIG_IGN);
}

/// Unlike realpath(), this follows a link to a file that does not exist yet.
static bool follow_links(char path[PATH_MAX]) {
    for (int i = 0; i < MAX_LINKS; i++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            return true;
        size_t kept = target[0] == '/' ? 0 : ear_folder_length(path);
        if (kept + (size_t)length >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(path + kept, target, (size_t)length);
        path[kept + (size_t)length] = 0;
    }
    errno = ELOOP;
    return false;
}

/// Returns a descriptor, or -1 with errno set. mkstemp() would not let the umask choose a new file's permissions.
static int open_temporary(output_file *self, const struct stat *replaced) {
    static atomic_uint serial;
    self->target = calloc(2, PATH_MAX + TEMPORARY_NAME_SIZE);
    if (!self->target)
        return -1;
    strncpy(self->target, self->path, PATH_MAX - 1);
    if (!follow_links(self->target))
        return -1;
    char *name = self->target + PATH_MAX;
    size_t folder = ear_folder_length(self->target);
    memcpy(name, self->target, folder);
    for (int i = 0; i < MAX_ATTEMPTS; i++) {
        (void)snprintf(name + folder, TEMPORARY_NAME_SIZE, ".earshot-%ld-%u.tmp", (long)getpid(), serial++);
        int descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, replaced ? 0600 : 0666);
        if (descriptor < 0 && errno == EEXIST)
            continue;
        if (descriptor >= 0)
            swap_unfinished(NULL, self->temporary = name);
        // Only root can give a file away, and some file systems keep no permissions: neither should stop a save.
        if (descriptor >= 0 && replaced) {
            (void)!fchown(descriptor, replaced->st_uid, replaced->st_gid);
            (void)fchmod(descriptor, replaced->st_mode & 0777);
        }
        return descriptor;
    }
    return -1;
}

static int open_descriptor(output_file *self) {
    struct stat existing, standard_output;
    if (stat(self->path, &existing) != 0)
        return errno == ENOENT && *self->path ? open_temporary(self, NULL) : -1;
    self->direct = true;
    if (fstat(STDOUT_FILENO, &standard_output) == 0 && existing.st_dev == standard_output.st_dev &&
        existing.st_ino == standard_output.st_ino)
        return dup(STDOUT_FILENO);
    if (!S_ISREG(existing.st_mode))
        return open(self->path, O_WRONLY | O_CLOEXEC);
    self->direct = false;
    // A rename would get round a read-only file, which is how some version control marks one that is not checked out.
    return access(self->path, W_OK) == 0 ? open_temporary(self, &existing) : -1;
}

static bool fail(output_file *self, int cause) {
    ear_log(&self->logger, EAR_LOG_ERROR, self->path, "cannot write it: %s", strerror(cause));
    ear_output_discard(self);
    return false;
}

bool ear_output_open(output_file *self, const char *path, const ear_logger *logger) {
    *self = (output_file){.path = path, .logger = logger ? *logger : (ear_logger){0}};
    int descriptor = open_descriptor(self);
    if (descriptor < 0)
        return fail(self, errno);
    self->stream = fdopen(descriptor, "wb");
    if (self->stream)
        return true;
    int cause = errno;
    close(descriptor);
    return fail(self, cause);
}

/// The stream remembers that a write failed, but not why. Another write usually meets the same cause.
static int cause_of_failed_write(const output_file *self) {
    static const char block[BUFSIZ];
    int earlier = errno;
    if (!self->direct && write(fileno(self->stream), block, sizeof block) < 0)
        return errno;
    return earlier ? earlier : EIO;
}

bool ear_output_sync(output_file *self) {
    if (fflush(self->stream) != 0)
        return fail(self, errno);
    if (ferror(self->stream))
        return fail(self, cause_of_failed_write(self));
    return self->direct || fsync(fileno(self->stream)) == 0 || fail(self, errno);
}

bool ear_output_commit(output_file *self) {
    if (!ear_output_sync(self))
        return false;
    FILE *stream = self->stream;
    self->stream = NULL;
    if (fclose(stream) != 0 || (!self->direct && rename(self->temporary, self->target) != 0))
        return fail(self, errno);
    swap_unfinished(self->temporary, NULL);
    self->temporary = NULL;
    ear_output_discard(self);
    return true;
}

void ear_output_discard(output_file *self) {
    if (self->stream)
        (void)fclose(self->stream);
    if (self->temporary) {
        unlink(self->temporary);
        swap_unfinished(self->temporary, NULL);
    }
    free(self->target);
    self->stream = NULL;
    self->target = self->temporary = NULL;
}
