// The sound of real voices. A player reads a clip, filters it, fades it and adds it to buses. It exists only while its
// voice is heard or waits to be, and stays on alone while its filters ring out.
#pragma once

#include "mixer/edits.h"
#include "mixer/stream.h"

enum {
    BLOCK_FRAMES = RESAMPLE_MOST_FRAMES,
    ROW_FRAMES = BLOCK_FRAMES + 2 * ROW_GRAIN, ///< With room for kernels to run over.
    STAGE_FRAMES = 8192,
};

typedef struct block {
    uint64_t start;
    uint32_t frame_count;
} block;

enum { LOW_PASS, HIGH_PASS, FILTER_KINDS };

typedef struct voice_filter {
    ramp cutoff, wet; ///< As in filter_bank.
    float hz;
    bool fresh; ///< It has just come in under a sounding voice.
    float states[MAX_CHANNELS][2];
} voice_filter;

typedef struct gain_ramp {
    float target, slope;
} gain_ramp;

/// The fields that every block needs come first.
typedef struct player {
    alignas(CACHE_LINE) track head; ///< It counts loops from its start or its last seek, and never halts.
    const clip *clip;
    uint64_t calm; ///< From this frame on, no fade of its own is under way and its end is not known.
    uint64_t gains_end;
    uint32_t bus;
    fader_id fader;
    uint8_t row_count; ///< Its channels, after any mixing down.
    uint8_t send_count;
    uint8_t filters_on; ///< A bit for each kind.
    uint8_t routes[2];  ///< For each row, a bit for each output that it may reach.
    bool keeps_channels;
    bool needs_rows; ///< It streams or is mixed down, so it cannot be added straight from its clip.
    gain_ramp gains[MAX_CHANNELS][2];

    voice_id voice; ///< Or 0 once that has ended.
    uint32_t place; ///< In the list of those sounding, from 1, or 0 before it begins.
    ramp presence;  ///< Falls when the voice goes virtual or pauses.
    ramp stop;
    ramp entry;                   ///< Covers a start away from the first frame, and both sides of a seek.
    uint64_t source_end, seek_at; ///< Or NEVER.
    track after_seek;
    ramp sends[MAX_VOICE_SENDS];
    uint32_t send_buses[MAX_VOICE_SENDS];
    voice_filter filters[FILTER_KINDS];

    stream_cursor cursor;
    ramp flow; ///< Falls while the stream's frames are not ready.
    uint32_t stream_place;
    bool stream_heard; ///< Its first block is past.
} player;

typedef struct player_list {
    player **items; ///< From index 1.
    uint32_t count;
} player_list;

typedef struct player_pool {
    player *players;
    id_pool ids;
    player_list sounding, streaming;
    player **finished;
    uint32_t orphan_count, mixed_count;

    /// Players that wait for their rows to be filtered together.
    player *queue[FILTER_ROWS];
    uint32_t queue_count, queued_rows, finished_count;
    filter_bank bank;
    alignas(CACHE_LINE) float rows[FILTER_ROWS][ROW_FRAMES];
    float own_rows[MAX_CHANNELS][ROW_FRAMES], spare_row[ROW_FRAMES], idle_row[ROW_FRAMES];
    union {
        float floats[STAGE_FRAMES + RESAMPLE_OVERREAD];
        int16_t words[STAGE_FRAMES + RESAMPLE_OVERREAD];
    } stage;
} player_pool;

/// It has no presence yet.
player *ear_player_create(mixer *self, voice_id id, const voice_start *start);
void ear_player_destroy(mixer *self, player *one);

/// Glides to the target's gains, cutoffs and sends, or takes them at once if `glide_frames` is 0.
void ear_player_aim(mixer *self, player *one, const voice_target *target, uint64_t now, uint32_t glide_frames);

/// Ends every glide at its target.
void ear_player_settle(player *one);

/// Starts to sound, from the track's frame.
void ear_player_start(mixer *self, player *one, const track *from);

/// Its voice ends on `frame`, in the coming block.
void ear_player_end(mixer *self, player *one, uint64_t frame);

/// From here on only its filters sound.
void ear_player_let_clip_go(mixer *self, player *one);

/// Players whose voices have ended stop following faders, whose indexes may be given out again.
void ear_players_drop_faders(mixer *self, uint64_t now);

/// Tells its stream where it is, and returns whether the frames ahead are ready.
bool ear_player_follow_stream(mixer *self, player *one);

/// Tells the streams where their voices are.
void ear_players_follow_streams(mixer *self, block span);

void ear_players_render(mixer *self, block span);

/// Writes the block of the clip to the player's rows, and moves its head on.
void ear_player_read(mixer *self, player *one, float (*rows)[ROW_FRAMES], block span);

/// Whether the clip's frames from `first` up to `end` lie in memory just as the player meets them.
static inline bool player_reads_in_place(const player *one, int64_t first, int64_t end) {
    const track *head = &one->head;
    return first >= (head->loop_count ? (int64_t)head->loop_start : -CLIP_GUARD_FRAMES) &&
           end <= (head->loop_end ? head->loop_end : one->clip->frame_count + CLIP_GUARD_FRAMES - RESAMPLE_OVERREAD);
}

/// Switches off a filter that has faded out, and returns whether it is still on.
static inline bool player_keeps_filter(player *one, int kind, uint64_t now) {
    const ramp *wet = &one->filters[kind].wet;
    if (one->filters_on & 1 << kind && wet->target == 0 && wet->end <= now)
        one->filters_on &= ~(1 << kind);
    return one->filters_on & 1 << kind;
}

static inline void player_move_head(player *one, const track *to) {
    one->head = *to;
    one->head.halt = NEVER;
    one->head.loop_count = 0;
}

static inline size_t sample_size(sample_format format) {
    return format == SAMPLES_FLOAT ? sizeof(float) : sizeof(int16_t);
}

static inline const char *clip_samples(const clip *source, uint32_t channel, int64_t frame) {
    int64_t index = (int64_t)channel * source->channel_stride + frame;
    return (const char *)source->samples + index * (int64_t)sample_size(source->format);
}
