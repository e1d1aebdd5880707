// earshot render: its files, and what it leaves when it cannot finish.
#define _XOPEN_SOURCE 700
#include "../../cli/audio_writer.h"
#include "base/units.h"
#include "cli/shell.h"
#include "support/eventually.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define RENDER(...) EARSHOT("render", "scene.yaml", "-o", __VA_ARGS__)

static void write_scene(const char *text) {
    assert_int_equal(open_scene(text, NULL), EAR_OK);
}

static double channel_db(recording heard, int channel) {
    double energy = 0;
    for (long i = 0; i < heard.frame_count; i++)
        energy += pow(heard.samples[i * heard.channel_count + channel], 2);
    return 10 * log10(energy / (double)heard.frame_count + 1e-20);
}

TEST(file_has_the_scenes_length_and_no_latency_at_any_rate_and_block) {
    write_scene("duration: 0.5\nsteps: [{at: 0.25, post: tick}]");
    static const char *const settings[][2] = {{"48000", "1"}, {"48000", "9999"}, {"8000", "256"}, {"192000", "77"}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        assert_int_equal(RENDER("out.wav", "--rate", settings[i][0], "--block", settings[i][1]), 0);
        recording heard = read_audio("out.wav");
        assert_int_equal(heard.format, SF_FORMAT_WAV | SF_FORMAT_FLOAT);
        assert_int_equal(heard.sample_rate, strtol(settings[i][0], NULL, 10));
        assert_int_equal(heard.frame_count, heard.sample_rate / 2);
        long loudest = 0;
        for (long frame = 0; frame < heard.frame_count; frame++)
            loudest = heard.samples[2 * frame] > heard.samples[2 * loudest] ? frame : loudest;
        assert_int_equal(loudest, heard.sample_rate / 4);
    }
}

TEST(scene_gives_the_rate_and_channels_unless_the_command_does) {
    write_scene("duration: 0\nrate: 22050\nchannels: 1");
    assert_int_equal(RENDER("out.wav"), 0);
    recording heard = read_audio("out.wav");
    assert_true(heard.sample_rate == 22050 && heard.channel_count == 1 && heard.frame_count == 0);
    assert_int_equal(RENDER("out.wav", "--channels", "8"), 0);
    assert_int_equal(read_audio("out.wav").channel_count, 8);
}

TEST(flac_and_ogg_hold_the_same_mix_on_the_same_speakers) {
    write_scene("duration: 0.5\nsteps: [{post: siren, position: [0, 0, 2]}]");
    assert_int_equal(RENDER("out.wav", "--channels", "6") | RENDER("out.FLAC", "--channels", "6") |
                         RENDER("out.ogg", "--channels", "6"),
                     0);
    recording exact = read_audio("out.wav"), flac = read_audio("out.FLAC");
    assert_int_equal(flac.frame_count, RATE / 2);
    for (long i = 0; i < 6 * flac.frame_count; i++)
        assert_near(flac.samples[i], exact.samples[i], 0x1p-22);
    assert_near(channel_db(flac, 2), -23.01, 0.1);
    // Vorbis has the centre second.
    recording ogg = read_audio("out.ogg");
    assert_int_equal(ogg.frame_count, RATE / 2);
    assert_near(channel_db(ogg, 1), -23.01, 0.3);
    assert_below(channel_db(ogg, 2), -60);
}

TEST(wav_past_4_gb_is_rf64) {
    output_file output;
    audio_writer file;
    assert_true(ear_output_open(&output, "large.wav", NULL));
    assert_true(audio_writer_open(&file, &output, audio_format_of("large.wav"), RATE, 2, UINT64_C(1) << 29));
    assert_true(audio_writer_write(&file, (float[]){0.5f, 0.25f}, 1) && audio_writer_finish(&file));
    audio_writer_close(&file);
    assert_true(ear_output_commit(&output));
    recording heard = read_audio("large.wav");
    assert_int_equal(heard.format, SF_FORMAT_RF64 | SF_FORMAT_FLOAT);
    assert_near(heard.samples[1], 0.25, 0);
}

TEST(closing_line_has_duration_peak_loudness_and_most_voices) {
    write_scene("duration: 2\nsteps: [{post: tone}, {at: 1, post: tick, volume_db: -90, every: 0, count: 2}]");
    assert_int_equal(RENDER("out.wav"), 0);
    assert_string_equal(read_text("stdout", NULL),
                        "out.wav: 2.00 s, peak -23.0 dBFS, loudness -23.0 LUFS, most voices 3 (1 real)\n");
    assert_string_equal(said, "");
}

