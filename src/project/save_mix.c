// "Save mix": finds the file that defines each value, edits them all in memory, and only then replaces any.
#include "base/units.h"
#include "project/watch.h"
#include "yaml/edit.h"
#include "yaml/output.h"

#include <earshot/definitions.h>

#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct document {
    const watched_file *source;
    const yaml_node *root;
    yaml_text text; ///< Has bytes once the file is to change.
    output_file output;
} document;

typedef struct saving {
    reader reader;
    ear_watch *watch;
    const ear_mix_value *values;
    uint32_t value_count;
    document *documents; ///< The project's own file first.
    uint32_t document_count;
} saving;

static bool refuse(saving *self, const char *path, const char *why) {
    return ear_reader_error(&self->reader, &(yaml_node){.file = &(yaml_file){.path = path}}, "the mix is not saved: %s",
                            why);
}

static bool check_unchanged(saving *self) {
    for (const watched_file *file = self->watch->files; file < self->watch->files + self->watch->file_count; file++)
        if (file->is_yaml && ear_watched_file_changed(file))
            return refuse(self, file->path, "the file has changed since it was loaded; save again once it reloads");
    return true;
}

static bool read_documents(saving *self) {
    for (const watched_file *file = self->watch->files; file < self->watch->files + self->watch->file_count; file++) {
        if (!file->is_yaml)
            continue;
        const yaml_node *root = ear_yaml_read(&self->reader, file->path, NULL);
        if (!root)
            return false;
        *(document *)READER_APPEND(&self->reader, self->documents, self->document_count) =
            (document){.source = file, .root = root};
    }
    return self->document_count > 0 ||
           refuse(self, self->watch->path, "this is a bank, and only a project can be edited");
}

/// The byte-order mark is carried over as any other character is.
static const char *encoding_of(const yaml_file *file) {
    return !file->utf16 ? "UTF-8" : file->bytes[0] == '\xff' ? "UTF-16LE" : "UTF-16BE";
}

static yaml_text convert(saving *self, const char *bytes, size_t size, const char *from, const char *to) {
    size_t capacity = 2 * size + 1, room = capacity;
    char *result = malloc(capacity), *in = (char *)bytes, *out = result;
    iconv_t converter = iconv_open(to, from);
    bool opened = (intptr_t)converter != -1;
    bool converted = result && opened && iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    if (opened)
        iconv_close(converter);
    if (converted)
        return (yaml_text){result, capacity - room};
    free(result);
    // The text has been parsed, so it is valid.
    ear_reader_out_of_memory(&self->reader);
}

/// Gives false if the engine has no such thing.
static bool describe_change(ear_engine *engine, const ear_mix_value *value, yaml_change *change) {
    *change = (yaml_change){.steps = {{.key = "buses"}}, .step_count = 3, .number = value->value, .unit = "dB"};
    ear_id bus = value->id;
    if (value->field == EAR_MIX_EFFECT) {
        ear_effect_info effect;
        const char *name = ear_name(engine, EAR_KIND_EFFECT_PROPERTY, value->id);
        if (!name || !strchr(name, '.') || ear_effect_get(engine, value->id, &effect) != EAR_OK)
            return false;
        bus = effect.bus;
        change->number = clamp_float(value->value, effect.min, effect.max);
        change->unit = effect.unit;
        change->steps[2].key = "effects";
        change->steps[3].index = effect.effect_index;
        change->steps[4].key = strrchr(name, '.') + 1;
        change->step_count = 5;
    } else if (value->field == EAR_MIX_MUTE) {
        change->boolean = true;
        change->steps[2].key = "mute";
    } else {
        change->number = clamp_float(value->value, SILENCE_DB, MAX_BUS_DB);
        change->steps[2].key = "volume_db";
    }
    change->steps[1].key = ear_name(engine, EAR_KIND_BUS, bus);
    return change->steps[1].key != NULL;
}

static bool edit(saving *self, const ear_mix_value *value) {
    yaml_change change;
    if (!isfinite(value->value) || !describe_change(self->watch->engine, value, &change))
        return refuse(self, self->watch->path, "a value is not finite, or is for a bus or an effect that is not there");
    // Only the master can be in no file.
    document *home = self->documents;
    for (uint32_t i = self->document_count; i-- > 0;)
        if (ear_yaml_get(ear_yaml_get(self->documents[i].root, "buses"), change.steps[1].key))
            home = &self->documents[i];
    const yaml_file *file = home->root->file;
    if (!home->text.bytes)
        home->text = convert(self, file->bytes, file->size, encoding_of(file), "UTF-8");
    ear_result result = ear_yaml_set(&home->text, &change);
    if (result == EAR_OUT_OF_MEMORY)
        ear_reader_out_of_memory(&self->reader);
    return result == EAR_OK ||
           refuse(self, file->path,
                  ear_reader_format(&self->reader, "%s of bus '%s' cannot be set without changing more; set it by hand",
                                    change.steps[change.step_count - 1].key, change.steps[1].key));
}

static void edit_all(void *user) {
    saving *self = user;
    if (self->watch->info.broken) {
        refuse(self, self->watch->path, "the project has changed and has errors; fix those, then save again");
        return;
    }
    if (!check_unchanged(self) || !read_documents(self))
        return;
    for (uint32_t i = 0; i < self->value_count; i++)
        if (!edit(self, &self->values[i]))
            return;
    for (document *each = self->documents; each < self->documents + self->document_count; each++) {
        if (!each->text.bytes)
            continue;
        yaml_text encoded = convert(self, each->text.bytes, each->text.size, "UTF-8", encoding_of(each->root->file));
        free(each->text.bytes);
        each->text = encoded;
    }
}

static void check_again(void *user) {
    check_unchanged(user);
}

static ear_result write_all(saving *self, const ear_logger *logger) {
    document *end = self->documents + self->document_count;
    for (document *each = self->documents; each < end; each++) {
        if (!each->text.bytes)
            continue;
        if (!ear_output_open(&each->output, each->source->path, logger))
            return EAR_IO_ERROR;
        (void)fwrite(each->text.bytes, 1, each->text.size, each->output.stream);
        if (!ear_output_sync(&each->output))
            return EAR_IO_ERROR;
    }
    // Syncing can take long enough for an editor to save meanwhile.
    ear_result result = ear_reader_run(&self->reader, check_again, self);
    for (document *each = self->documents; result == EAR_OK && each < end; each++)
        if (each->text.bytes && !ear_output_commit(&each->output))
            result = EAR_IO_ERROR;
    return result;
}

ear_result ear_watch_save_mix(ear_watch *watch, const ear_mix_value *values, uint32_t count, const ear_logger *logger) {
    if (!watch || (count && !values))
        return EAR_INVALID;
    if (count == 0)
        return EAR_OK;
    logger = logger ? logger : &watch->logger;
    lock_acquire(&watch->busy);
    if (watch->file_count == 0)
        ear_watch_load(watch);
    saving self = {.watch = watch, .values = values, .value_count = count};
    ear_result result = ear_reader_run(&self.reader, edit_all, &self);
    if (result == EAR_OK)
        result = write_all(&self, logger);
    for (uint32_t i = 0; i < self.document_count; i++) {
        ear_output_discard(&self.documents[i].output);
        free(self.documents[i].text.bytes);
    }
    ear_reader_log(&self.reader, logger);
    ear_reader_clear(&self.reader);
    // Now, and not at a later poll: that reload would undo a fader that was moved in between.
    if (result == EAR_OK)
        ear_watch_load(watch);
    lock_release(&watch->busy);
    return result;
}
