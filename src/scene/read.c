// Reading a scene's file, one part at a time, and its settings.
#include "bank/format.h"
#include "base/memory.h"
#include "scene/reading.h"

#include <earshot/scene.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    READ_BYTES = 64 << 10,
    MAX_MARKER_BYTES = 2 * sizeof SCENE_PART_MARKER, ///< In UTF-16, with the line end before it.
};

typedef struct scene_settings {
    const yaml_node *project, *emitters, *listeners, *steps;
    double duration, update_rate;
    uint64_t seed;
    uint32_t rate, channels;
} scene_settings;

static const char *const channel_counts[] = {"", "1", "2", "", "", "", "6", "", "8", NULL};

static const field first_part_fields[] = {
    {"steps", FIELD_NODE, AT(scene_settings, steps)},
    {"project", FIELD_TEXT, AT(scene_settings, project), .required = true},
    {"duration", FIELD_NUMBER, AT(scene_settings, duration), .allowed = {"s", 0, SCENE_MAX_SECONDS}, .required = true},
    {"seed", FIELD_INTEGER, AT(scene_settings, seed), .fallback = 1},
    {"update_rate", FIELD_NUMBER, AT(scene_settings, update_rate), .allowed = {"Hz", 0, 10000}, .fallback = 60},
    {"rate", FIELD_INTEGER, AT(scene_settings, rate), .allowed = {"Hz", 8000, 192000}},
    {"channels", FIELD_KEYWORD, AT(scene_settings, channels), .keywords = channel_counts},
    {"emitters", FIELD_NODE, AT(scene_settings, emitters)},
    {"listeners", FIELD_NODE, AT(scene_settings, listeners)},
};
static const field_table first_part = FIELD_TABLE(first_part_fields), later_part = {first_part_fields, 1};

/// The file, and the part of it that is in memory.
typedef struct scene_file {
    const char *path;
    ear_allocator allocator;
    FILE *stream;
    char *bytes;
    uint32_t size, capacity;
    uint32_t part_size;
    uint32_t lines_before;
    uint64_t bytes_before;
    reader yaml;
} scene_file;

/// The bytes in a code unit. Every part of a UTF-16 file is given the file's byte-order mark.
static uint32_t unit_size(const scene_file *self) {
    return self->size >= 2 && ear_yaml_is_utf16(self->bytes) ? 2 : 1;
}

/// The code unit at an offset, or 0 past the end.
static unsigned unit_at(const scene_file *self, uint32_t at, uint32_t unit) {
    const unsigned char *bytes = (const unsigned char *)self->bytes;
    if (at + unit > self->size)
        return 0;
    if (unit == 1)
        return bytes[at];
    bool big_endian = bytes[0] == 0xfe;
    return bytes[at + !big_endian] * 256u + bytes[at + big_endian];
}

static bool ends_line(const scene_file *self, uint32_t at, uint32_t unit) {
    unsigned character = unit_at(self, at, unit);
    return character == '\n' || (character == '\r' && unit_at(self, at + unit, unit) != '\n');
}

/// The offset of the first line after `from` that starts a part, or 0.
static uint32_t find_marker(const scene_file *self, uint32_t from) {
    for (uint32_t unit = unit_size(self), at = from - from % unit; at < self->size; at += unit) {
        if (!ends_line(self, at, unit))
            continue;
        const char *wanted = SCENE_PART_MARKER;
        for (uint32_t next = at + unit; *wanted && unit_at(self, next, unit) == (unsigned)*wanted; next += unit)
            wanted++;
        if (!*wanted)
            return at + unit;
    }
    return 0;
}

