// From a compiled project to a bank.
#include "project/project.h"

#include "bank/format.h"

#include <earshot/project.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct packing {
    project *project;
    bank_tables tables;
    bank_clip *clips;
    pack_audio *audio;
    clip_loan *loans;
    pack_input input;
    bool spooled; ///< Some of the audio is in temporary files.
    double evicted_at;
} packing;

static void report_writing(void *user, double fraction) {
    packing *self = user;
    const project_options *options = &self->project->options;
    if (options->progress)
        options->progress(options->user, "Writing", fraction);
    if (!self->spooled || fraction < self->evicted_at + 1.0 / 512)
        return;
    self->evicted_at = fraction;
    for (uint32_t i = 0; i < self->tables.clips_count; i++)
        ear_audio_file_evict(self->project->clip_files[i].audio);
}

static bool begin_packing(packing *self, project *source, const ear_bank_options *options, bool encode) {
    uint32_t count = source->tables.clips_count;
    *self = (packing){source,
                      source->tables,
                      calloc(count + 1, sizeof(bank_clip)),
                      calloc(count + 1, sizeof(pack_audio)),
                      calloc(count + 1, sizeof(clip_loan)),
                      .spooled = false};
    self->tables.clips = self->clips;
    self->input = (pack_input){&self->tables,   self->audio,    source->path, options->allocator,
                               options->logger, report_writing, self,         self->loans};
    for (uint32_t i = 0; i < count && self->clips && self->audio && self->loans; i++) {
        const clip_file *file = &source->clip_files[i];
        self->clips[i] = source->tables.clips[i];
        if (encode && file->vorbis)
            self->clips[i].encoding = ENCODING_VORBIS;
        self->audio[i] = (pack_audio){file->audio->samples, file->audio->format, source->vorbis_quality};
        if (!encode)
            self->loans[i] = ear_clip_cache_loan(source->options.cache, file->audio, self->clips[i].stream);
        self->spooled |= file->audio->spooled_size > 0 && !self->loans[i].bank;
    }
    return self->clips && self->audio && self->loans;
}

static ear_result end_packing(packing *self, ear_result result) {
    free(self->clips);
    free(self->audio);
    free(self->loans);
    return result;
}

ear_result ear_project_write_bank(project *self, const ear_logger *logger, pack_sink *sink, void *user) {
    packing work;
    bool ready = begin_packing(&work, self, &(ear_bank_options){.logger = *logger}, true);
    return end_packing(&work, ready ? ear_pack_write(&work.input, sink, user) : EAR_OUT_OF_MEMORY);
}

static bool write_spool(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

static bool read_spool(void *file, uint64_t offset, void *buffer, size_t size) {
    return fseeko(file, (off_t)offset, SEEK_SET) == 0 && fread(buffer, 1, size, file) == size;
}

static void close_spool(void *file) {
    (void)fclose(file);
}

/// Long streams stay on disk, in a file that has no name and goes when the bank does.
static ear_result open_spooled(const packing *self, const ear_bank_options *options, ear_bank **bank) {
    FILE *file = tmpfile();
    ear_result result = file ? ear_pack_write(&self->input, write_spool, file) : EAR_IO_ERROR;
    if (result == EAR_OK && fflush(file) == 0)
        return ear_bank_open_borrowing(NULL,
                                       (ear_bank_reader){read_spool, close_spool, file, .size = (uint64_t)ftello(file)},
                                       self->loans, options, bank);
    result = result == EAR_OK ? EAR_IO_ERROR : result;
    if (result == EAR_IO_ERROR)
        ear_log(&options->logger, EAR_LOG_ERROR, self->project->path,
                "cannot write its streams to a temporary file: %s", strerror(errno));
    if (file)
        close_spool(file);
    return result;
}

static const audio_file *audio_of(void *user, uint32_t index) {
    return ((const project *)user)->clip_files[index].audio;
}

ear_result ear_project_make_bank(project *self, const ear_bank_options *options, ear_bank **bank) {
    packing work;
    if (!begin_packing(&work, self, options, false))
        return end_packing(&work, EAR_OUT_OF_MEMORY);
    ear_result result = work.spooled ? open_spooled(&work, options, bank) : ear_pack_open(&work.input, bank);
    if (result == EAR_OK)
        ear_clip_cache_lend(self->options.cache, *bank, audio_of, self);
    return end_packing(&work, result);
}

bool ear_path_is_bank(const char *path) {
    enum { MAGIC_START = 5 }; // What is left of it after line ends are converted.
    const char *extension = strrchr(path, '.');
    if (extension && ear_names_match(extension, ".bank"))
        return true;
    // Looking into a pipe would use up its first bytes.
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char start[MAGIC_START];
    bool is_bank = fread(start, sizeof start, 1, file) == 1 && memcmp(start, BANK_MAGIC, sizeof start) == 0;
    (void)fclose(file);
    return is_bank;
}

ear_result ear_project_load_with(const char *path, const project_options *hooks, const ear_bank_options *options,
                                 ear_bank **bank) {
    static const ear_bank_options defaults;
    if (!path || !bank)
        return EAR_INVALID;
    *bank = NULL;
    options = options ? options : &defaults;
    if (ear_path_is_bank(path)) {
        if (hooks && hooks->touch)
            hooks->touch(hooks->user, path, TOUCHED_CLIP);
        return ear_bank_open(path, options, bank);
    }
    project source;
    ear_result result = ear_project_open(&source, path, hooks);
    ear_project_log(&source, result, hooks && hooks->diagnostics ? hooks->diagnostics : &options->logger);
    if (result == EAR_OK && (result = ear_project_make_bank(&source, options, bank)) == EAR_OUT_OF_MEMORY)
        ear_log(&options->logger, EAR_LOG_ERROR, path, "cannot make its bank: %s", ear_result_text(result));
    ear_project_close(&source);
    return result;
}

ear_result ear_project_load(const char *path, const ear_bank_options *options, ear_bank **bank) {
    return ear_project_load_with(path, NULL, options, bank);
}
