// Advice on clips: loops whose seam clicks, and files that nothing plays.
#include "base/units.h"
#include "project/advice.h"
#include "project/paths.h"
#include "yaml/fields.h"

#include <limits.h>
#include <stdlib.h>

enum { SEAM_WINDOW_FRAMES = 2048 };

#define QUIETEST_CLICK 0.003f ///< About -50 dB.
#define CLICK_RATIO 3.0f      ///< Over the sharpest bend that the sound itself has nearby.

static float sample_at(const audio_file *audio, uint32_t frame, uint32_t channel) {
    size_t index = (size_t)frame * audio->channel_count + channel;
    return audio->format == SAMPLES_INT16 ? (float)((const int16_t *)audio->samples)[index] / 32768
                                          : ((const float *)audio->samples)[index];
}

/// How far the last of three frames is from the line through the other two.
static float bend(const audio_file *audio, uint32_t channel, uint32_t a, uint32_t b, uint32_t c) {
    return fabsf(sample_at(audio, a, channel) - 2 * sample_at(audio, b, channel) + sample_at(audio, c, channel));
}

/// The size of the jump at a loop's seam, or 0 if the sound around it hides that.
static float seam_click(const audio_file *audio, uint32_t start, uint32_t end) {
    float worst = 0;
    for (uint32_t channel = 0; channel < audio->channel_count && end - start > 3; channel++) {
        float own = 0;
        for (uint32_t i = 0; i < SEAM_WINDOW_FRAMES && i + 2 < end - start; i++)
            own = max_float(own, max_float(bend(audio, channel, start + i, start + i + 1, start + i + 2),
                                           bend(audio, channel, end - i - 3, end - i - 2, end - i - 1)));
        float seam =
            max_float(bend(audio, channel, end - 2, end - 1, start), bend(audio, channel, end - 1, start, start + 1));
        if (seam > QUIETEST_CLICK && seam > CLICK_RATIO * own)
            worst = max_float(worst, seam);
    }
    return worst;
}

static void advise_on_seam(project *self, const bank_container *container, const yaml_node *node) {
    float click = seam_click(self->clip_files[container->clip].audio, container->loop_start, container->loop_end);
    if (click > 0)
        ear_reader_warning(&self->reader, node, "loop-clicks",
                           "the loop of '%s' clicks: its seam, from frame %u back to %u, jumps by %d dBFS; move its "
                           "loop points, or crossfade its ends",
                           name_text(self, self->tables.clips[container->clip].name), container->loop_end,
                           container->loop_start, (int)lroundf(20 * log10f(click)));
}

static void advise_on_loops(project *self) {
    const bank_tables *tables = &self->tables;
    // For each container that inherits a loop by some way down, the place where that way names it.
    const yaml_node **looped_at =
        (const yaml_node **)ear_reader_allocate(&self->reader, tables->containers_count, sizeof(yaml_node *));
    for (uint32_t i = tables->containers_count; i-- > 0;) {
        const bank_container *container = &tables->containers[i];
        if (container->sets & SETS_LOOP)
            looped_at[i] = container->loop ? self->container_sources[i].node : NULL;
        // Such a sequence repeats its pass, and its children do not loop.
        if (!looped_at[i] || (container->kind == CONTAINER_SEQUENCE && container->auto_advance))
            continue;
        if (container->kind == CONTAINER_CLIP)
            advise_on_seam(self, container, looped_at[i]);
        for (uint32_t j = container->children.first; j < container->children.first + container->children.count; j++)
            looped_at[tables->children[j].container] = self->child_nodes[j];
    }
}

static ear_id identity_of(const char *path) {
    char real[PATH_MAX];
    return ear_exact_id(realpath(path, real) ? real : path);
}

static void advise_on_unused_files(project *self) {
    id_map named = {0};
    for (uint32_t i = 0; i < self->tables.clips_count; i++) {
        const clip_file *file = &self->clip_files[i];
        *ear_id_map_slot(&self->reader, &named, identity_of(file->path)) = i;
        if (!file->played)
            ear_reader_warning(&self->reader, file->named_at, "unused-clip",
                               "the clip '%s' is unused: no event plays it, yet it goes into the bank",
                               name_text(self, self->tables.clips[i].name));
    }
    size_t folder_length = ear_folder_length(self->path);
    path_list files = {0};
    // A search that is cut short has still found files that are unused.
    ear_match_files(&self->reader, &(folder_cache){0}, ear_reader_copy(&self->reader, self->path, folder_length),
                    "**/*", &files);
    for (uint32_t i = 0; i < files.count; i++)
        if (ear_has_audio_extension(files.paths[i]) &&
            ear_id_map_find(&named, identity_of(files.paths[i])) == ID_MAP_NONE)
            ear_reader_warning(&self->reader, self->roots[0], "unused-clip",
                               "the clip '%s' is unused: it is in the project's folder, and nothing names it",
                               files.paths[i] + folder_length);
}

void ear_advise_on_clips(project *self) {
    advise_on_loops(self);
    advise_on_unused_files(self);
}