TEST(pipe_gets_the_same_bytes_and_stays_a_pipe) {
    write_scene("duration: 0.3\nsteps: [{post: bark, every: 0.1, count: 3}]");
    assert_int_equal(RENDER("out.wav"), 0);
    size_t size = 0;
    const char *bytes = read_text("out.wav", &size);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    pid_t child = start_command(WORDS("render", "scene.yaml", "-o", "pipe"), -1, -1);
    FILE *pipe = fopen("pipe", "rb");
    for (size_t i = 0; i < size; i++)
        assert_int_equal(fgetc(pipe), (unsigned char)bytes[i]);
    assert_int_equal(fgetc(pipe), EOF);
    fclose(pipe);
    assert_int_equal(finish_command(child), 0);
    struct stat status;
    assert_true(stat("pipe", &status) == 0 && S_ISFIFO(status.st_mode));

    assert_int_equal(RENDER("-"), 0);
    assert_contains(said, "most voices");
    assert_int_equal(stat("stdout", &status), 0);
    assert_int_equal(status.st_size, size);
}

static void assert_old_file_is_all_there_is(const char *path) {
    assert_string_equal(read_text(path, NULL), "old");
    assert_int_equal(count_files(".*.tmp") + count_files("*.jsonl") + count_files("*.svg"), 0);
}

TEST(full_disk_says_so_and_leaves_the_old_file) {
    write_scene("duration: 3\nsteps: [{post: bark, every: 0.1, count: 30}]");
    static const char *const paths[] = {"full.wav", "full.flac", "full.ogg"};
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        write_text(paths[i], "old");
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){6000, before.rlim_max});
        pid_t child = start_command(WORDS("render", "scene.yaml", "-o", paths[i], "--plot", "full.svg"), -1, -1);
        setrlimit(RLIMIT_FSIZE, &before);
        assert_int_equal(finish_command(child), 1);
        assert_contains(said, paths[i]);
        assert_contains(said, "error: cannot write it: File too large");
        assert_old_file_is_all_there_is(paths[i]);
    }
    assert_int_equal(RENDER("full.wav", "--trace", "/dev/full"), 1);
    assert_contains(said, "No space left");
    assert_old_file_is_all_there_is("full.wav");
}

/// Gives the end that a program writes to.
static int open_terminal(int *screen) {
    *screen = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(*screen >= 0 && grantpt(*screen) == 0 && unlockpt(*screen) == 0);
    return open(ptsname(*screen), O_WRONLY | O_NOCTTY);
}

TEST(long_render_shows_progress_on_a_terminal_and_ctrl_c_leaves_the_old_file) {
    write_scene("duration: 1000000\nsteps: [{post: tick}]");
    write_text("long.flac", "old");
    int terminal, errors = open_terminal(&terminal);
    pid_t child = start_command(WORDS("render", "scene.yaml", "-o", "long.flac", "--trace", "long.jsonl"), -1, errors);
    close(errors);
    char shown[256] = {0};
    assert_true(read(terminal, shown, sizeof shown - 1) > 0);
    kill(child, SIGINT);
    assert_int_equal(finish_command(child), 128 + SIGINT);
    close(terminal);
    assert_contains(shown, "Rendering [-");
    assert_old_file_is_all_there_is("long.flac");
}

TEST(bad_scene_writes_nothing_and_inputs_are_never_replaced) {
    open_scene("duration: 1\nsteps: [{post: tock}]", NULL);
    assert_int_equal(RENDER("bad.wav"), 1);
    assert_contains(said, "scene.yaml:3:16: error:");
    assert_int_equal(count_files("bad.wav"), 0);

    write_scene("duration: 0.1");
    assert_int_equal(RENDER("300.wav") & RENDER("bad.wav", "--trace", "scene.yaml") &
                         RENDER("bad.wav", "--plot", "earshot.yaml"),
                     1);
    assert_contains(said, "not replaced");
    assert_int_equal(read_audio("300.wav").frame_count, RATE / 2);
    assert_int_equal(open_scene_file("scene.yaml", NULL), EAR_OK);
    assert_int_equal(count_files("bad.wav"), 0);
}

TEST(trace_says_why_posts_were_refused_and_voices_virtual) {
    write_scene(
        "duration: 0.5\nemitters: {car: {position: [0, 0, 500]}}\n"
        "steps: [{post: once, every: 0.1, count: 2}, {at: 0.25, post: engine, from: car, values: {rpm: 2000}}]");
    assert_int_equal(RENDER("out.wav", "--trace", "trace.txt"), 0);
    const char *text = read_text("trace.txt", NULL);
    assert_contains(text, "{\"time\": 0.1, \"frame\": 4800, \"kind\": \"refused\", \"sound\": 2, \"event\": \"once\", "
                          "\"reason\": \"cooldown\"}\n");
    assert_contains(text, "\"sound\": 3, \"event\": \"engine\", \"emitter\": \"car\"");
    assert_contains(text,
                    "\"clip\": \"300.wav\", \"bus\": \"world\", \"status\": \"virtual\", \"reason\": \"too_far\"}");
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        json_t *line = json_loadb(text, (size_t)(end - text), 0, NULL);
        assert_true(json_is_integer(json_object_get(line, "sound")));
        json_decref(line);
    }
}

