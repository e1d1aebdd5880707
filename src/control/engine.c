// Creating, reloading and destroying an engine.
#include "control/engine.h"

#include <time.h>

enum { MIN_RESERVE = 64, MOST_PREPARED = 16384 };

#define POOLS(X)                \
    X(sounds, sound)            \
    X(plays, play)              \
    X(nodes, node)              \
    X(motions, play_motion)     \
    X(spots, spot)              \
    X(pendings, pending_action) \
    X(emitters, emitter) X(points, named_point) X(values, value) X(memos, memo) X(mix.offsets, state_offset)

static uint64_t fresh_seed(const ear_engine *engine) {
    uint64_t seed = scramble((uint64_t)time(NULL)) ^ scramble((uint64_t)(ear_seconds_now() * 1e9) + (uintptr_t)engine);
    // Within 53 bits, it survives being written down as a number anywhere.
    return seed >> 11 | 1;
}

static void initialise(ear_engine *engine, const ear_engine_config *config) {
    engine->allocator = config->allocator;
    engine->logger = config->logger;
    engine->sample_rate = config->sample_rate;
    engine->channel_count = config->channel_count;
    engine->step_per_hz = FIXED_ONE / config->sample_rate;
    engine->offline = config->offline;
    engine->stamp = 1;
    engine->time_scale = 1;
    engine->ticks_per_second = 60;
    engine->look_ahead_seconds = LOOK_AHEAD_SECONDS;
    engine->glide_seconds = 1.0f / 60;
    engine->seed = config->seed ? config->seed : fresh_seed(engine);
    engine->emitter_seeds.state = scramble(~engine->seed);
    engine->random.state = random_next(&engine->emitter_seeds);
    engine->listener_count = 1;
    ear_listeners_reset(engine, 0);
    ear_catalog_init(engine);
#define X(name, type) engine->name = (pool){.allocator = &engine->allocator, .item_size = sizeof(type)};
    POOLS(X)
#undef X
    budget *plays = &engine->budget;
    list_link *lists[] = {
        &engine->moving_values, &engine->pending_actions,      &engine->untidy, &engine->eventful, &plays->awake,
        &plays->reserve,        &engine->mix.moving_properties};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_init(lists[i]);
    plays->pool.kind = HEAP_POOL;
    plays->real_plays.kind = HEAP_REAL;
    plays->timers.kind = HEAP_TIMERS;
    plays->scratch.kind = HEAP_KIND_COUNT;
}

// Beside the pool, the mixer holds the stolen voices until it has ended them, and those queued for joins.
static uint32_t mixer_capacity(const budget *plays) {
    return 2 * plays->pool_size + plays->reserve_size + 512;
}

// So that a game which keeps within its voices does not allocate as it plays.
static bool prepare_pools(ear_engine *engine, uint32_t notification_count) {
    uint32_t most = min_count(mixer_capacity(&engine->budget), MOST_PREPARED);
    engine->notifications.capacity = notification_count;
    engine->notifications.ring = ear_allocate(&engine->allocator, notification_count, sizeof(ear_notification));
    return engine->notifications.ring && ear_pool_reserve(&engine->sounds, most) &&
           ear_pool_reserve(&engine->plays, most) && ear_pool_reserve(&engine->nodes, 2 * most) &&
           ear_budget_reserve(engine, most) && ear_pool_reserve(&engine->values, 1024) &&
           ear_pool_reserve(&engine->memos, 256) && ear_id_map_reserve(&engine->memo_index, &engine->allocator, 256) &&
           ear_pool_reserve(&engine->motions, 1) && ear_pool_reserve(&engine->pendings, 1);
}

static ear_result load(ear_engine *engine, ear_bank *bank) {
    edition *next = ear_edition_create(engine, bank);
    ear_result result = next ? ear_mix_prepare(engine, next) : EAR_OUT_OF_MEMORY;
    if (result) {
        ear_edition_release(engine, next);
        return result;
    }
    edition *before = ear_edition_adopt(engine, next);
    engine->budget.max_real = min_count(next->tables.settings->max_real_voices, engine->budget.pool_size);
    ear_variables_adopt(engine);
    ear_space_adopt(engine);
    ear_mix_adopt(engine);
    ear_budget_recount(engine);
    engine->all_changed = engine_stamp(engine);
    engine->sweep_all = true;
    ear_edition_release(engine, before);
    return EAR_OK;
}

static ear_result build(ear_engine *engine, const ear_engine_config *config) {
    const bank_settings *settings = ear_bank_tables(config->bank)->settings;
    budget *plays = &engine->budget;
    plays->pool_size = settings->max_real_voices + settings->max_virtual_voices;
    plays->reserve_size = max_count(settings->max_real_voices, MIN_RESERVE);
    TRY(ear_mixer_create(&(mixer_config){.allocator = config->allocator,
                                         .logger = config->logger,
                                         .sample_rate = config->sample_rate,
                                         .channel_count = config->channel_count,
                                         .capacity = mixer_capacity(plays),
                                         .max_streams = config->max_streams
                                                            ? config->max_streams
                                                            : settings->max_real_voices + plays->reserve_size,
                                         .simd = config->simd,
                                         .offline = config->offline},
                         &engine->mixer));
    if (!prepare_pools(engine, config->max_notifications ? config->max_notifications : 4096))
        return EAR_OUT_OF_MEMORY;
    TRY(load(engine, config->bank));
    // A mix of no frames adopts the buses, so the latency is known before the game's first mix.
    ear_mixer_commit(engine->mixer, SHORTEST_FADE_SECONDS);
    ear_mixer_mix(engine->mixer, (float[1]){0}, 0);
    return EAR_OK;
}

