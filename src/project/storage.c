// Hands `stream` and `encoding` down the containers to their clips. A clip is stored once, so where its uses differ,
// resident wins over streamed and lossless over Vorbis.
#include "project/compiler.h"

/// The ways in which a container is reached.
enum { AS_RESIDENT = 1, AS_STREAM = 2, AS_PCM = 4, AS_VORBIS = 8 };

static uint8_t with_choice(uint8_t ways, storage_choice choice) {
    if (choice.stream)
        ways = (uint8_t)((ways & ~(AS_RESIDENT | AS_STREAM)) | choice.stream * AS_RESIDENT);
    if (choice.vorbis)
        ways = (uint8_t)((ways & ~(AS_PCM | AS_VORBIS)) | choice.vorbis * AS_PCM);
    return ways;
}

/// Parents come after their children, so one pass backward reaches everything. If `root_ways` is not 0, a container
/// that nothing reaches counts as played in those ways.
static uint8_t *ways_of_clips(compiler *self, uint8_t *ways, uint8_t root_ways) {
    uint8_t *clip_ways = ear_reader_allocate(self->reader, self->clips_count, 1);
    for (uint32_t i = self->containers_count; i-- > 0;) {
        const bank_container *container = &self->containers[i];
        if (!ways[i] && !root_ways)
            continue;
        uint8_t own = with_choice(ways[i] ? ways[i] : root_ways, self->project->container_sources[i].storage);
        if (container->kind == CONTAINER_CLIP)
            clip_ways[container->clip] |= own;
        for (uint32_t j = 0; j < container->children.count; j++)
            ways[self->children[container->children.first + j].container] |= own;
    }
    return clip_ways;
}

void ear_choose_storage(compiler *self) {
    uint8_t root_ways = AS_RESIDENT | (self->vorbis ? AS_VORBIS : AS_PCM);
    uint8_t *ways = ear_reader_allocate(self->reader, self->containers_count, 1);
    for (uint32_t i = 0; i < self->actions_count; i++)
        if (action_plays(&self->actions[i]) && self->actions[i].target != BANK_NONE)
            ways[self->actions[i].target] = root_ways;
    // A container that no event plays has no say over a clip that one does.
    const uint8_t *played = ways_of_clips(self, ways, 0), *written = ways_of_clips(self, ways, root_ways);
    for (uint32_t i = 0; i < self->clips_count; i++) {
        uint8_t clip_ways = played[i] ? played[i] : written[i];
        self->clips[i].stream = !(clip_ways & AS_RESIDENT);
        self->project->clip_files[i].vorbis = !(clip_ways & AS_PCM);
        self->project->clip_files[i].played = played[i];
    }
}
