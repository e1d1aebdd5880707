// Messages, the progress bar and Ctrl-C.
#include "base/thread.h"
#include "cli.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };
static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

// Atomic because other threads log, and so wipe the bar.
static atomic_bool bar_drawn;
static atomic_int caught_signal;

void progress_show(const char *label, double fraction) {
    static double next_draw;
    double now = ear_seconds_now();
    if (next_draw == 0)
        next_draw = now + QUIET_SECONDS;
    if (now < next_draw)
        return;
    next_draw = now + REDRAW_SECONDS;
    if (!isatty(STDERR_FILENO))
        return;
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 0.5 < fraction * BAR_WIDTH ? '#' : '-';
    (void)fprintf(stderr, "\r%s [%s] %3.0f%%\033[K", label, bar, 100 * fraction);
    bar_drawn = true;
}

void progress_hook(void *user, const char *label, double fraction) {
    (void)user;
    progress_show(label, fraction);
}

void progress_clear(void) {
    if (atomic_exchange(&bar_drawn, false))
        (void)fputs("\r\033[K", stderr);
}

static void write_message(void *user, ear_log_level level, const char *message) {
    (void)user;
    (void)level;
    progress_clear();
    (void)fprintf(stderr, "%s\n", message);
}

const ear_logger terminal_logger = {.write = write_message};

int failure(const char *format, ...) {
    va_list values;
    va_start(values, format);
    ear_log_list(&terminal_logger, EAR_LOG_ERROR, NULL, format, values);
    va_end(values);
    return EXIT_FAILURE;
}

static void note_signal(int number) {
    caught_signal = number;
}

void catch_interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        // A signal that the caller has set aside, as nohup does, stays so.
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            (void)sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
}

bool interrupted(void) {
    return caught_signal != 0;
}

void pass_on_interrupt(void) {
    if (interrupted()) {
        (void)signal(caught_signal, SIG_DFL);
        (void)raise(caught_signal);
    }
}