static ear_result check(const ear_engine_config *config) {
    uint32_t channels = config->channel_count;
    if (!config->bank)
        ear_log(&config->logger, EAR_LOG_ERROR, NULL, "an engine needs a bank");
    else if (config->sample_rate < 8000 || config->sample_rate > 192000)
        ear_log(&config->logger, EAR_LOG_ERROR, NULL, "sample_rate is %u, and must be 8000 to 192000",
                config->sample_rate);
    else if (channels != 1 && channels != 2 && channels != 6 && channels != 8)
        ear_log(&config->logger, EAR_LOG_ERROR, NULL, "channel_count is %u, and must be 1, 2, 6 or 8", channels);
    else if (config->max_notifications > INT32_MAX)
        ear_log(&config->logger, EAR_LOG_ERROR, NULL, "max_notifications is %u, which is too many",
                config->max_notifications);
    else
        return EAR_OK;
    return EAR_INVALID;
}

ear_result ear_engine_create(const ear_engine_config *given, ear_engine **created) {
    *created = NULL;
    ear_engine_config config = given ? *given : (ear_engine_config){0};
    config.sample_rate = config.sample_rate ? config.sample_rate : 48000;
    config.channel_count = config.channel_count ? config.channel_count : 2;
    TRY(check(&config));
    ear_engine *engine = ear_allocate(&config.allocator, 1, sizeof *engine);
    if (engine)
        initialise(engine, &config);
    ear_result result = engine ? build(engine, &config) : EAR_OUT_OF_MEMORY;
    if (result) {
        ear_log(&config.logger, EAR_LOG_ERROR, NULL, "cannot create an engine: %s", ear_result_text(result));
        ear_engine_destroy(engine);
        return result;
    }
    *created = engine;
    return EAR_OK;
}

void ear_engine_destroy(ear_engine *engine) {
    if (!engine)
        return;
    // The mixer goes first, since its streams may still be reading from the sounds' banks.
    if (engine->mixer)
        ear_mixer_destroy(engine->mixer);
    POOL_EACH (sound, each, &engine->sounds) {
        ear_edition_release(engine, each->edition);
    }
    ear_memos_destroy(engine);
    ear_catalog_destroy(engine);
    ear_budget_destroy(engine);
#define X(name, type) ear_pool_destroy(&engine->name);
    POOLS(X)
#undef X
    void *blocks[] = {engine->notifications.ring, engine->mix.buses, engine->warned.entries, engine};
    ear_allocator allocator = engine->allocator;
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        ear_release(&allocator, blocks[i]);
}

ear_result ear_engine_reload(ear_engine *engine, ear_bank *bank) {
    HOLD_LOCK(engine);
    REQUIRE(bank);
    ear_result result = load(engine, bank);
    if (result) {
        ear_log(&engine->logger, EAR_LOG_ERROR, NULL, "cannot reload: %s; the version before plays on",
                ear_result_text(result));
        return result;
    }
    engine->reloads++;
    return DONE(engine, EAR_CALL_RELOAD);
}

void ear_mix(ear_engine *engine, float *samples, uint32_t frame_count) {
    ear_mixer_mix(engine->mixer, samples, frame_count);
}

void ear_fill_streams(ear_engine *engine) {
    ear_mixer_fill_streams(engine->mixer);
}

double ear_mixer_time(const ear_engine *engine) {
    return (double)ear_mixer_clock(engine->mixer) / engine->sample_rate;
}

void ear_engine_get(ear_engine *engine, ear_engine_info *info) {
    HOLD_LOCK(engine);
    const budget *plays = &engine->budget;
    mixer_status status = ear_mixer_status(engine->mixer);
    *info = (ear_engine_info){.seed = engine->seed,
                              .mixed_frames = ear_mixer_clock(engine->mixer),
                              .dropped_notifications = engine->notifications.dropped,
                              .stream_underruns = status.stream_underruns,
                              .sample_rate = engine->sample_rate,
                              .channel_count = engine->channel_count,
                              .latency_frames = status.latency_frames,
                              .simd = status.simd,
                              .max_real_voices = plays->max_real,
                              .max_virtual_voices = plays->pool_size - plays->max_real,
                              .real_voices = plays->real,
                              .virtual_voices = plays->held - plays->real,
                              .reserve_voices = plays->mixer_voices - plays->held,
                              .mixed_voices = status.mixed_voices,
                              .sounds = engine->sounds.live_count,
                              .emitters = engine->emitter_count,
                              .listeners = engine->listener_count,
                              .streams = status.streams,
                              .reloads = engine->reloads,
                              .time_scale = engine->time_scale,
                              .right_handed = engine->right_handed,
                              .offline = engine->offline};
}
