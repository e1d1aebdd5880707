// What an open live page costs the game's thread and the mixer's, which run in real time. The page comes and goes in
// turns, asking over HTTP for what the real one asks for, and as often.
#include "voices.h"

#include "base/thread.h"

#include <earshot/live.h>

#include <civetweb.h>
#include <stdlib.h>
#include <string.h>

enum { PAIRS = 21, TURNS = 2 * PAIRS };

#define TURN_SECONDS 0.4

typedef struct show {
    performer *performer;
    atomic_uint turn; ///< The page is open in the odd ones.
    int port;
    const char *path;
} show;

/// A thread that does one thing at a steady pace.
typedef struct worker {
    show *show;
    void (*work)(struct worker *self, uint32_t turn);
    double period;
    const char *message; ///< For the page's threads.
    struct mg_connection *connection;
    thread thread;
    double seconds[TURNS];
    uint32_t calls[TURNS];
} worker;

static void update(worker *self, uint32_t turn) {
    (void)turn;
    performer *game = self->show->performer;
    game->update(game, game->plans + game->updates++ % PLAN_UPDATES * game->load->voice_count);
}

static void mix(worker *self, uint32_t turn) {
    (void)turn;
    self->show->performer->mix(self->show->performer, self->show->performer->frames);
}

static void hang_up(worker *self) {
    if (self->connection)
        mg_close_connection(self->connection);
    self->connection = NULL;
}

static void ask(worker *self, uint32_t turn) {
    if (turn % 2 == 0) {
        hang_up(self);
        return;
    }
    char text[16384];
    if (!self->connection &&
        !(self->connection = mg_connect_client("127.0.0.1", self->show->port, 0, text, sizeof text)))
        bench_fail("cannot reach the live server: %s", text);
    mg_printf(self->connection, "POST %smessage HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n%s",
              self->show->path, strlen(self->message), self->message);
    if (mg_get_response(self->connection, text, sizeof text, 5000) < 0 ||
        mg_read(self->connection, text, sizeof text) <= 0 || strncmp(text, "{\"error", 7) == 0 || text[0] != '{')
        bench_fail("the live server gave no report for %s", self->message);
    while (mg_read(self->connection, text, sizeof text) > 0)
        continue;
}

static void keep_working(void *argument) {
    worker *self = argument;
    double due = ear_seconds_now();
    for (uint32_t turn; (turn = atomic_load(&self->show->turn)) < TURNS;) {
        double before = bench_seconds();
        self->work(self, turn);
        self->seconds[turn] += bench_seconds() - before;
        self->calls[turn]++;
        double wait = (due += self->period) - ear_seconds_now();
        ear_sleep(wait > 0 ? wait : 0);
    }
    hang_up(self);
}

static void report(const char *name, const char *thread_name, const worker *one) {
    double added[PAIRS];
    for (size_t shut = 0; shut < TURNS; shut += 2) {
        double without = one->seconds[shut] / one->calls[shut], with = one->seconds[shut + 1] / one->calls[shut + 1];
        added[shut / 2] = 100 * (with / without - 1);
    }
    char title[80];
    snprintf(title, sizeof title, "%s (%s)", name, thread_name);
    bench_report(title, bench_median(added, PAIRS), "% more CPU time than with none", 10);
}

static void fail_on_error(void *user, ear_log_level level, const char *message) {
    (void)user;
    if (level == EAR_LOG_ERROR)
        bench_fail("%s", message);
}

void voices_measure_live_page(const workload *load, const voice_plan *plans) {
    voices_write_project(load, plans);
    show race = {.performer = voices_start_earshot(load, plans, EAR_SIMD_BEST)};
    ear_live *live;
    if (ear_live_start(voices_engine(race.performer), &(ear_live_options){.logger.write = fail_on_error}, &live) !=
        EAR_OK)
        bench_fail("the live server did not start");
    char *path;
    race.port = (int)strtol(strrchr(ear_live_url(live), ':') + 1, &path, 10);
    race.path = path;

    worker workers[] = {
        {&race, update, .period = (double)UPDATE_FRAMES / RATE},
        {&race, mix, .period = (double)load->block_frames / RATE},
        {&race, ask, 0.033, .message = "{\"do\": \"mix\"}"},
        {&race, ask, 0.08, .message = "{\"do\": \"values\", \"name\": \"master\"}"},
        {&race, ask, 0.1, .message = "{\"do\": \"world\"}"},
    };
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        if (!ear_thread_start(&workers[i].thread, keep_working, &workers[i]))
            bench_fail("cannot start a thread");
    do
        ear_sleep(TURN_SECONDS);
    while (atomic_fetch_add(&race.turn, 1) + 1 < TURNS);
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        ear_thread_join(&workers[i].thread);

    if (race.performer->count_voices(race.performer) != load->voice_count)
        bench_fail("%s: not every voice plays", load->name);
    report(load->name, "game thread", &workers[0]);
    report(load->name, "mixer thread", &workers[1]);
    ear_live_stop(live);
    race.performer->destroy(race.performer);
}
