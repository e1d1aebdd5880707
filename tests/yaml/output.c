#include "yaml/output.h"

#include "support/shell.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct stat status_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status;
}

TEST(the_old_file_stays_until_the_commit_and_keeps_its_permissions) {
    write_text("out", "old");
    assert_int_equal(chmod("out", 0640), 0);
    output_file output;
    assert_true(ear_output_open(&output, "out", NULL));
    (void)fputs("new", output.stream);
    assert_true(ear_output_sync(&output));
    assert_string_equal(read_text("out", NULL), "old");
    assert_true(ear_output_commit(&output));
    assert_string_equal(read_text("out", NULL), "new");
    assert_int_equal(status_of("out").st_mode & 0777, 0640);
    assert_int_equal(shell("test $(ls -A | wc -l) = 1"), 0);
}

TEST(a_discarded_output_leaves_nothing) {
    output_file output;
    assert_true(ear_output_open(&output, "out", NULL));
    ear_output_discard(&output);
    ear_output_discard(&output);
    assert_int_equal(shell("test $(ls -A | wc -l) = 0"), 0);
}

static bool save(const char *path) {
    output_file output;
    return ear_output_open(&output, path, &test_logger) && fputs("new", output.stream) >= 0 &&
           ear_output_commit(&output);
}

TEST(a_link_is_followed_even_to_a_file_that_does_not_exist_yet) {
    assert_int_equal(shell("mkdir a && ln -s target a/inner && ln -s a/inner link"), 0);
    assert_true(save("link"));
    assert_true(S_ISLNK(status_of("link").st_mode));
    assert_string_equal(read_text("a/target", NULL), "new");
}

TEST(a_pipe_is_written_to_and_never_replaced) {
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int end = open("pipe", O_RDONLY | O_NONBLOCK);
    char got[4] = "";
    assert_true(save("pipe"));
    assert_int_equal(read(end, got, 3), 3);
    close(end);
    assert_string_equal(got, "new");
    assert_true(S_ISFIFO(status_of("pipe").st_mode));
}

TEST(a_write_that_runs_out_of_room_says_so_and_loses_nothing) {
    static const char large[100000];
    write_text("out", "old");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max});
    output_file output;
    bool opened = ear_output_open(&output, "out", &test_logger);
    bool written = opened && fwrite(large, sizeof large, 1, output.stream) == 1;
    bool committed = opened && ear_output_commit(&output);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_true(opened && !written && !committed);
    assert_string_equal(said, "out: error: cannot write it: File too large\n");
    assert_string_equal(read_text("out", NULL), "old");
    assert_int_equal(shell("test $(ls -A | wc -l) = 1"), 0);
}

TEST(a_missing_folder_and_a_folder_in_the_way_are_named) {
    assert_false(save("nowhere/out"));
    assert_contains(said, "nowhere/out: error: cannot write it: No such file");
    assert_false(save("."));
    assert_contains(said, "Is a directory");
}

TEST(a_signal_that_ends_the_process_removes_its_unfinished_file) {
    pid_t child = fork();
    if (!child) {
        output_file output;
        (void)signal(SIGTERM, SIG_DFL);
        ear_output_handle_signals();
        if (ear_output_open(&output, "out", NULL))
            (void)raise(SIGTERM);
        _exit(1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    assert_int_equal(shell("test $(ls -A | wc -l) = 0"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(the_old_file_stays_until_the_commit_and_keeps_its_permissions),
        IN_OWN_FOLDER(a_discarded_output_leaves_nothing),
        IN_OWN_FOLDER(a_link_is_followed_even_to_a_file_that_does_not_exist_yet),
        IN_OWN_FOLDER(a_pipe_is_written_to_and_never_replaced),
        IN_OWN_FOLDER(a_write_that_runs_out_of_room_says_so_and_loses_nothing),
        IN_OWN_FOLDER(a_missing_folder_and_a_folder_in_the_way_are_named),
        IN_OWN_FOLDER(a_signal_that_ends_the_process_removes_its_unfinished_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