/// 0 for a pipe, which does not tell.
static off_t size_of(const scene_file *self) {
    struct stat status;
    return self->stream && fstat(fileno(self->stream), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

/// Parsing the steps of a long scene takes many seconds, so the lines that begin one are counted first. Gives the line
/// that passes the limit, or 0. Steps in brackets and repeats are left for the parser to count.
static uint32_t find_excess_step(const scene_file *self) {
    off_t size = size_of(self);
    if (size / (off_t)strlen("- x\n") < SCENE_MAX_STEPS || size > SCENE_MAX_BYTES)
        return 0;
    char text[1024];
    uint32_t line = 0, step_count = 0;
    size_t step_indent = SIZE_MAX;
    bool in_steps = false;
    for (bool whole = true, starts = true; step_count <= SCENE_MAX_STEPS && fgets(text, sizeof text, self->stream);
         starts = whole) {
        whole = strchr(text, '\n') != NULL;
        line += starts;
        size_t indent = strspn(text, " ");
        if (!starts || strchr("#\r\n", text[indent]))
            continue;
        if (text[indent] == '-' && text[indent + 1] == ' ') {
            step_indent = indent < step_indent ? indent : step_indent;
            step_count += in_steps && indent == step_indent;
        } else if (indent == 0) {
            in_steps = strncasecmp(text, "steps:", strlen("steps:")) == 0;
            step_indent = SIZE_MAX;
        } else if (step_indent == SIZE_MAX) {
            in_steps = false;
        }
    }
    return fseeko(self->stream, 0, SEEK_SET) == 0 && step_count <= SCENE_MAX_STEPS ? 0 : line;
}

/// Parses the next part, which is all of most files.
static const yaml_node *parse_part(scene_file *self) {
    if (!self->stream)
        return ear_yaml_read(&self->yaml, self->path, NULL);
    const yaml_node whole = {.file = &(yaml_file){.path = self->path}};
    if (self->bytes_before > SCENE_MAX_BYTES || size_of(self) > SCENE_MAX_BYTES) {
        ear_reader_error(&self->yaml, &whole, "the file passes the limit of %d MB for a scene", SCENE_MAX_BYTES >> 20);
        return NULL;
    }
    uint32_t marker = find_marker(self, 0);
    while (!marker && self->size <= YAML_MAX_BYTES && !feof(self->stream)) {
        if (!ear_reserve(&self->allocator, (void *)&self->bytes, &self->capacity, self->size + READ_BYTES, 1))
            ear_reader_out_of_memory(&self->yaml);
        uint32_t searched = self->size > MAX_MARKER_BYTES ? self->size - MAX_MARKER_BYTES : 0;
        self->size += (uint32_t)fread(self->bytes + self->size, 1, READ_BYTES, self->stream);
        if (ferror(self->stream)) {
            ear_reader_error(&self->yaml, &whole, "cannot read it: %s", strerror(errno));
            return NULL;
        }
        marker = find_marker(self, searched);
    }
    if (self->size >= BANK_MAGIC_SIZE && memcmp(self->bytes, BANK_MAGIC, BANK_MAGIC_SIZE) == 0) {
        ear_reader_error(&self->yaml, &whole, "this is a bank, not a scene; a scene names one as its 'project'");
        return NULL;
    }
    self->part_size = marker ? marker : self->size;
    return ear_yaml_parse(&self->yaml, self->path, self->bytes, self->part_size);
}

/// Drops the part that was parsed, and says whether there is another.
static bool next_part(scene_file *self) {
    ear_reader_clear(&self->yaml);
    if (self->part_size == self->size)
        return false;
    uint32_t unit = unit_size(self), mark_size = unit == 2 ? 2 : 0;
    for (uint32_t at = 0; at < self->part_size; at += unit)
        self->lines_before += ends_line(self, at, unit);
    memmove(self->bytes + mark_size, self->bytes + self->part_size, self->size - self->part_size);
    self->bytes_before += self->part_size - mark_size;
    self->size -= self->part_size - mark_size;
    return true;
}

static void close_file(scene_file *self) {
    ear_reader_clear(&self->yaml);
    ear_release(&self->allocator, self->bytes);
    if (self->stream)
        (void)fclose(self->stream);
}

static bool has_scene_keys(const yaml_node *root) {
    return ear_yaml_entry(root, "steps") || ear_yaml_entry(root, "duration") || ear_yaml_entry(root, "project");
}

typedef struct sniffing {
    scene_file file;
    bool is_scene;
} sniffing;

static void sniff(void *user) {
    sniffing *self = user;
    self->is_scene = has_scene_keys(parse_part(&self->file));
}

bool ear_is_scene(const char *path) {
    sniffing self = {.file = {.path = path, .stream = fopen(path, "rb")}};
    ear_reader_run(&self.file.yaml, sniff, &self);
    close_file(&self.file);
    return self.is_scene;
}

typedef struct loading {
    scene_reading reading;
    scene_file file;
    ear_engine_config config;
} loading;

static void make_engine(loading *self, const yaml_node *project) {
    scene_reading *reading = &self->reading;
    const scene_script *script = reading->script;
    ear_engine_config *config = &self->config;
    config->bank = ear_scene_load_project(reading, project, script->project);
    config->seed = script->seed;
    config->sample_rate = config->sample_rate ? config->sample_rate : script->sample_rate;
    config->channel_count = config->channel_count ? config->channel_count : script->channel_count;
    if (config->bank)
        reading->failure = ear_engine_create(config, &reading->engine);
    ear_bank_close(config->bank);
}

static void adopt_settings(loading *self, const scene_settings *settings) {
    scene_script *script = self->reading.script;
    script->duration = settings->duration;
    script->update_rate = settings->update_rate;
    script->seed = ear_scene_seed(settings->seed);
    script->sample_rate = settings->rate;
    script->channel_count = settings->channels;
    if (!settings->project)
        return;
    const char *path = ear_yaml_path(self->reading.yaml, settings->project);
    script->project = ear_reader_copy(&script->memory, path, strlen(path));
    if (!self->reading.engine)
        make_engine(self, settings->project);
}

// Before any step is read, since a step may use a name that a later one gives.
static void declare_names(scene_reading *self, const scene_settings *settings) {
    uint32_t count = ear_read_mapping(self->yaml, settings->emitters, "'emitters'");
    for (uint32_t i = 0; i < count; i++)
        ear_scene_declare(self, &settings->emitters->entries[i].key, EAR_SCOPE_EMITTER);
    const yaml_node *steps = ear_yaml_items(settings->steps, &count);
    for (uint32_t i = 0; i < count; i++) {
        ear_scene_declare(self, ear_yaml_get(&steps[i], "create"), EAR_SCOPE_EMITTER);
        ear_scene_declare(self, ear_yaml_get(&steps[i], "as"), EAR_SCOPE_SOUND);
    }
}

static void read_part(void *user) {
    loading *self = user;
    scene_reading *reading = &self->reading;
    bool first = self->file.bytes_before == 0;
    uint32_t excess = first ? find_excess_step(&self->file) : 0;
    if (excess) {
        ear_scene_refuse_steps(
            reading->yaml, &(yaml_node){.file = &(yaml_file){.path = self->file.path}, .line = excess, .column = 1});
        return;
    }
    const yaml_node *root = parse_part(&self->file);
    if (!root)
        return;
    if (!has_scene_keys(root) && (ear_yaml_entry(root, "events") || ear_yaml_entry(root, "earshot"))) {
        ear_reader_error(reading->yaml, root,
                         "this is a project, not a scene; a scene has 'project', 'duration' and "
                         "'steps'");
        return;
    }
    scene_settings settings = {0};
    ear_fields_read(reading->yaml, root, first ? "a scene" : "a later part of a scene",
                    first ? &first_part : &later_part, 0, &settings);
    declare_names(reading, &settings);
    if (first) {
        adopt_settings(self, &settings);
        ear_scene_read_listeners(reading, settings.listeners);
    }
    for (uint32_t i = 0, count = ear_read_mapping(reading->yaml, settings.emitters, "'emitters'"); i < count; i++)
        ear_scene_read_emitter(reading, &settings.emitters->entries[i]);
    ear_scene_read_steps(reading, settings.steps);
}

static void read_parts(void *user) {
    loading *self = user;
    reader *yaml = &self->file.yaml;
    do {
        ear_result result = ear_reader_run(yaml, read_part, self);
        for (uint32_t i = 0; i < yaml->diagnostic_count; i++)
            yaml->diagnostics[i].line += yaml->diagnostics[i].line ? self->file.lines_before : 0;
        ear_reader_log(yaml, &self->config.logger);
        if (self->reading.failure == EAR_OK)
            self->reading.failure = result;
    } while (self->reading.failure == EAR_OK && next_part(&self->file));
}

ear_result ear_script_read(scene_script *self, const char *path, const ear_engine_config *config, scene_loader loader,
                           ear_engine **engine) {
    self->allocator = config->allocator;
    loading work = {
        .reading = {.script = self,
                    .yaml = &work.file.yaml,
                    .engine = *engine,
                    .loader = loader,
                    .bank_options = {.allocator = config->allocator, .logger = config->logger}},
        .file = {.path = path, .allocator = config->allocator, .stream = fopen(path, "rb")},
        .config = *config,
    };
    if (ear_reader_run(&self->memory, read_parts, &work) != EAR_OK)
        work.reading.failure = EAR_OUT_OF_MEMORY;
    close_file(&work.file);
    *engine = work.reading.engine;
    if (work.reading.failure == EAR_OK && !ear_script_finish(self))
        return EAR_OUT_OF_MEMORY;
    return work.reading.failure;
}
