#include "cli/shell.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// For a sanitized build. libvorbisenc leaks a table for 5.1, SDL 2.26 leaks libpulse's operations, and libpulse's own
// atomics are invisible to ThreadSanitizer.
static void excuse_libraries(void) {
    write_text("leaks", "leak:libvorbisenc.so\nleak:libpulse.so\n");
    write_text("races", "called_from_lib:libpulse.so\ncalled_from_lib:libpulsecommon\n");
    setenv("LSAN_OPTIONS", "suppressions=leaks:print_suppressions=0", 1);
    setenv("TSAN_OPTIONS", "suppressions=races", 1);
}

pid_t start_command(const char *const *words, int output, int errors) {
    excuse_libraries();
    write_text("stdout", "");
    write_text("stderr", "");
    pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL);
    dup2(output >= 0 ? output : open("stdout", O_WRONLY), STDOUT_FILENO);
    dup2(errors >= 0 ? errors : open("stderr", O_WRONLY), STDERR_FILENO);
    execv(EARSHOT_COMMAND, (char *const *)words);
    _exit(127);
}

int finish_command(pid_t child) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    snprintf(said, sizeof said, "%s", read_text("stderr", NULL));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

size_t count_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

recording read_audio(const char *path) {
    static float *buffers[2];
    static unsigned turn;
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    assert_non_null(file);
    float **buffer = &buffers[turn++ % 2];
    free(*buffer);
    *buffer = calloc((size_t)(info.frames * info.channels) + 1, sizeof **buffer);
    long frame_count = (long)sf_readf_float(file, *buffer, info.frames);
    sf_close(file);
    return (recording){*buffer, frame_count, info.samplerate, info.channels, info.format};
}
