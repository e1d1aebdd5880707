#define _XOPEN_SOURCE 700
#include "device/sound_server.h"

#include "support/eventually.h"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TEXT_SIZE = 160 };

static char folder[] = "/tmp/earshot-sound-XXXXXX";
static pid_t server, recorder;
static int recording = -1;
static uint32_t sink_rate, sink_channel_count;

// libpulse's own atomics are invisible to ThreadSanitizer.
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) {
    return "called_from_lib:libpulse.so\ncalled_from_lib:libpulsecommon\n";
}

// SDL 2.26 does not free the operations that its hotplug thread starts.
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libpulse.so\n";
}

/// Starts a program that cannot outlive this one, even if a test crashes. Its output goes to `output`, or nowhere.
static pid_t spawn(const char *const *arguments, int output) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(output >= 0 ? output : nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    execvp(arguments[0], (char *const *)arguments);
    _exit(127);
}

static bool succeeds(const char *const *arguments) {
    int status = 0;
    waitpid(spawn(arguments, -1), &status, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 127)
        fail_msg("cannot run %s: this test needs pulseaudio and pulseaudio-utils", arguments[0]);
    return status == 0;
}

static void end(pid_t *child) {
    if (*child > 0) {
        kill(*child, SIGKILL);
        waitpid(*child, NULL, 0);
    }
    *child = 0;
}

static void stop_recording(void) {
    end(&recorder);
    if (recording >= 0)
        close(recording);
    recording = -1;
}

void sound_server_prepare(void) {
    assert_non_null(mkdtemp(folder));
    const char *const folders[] = {"HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "PULSE_RUNTIME_PATH",
                                   "PULSE_STATE_PATH"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        setenv(folders[i], folder, 1);
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "unix:%s/socket", folder);
    setenv("PULSE_SERVER", text, 1);
    snprintf(text, sizeof text, "unix:path=%s/no-bus", folder);
    setenv("DBUS_SESSION_BUS_ADDRESS", text, 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", text, 1);
    setenv("SDL_AUDIODRIVER", "pulseaudio", 1);
    unsetenv("PULSE_SINK");
    unsetenv("DISPLAY");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void sound_server_clean_up(void) {
    sound_server_stop();
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static const char *describe_sink(const char *format, uint32_t rate, uint32_t channel_count) {
    static char settings[TEXT_SIZE / 2];
    sink_rate = rate;
    sink_channel_count = channel_count;
    // Without rewinds the sink mixes 50 ms at a time instead of 2 s, and never changes what it has played.
    snprintf(settings, sizeof settings, "sink_name=card norewinds=1 format=%s rate=%u channels=%u", format, rate,
             channel_count);
    return settings;
}

void sound_server_start(const char *format, uint32_t rate, uint32_t channel_count) {
    assert_true(succeeds((const char *[]){"pulseaudio", "--version", NULL}));
    char sink[TEXT_SIZE], protocol[TEXT_SIZE];
    snprintf(sink, sizeof sink, "--load=module-null-sink %s", describe_sink(format, rate, channel_count));
    snprintf(protocol, sizeof protocol, "--load=module-native-protocol-unix auth-anonymous=1 socket=%s/socket", folder);
    server = spawn((const char *[]){"pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
                                    "--disable-shm", "--realtime=no", "--high-priority=no", sink, protocol, NULL},
                   -1);
    EVENTUALLY(succeeds((const char *[]){"pactl", "info", NULL}));
}

void sound_server_stop(void) {
    stop_recording();
    end(&server);
}

void sound_server_set_frozen(bool frozen) {
    assert_true(server > 0);
    kill(server, frozen ? SIGSTOP : SIGCONT);
}

void sound_server_plug(const char *format, uint32_t rate, uint32_t channel_count) {
    const char *settings = describe_sink(format, rate, channel_count);
    assert_true(succeeds((const char *[]){"pactl", "load-module", "module-null-sink", settings, NULL}));
}

void sound_server_unplug(void) {
    stop_recording();
    assert_true(succeeds((const char *[]){"pactl", "unload-module", "module-null-sink", NULL}));
}

void sound_server_record(void) {
    char rate[TEXT_SIZE], channels[TEXT_SIZE];
    snprintf(rate, sizeof rate, "--rate=%u", sink_rate);
    snprintf(channels, sizeof channels, "--channels=%u", sink_channel_count);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    recorder = spawn((const char *[]){"parec", "--device=card.monitor", "--format=float32le", "--latency-msec=20", rate,
                                      channels, NULL},
                     ends[1]);
    close(ends[1]);
    recording = ends[0];
    float first[8];
    sound_server_read(first, 1);
}

void sound_server_read(float *samples, size_t frame_count) {
    size_t size = frame_count * sink_channel_count * sizeof *samples;
    for (size_t done = 0; done < size;) {
        assert_int_equal(poll(&(struct pollfd){.fd = recording, .events = POLLIN}, 1, 20000), 1);
        ssize_t got = read(recording, (char *)samples + done, size - done);
        assert_true(got > 0);
        done += (size_t)got;
    }
}
