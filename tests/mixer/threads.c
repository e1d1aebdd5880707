// The hand-over, with the mixer on a thread of its own. ThreadSanitizer does much of the checking.
#include "base/thread.h"
#include "mixer/game.h"

typedef struct audio_thread {
    thread thread;
    mixer *mixer;
    atomic_bool quit;
    float peak;
} audio_thread;

static void keep_mixing(void *argument) {
    audio_thread *self = argument;
    for (uint32_t call = 0; !atomic_load(&self->quit); call++) {
        float frames[2 * 300];
        uint32_t count = 1 + call * 7 % 300;
        ear_mixer_mix(self->mixer, frames, count);
        for (uint32_t sample = 0; sample < 2 * count; sample++)
            self->peak = fabsf(frames[sample]) <= self->peak ? self->peak : fabsf(frames[sample]);
    }
}

static void start_audio(audio_thread *self, mixer *played) {
    *self = (audio_thread){.mixer = played};
    assert_true(ear_thread_start(&self->thread, keep_mixing, self));
}

static void stop_audio(audio_thread *self) {
    atomic_store(&self->quit, true);
    ear_thread_join(&self->thread);
}

/// Most commits race the mixer. Waiting for some makes sure that it runs at all, even on one core.
static void commit(mixer *played, bool wait) {
    uint64_t number = ear_mixer_commit(played, 0.005f);
    while (wait && ear_mixer_status(played).adopted_commit < number)
        ear_sleep(0);
}

TEST(every_voice_of_a_random_game_ends_exactly_once) {
    stand *it = stand_open(0.1);
    game session;
    game_start(&session, it->mixer, 5);
    audio_thread audio;
    start_audio(&audio, it->mixer);
    for (uint32_t turn = 0; turn < 20000; turn++) {
        game_turn(&session);
        assert_between(ear_mixer_meter(it->mixer, turn % 4).peak, 0, 100);
        const part *one = &session.parts[turn % GAME_PARTS];
        if (one->voice)
            assert_between(ear_fader_position(it->mixer, one->fader) + ear_gate_seconds_left(it->mixer, one->holds), 0,
                           2);
        commit(it->mixer, turn % 100 == 0);
    }
    game_stop_all(&session);
    for (uint32_t turn = 0; session.playing && turn < 1000; turn++) {
        commit(it->mixer, true);
        game_take_news(&session);
    }
    stop_audio(&audio);
    assert_int_equal(session.playing, 0);
    assert_above(session.ended, 500);
    assert_between(audio.peak, 0.05, 1);
}

TEST(a_commit_is_adopted_whole_so_opposite_twins_always_cancel) {
    stand *it = stand_open(0.1);
    const clip *noise = stand_clip(take_noise(RATE, 1, 0.1, 0.5f), SAMPLES_INT16);
    voice_id voices[32];
    audio_thread audio;
    start_audio(&audio, it->mixer);
    for (uint32_t turn = 0; turn < 10000; turn++) {
        for (uint32_t index = 0; index < COUNT_OF(voices); index++) {
            if (turn == 0)
                voices[index] = stand_loop(it, noise, 1);
            voice_target *target = ear_voice_edit(it->mixer, voices[index]);
            target->step = step_of(0.5 + turn % 13 / 13.0);
            target->gains[0][0] = (float)(turn % 7) / (index < COUNT_OF(voices) / 2 ? 100.0f : -100.0f);
        }
        commit(it->mixer, turn % 100 == 0);
    }
    stop_audio(&audio);
    assert_int_equal(ear_mixer_status(it->mixer).mixed_voices, COUNT_OF(voices));
    assert_below(audio.peak, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAND_TEST(every_voice_of_a_random_game_ends_exactly_once),
        STAND_TEST(a_commit_is_adopted_whole_so_opposite_twins_always_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