TEST(plot_shows_buses_and_lives_and_names_stay_text) {
    write_text("odd.yaml", "buses: {'<b>&': {}, unheard: {}}\n"
                           "events: {'<script>': {play: 300.wav, bus: '<b>&', cooldown: 1}}");
    write_text("scene.yaml",
               "project: odd.yaml\nduration: 1\n"
               "steps: [{post: '<script>', every: 0.75, count: 2}, {at: 0.1, pause: all}, {at: 0.2, resume: all}]");
    assert_int_equal(RENDER("out.wav", "--plot", "plot.xml"), 0);
    const char *text = read_text("plot.xml", NULL);
    assert_contains(text, ">&#60;b&#62;&#38;</text>");
    assert_contains(text, ">&#60;script&#62;</text>");
    assert_null(strstr(text, "unheard"));
    assert_contains(text, ">-23.0 dBFS<");
    assert_contains(text, "0.750 to 0.750 s: refused, cooldown");
    // One of each is the legend's.
    assert_int_equal(count_in(text, "class=\"paused\""), 2);
    assert_int_equal(count_in(text, "class=\"virtual\""), 3);
}

TEST(demo_renders_with_no_warning_at_a_sensible_level) {
    assert_int_equal(EARSHOT("render", DEMO_SCENE, "-o", "race.wav", "--rate", "16000"), 0);
    assert_string_equal(said, "");
    const char *loudness = strstr(read_text("stdout", NULL), "loudness ");
    assert_non_null(loudness);
    assert_between(strtod(loudness + strlen("loudness "), NULL), -22, -14);
}

TEST(included_and_reloaded_files_are_never_replaced) {
    write_text("whole.yaml", "include: part.yaml");
    write_text("part.yaml", "events: {e: }");
    write_text("next.yaml", "events: {e: {play: 500.wav}}");
    write_text("scene.yaml", "project: whole.yaml\nduration: 0.1\nsteps: [{reload: next.yaml}]");
    assert_int_equal(
        RENDER("kept.wav", "--trace", "part.yaml") & RENDER("kept.wav", "--plot", "next.yaml") & RENDER("500.wav"), 1);
    assert_contains(said, "not replaced");
    assert_string_equal(read_text("part.yaml", NULL), "events: {e: }");
    assert_int_equal(RENDER("kept.wav"), 0);
}

TEST(pipe_that_closes_leaves_no_unfinished_file) {
    write_scene("duration: 0.1");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    signal(SIGPIPE, SIG_DFL);
    pid_t child = start_command(WORDS("render", "scene.yaml", "-o", "-", "--trace", "cut.jsonl"), ends[1], -1);
    close(ends[1]);
    assert_int_equal(finish_command(child), 128 + SIGPIPE);
    assert_int_equal(count_files(".*.tmp") + count_files("cut.jsonl"), 0);
}

TEST(audio_is_not_poured_into_a_terminal) {
    write_scene("duration: 0");
    int terminal, output = open_terminal(&terminal);
    assert_int_equal(finish_command(start_command(WORDS("render", "scene.yaml", "-o", "-"), output, -1)), 2);
    assert_contains(said, "standard output is a terminal");
    close(output);
    close(terminal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_has_the_scenes_length_and_no_latency_at_any_rate_and_block),
        cmocka_unit_test(scene_gives_the_rate_and_channels_unless_the_command_does),
        cmocka_unit_test(flac_and_ogg_hold_the_same_mix_on_the_same_speakers),
        cmocka_unit_test(wav_past_4_gb_is_rf64),
        cmocka_unit_test(closing_line_has_duration_peak_loudness_and_most_voices),
        cmocka_unit_test(pipe_gets_the_same_bytes_and_stays_a_pipe),
        cmocka_unit_test(full_disk_says_so_and_leaves_the_old_file),
        cmocka_unit_test(long_render_shows_progress_on_a_terminal_and_ctrl_c_leaves_the_old_file),
        cmocka_unit_test(bad_scene_writes_nothing_and_inputs_are_never_replaced),
        cmocka_unit_test(trace_says_why_posts_were_refused_and_voices_virtual),
        cmocka_unit_test(plot_shows_buses_and_lives_and_names_stay_text),
        cmocka_unit_test(demo_renders_with_no_warning_at_a_sensible_level),
        cmocka_unit_test(included_and_reloaded_files_are_never_replaced),
        cmocka_unit_test(pipe_that_closes_leaves_no_unfinished_file),
        cmocka_unit_test(audio_is_not_poured_into_a_terminal),
    };
    return RUN_IN_STUDIO(tests);
}
