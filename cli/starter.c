#include "starter.h"

#include "bank/layout.h"
#include "yaml/quote.h"

#include <stdlib.h>
#include <string.h>

enum { STREAM_FROM_SECONDS = 30, MAX_STEM = 200, MAX_NUMBERS_A_TAKE = 10, MAX_LETTERS_A_TAKE = 3 };

typedef struct variation {
    uint64_t number; ///< From 0 for the letter a.
    bool lettered;
} variation;

/// The clips that one event plays: one, or the variations of one sound.
typedef struct clip_group {
    uint32_t *members;
    uint32_t count;
    const char *stem; ///< What the variations' names share.
    uint64_t lowest, highest, last_letter;
    const char *name, *bus;
} clip_group;

typedef struct starter_bus {
    const char *name, *parent;
} starter_bus;

typedef struct starter {
    reader *memory;
    FILE *stream;
    const starter_clip *clips;
    clip_group *groups;
    starter_bus *buses;
    uint32_t group_count, bus_count;
    id_map groups_by_stem, buses_by_folder, event_names, bus_names;
} starter;

static bool is_separator(char c) {
    return c == '_' || c == '-' || c == ' ' || c == '.';
}

static char *stem_of(reader *memory, const char *path) {
    const char *name = path + ear_folder_length(path);
    return ear_reader_copy(memory, name, (size_t)(strrchr(name, '.') - name));
}

/// Cuts off what numbers a variation, as in step_01, step1, jump_a and "hit (2)", and gives it. A bare name is 1.
static variation cut_variation(char *stem) {
    size_t whole = strlen(stem), end = whole - (stem[whole - 1] == ')'), length = end;
    while (length && ascii_is_digit(stem[length - 1]))
        length--;
    bool lettered = length == end && end >= 2 && is_separator(stem[end - 2]) && ascii_lower(stem[end - 1]) >= 'a' &&
                    ascii_lower(stem[end - 1]) <= 'z';
    length -= lettered;
    if (length == end)
        return (variation){1, false};
    variation found = {lettered ? (uint64_t)(ascii_lower(stem[length]) - 'a') : strtoull(stem + length, NULL, 10),
                       lettered};
    while (length && (is_separator(stem[length - 1]) || stem[length - 1] == '('))
        length--;
    stem[length] = 0;
    return found;
}

/// Variations count up, perhaps with takes left out. engine_2000 and engine_4000, or wind_l and wind_r, are not such.
static bool counts_up(const clip_group *group) {
    return group->highest - group->lowest < (uint64_t)MAX_NUMBERS_A_TAKE * group->count &&
           group->last_letter < (uint64_t)MAX_LETTERS_A_TAKE * group->count;
}

/// A valid name that is easy to type, from the last `length` bytes of `text` or as many as a name may have.
static const char *tidy_name(reader *memory, const char *text, size_t length) {
    const char *start = length > MAX_STEM ? text + length - MAX_STEM : text;
    while ((*start & 0xc0) == 0x80)
        start++;
    char *name = ear_reader_copy(memory, start, (size_t)(text + length - start));
    char *end = name;
    for (const char *rest = name; *rest;) {
        uint32_t code = 0;
        size_t size = ear_utf8_decode(rest, &code);
        if (strchr(". /", *rest) || ear_is_invisible(code))
            *end++ = '_';
        else
            end = (char *)memmove(end, rest, size) + size;
        rest += size ? size : 1;
    }
    *end = 0;
    return *name ? name : "sound";
}

/// Takes the first that is free of `name`, the same after its folder's, and that with a number.
static const char *claim_name(starter *self, id_map *taken, const char *folder, size_t folder_length,
                              const char *name) {
    const char *claimed = tidy_name(self->memory, name, strlen(name));
    const char *longer = ear_reader_format(self->memory, "%.*s%s", (int)folder_length, folder, name);
    longer = tidy_name(self->memory, longer, strlen(longer));
    for (unsigned number = folder_length ? 1 : 2; ear_id_map_find(taken, ear_id_of(claimed)) != ID_MAP_NONE; number++)
        claimed = number == 1 ? longer : ear_reader_format(self->memory, "%s_%u", longer, number);
    *ear_id_map_slot(self->memory, taken, ear_id_of(claimed)) = 0;
    return claimed;
}

/// The bus for a clip's folder, or NULL for the master. Folders below `max_depth` share one.
static const char *bus_for(starter *self, const char *path, int max_depth) {
    const char *parent = NULL, *name = path;
    for (int depth = 1; depth <= max_depth && strchr(name, '/'); depth++) {
        size_t length = strcspn(name, "/"), above = (size_t)(name - path);
        ear_id folder = ear_exact_id(ear_reader_copy(self->memory, path, above + length));
        uint32_t *index = ear_id_map_slot(self->memory, &self->buses_by_folder, folder);
        if (*index == ID_MAP_NONE) {
            *index = self->bus_count;
            *(starter_bus *)READER_APPEND(self->memory, self->buses, self->bus_count) = (starter_bus){
                claim_name(self, &self->bus_names, path, above, ear_reader_copy(self->memory, name, length)), parent};
        }
        parent = self->buses[*index].name;
        name += length + 1;
    }
    return parent;
}

static clip_group *new_group(starter *self) {
    clip_group *group = READER_APPEND(self->memory, self->groups, self->group_count);
    *group = (clip_group){.lowest = UINT64_MAX};
    return group;
}

static void add_to_group(starter *self, uint32_t clip) {
    const char *path = self->clips[clip].path;
    char *stem = stem_of(self->memory, path);
    variation take = cut_variation(stem);
    ear_id key = ear_exact_id(ear_reader_copy(self->memory, path, ear_folder_length(path))) * 3 + ear_id_of(stem);
    uint32_t *index = ear_id_map_slot(self->memory, &self->groups_by_stem, key);
    if (*index == ID_MAP_NONE) {
        *index = self->group_count;
        new_group(self)->stem = stem;
    }
    clip_group *group = &self->groups[*index];
    *(uint32_t *)READER_APPEND(self->memory, group->members, group->count) = clip;
    uint64_t number = take.lettered ? 1 : take.number;
    group->lowest = number < group->lowest ? number : group->lowest;
    group->highest = number > group->highest ? number : group->highest;
    if (take.lettered && take.number > group->last_letter)
        group->last_letter = take.number;
}

static void split_false_groups(starter *self) {
    const clip_group *found = self->groups;
    uint32_t count = self->group_count;
    self->groups = NULL;
    self->group_count = 0;
    for (const clip_group *group = found; group < found + count; group++) {
        if (counts_up(group))
            *new_group(self) = *group;
        else
            for (uint32_t i = 0; i < group->count; i++)
                *new_group(self) = (clip_group){&group->members[i], 1};
    }
}

static void name_event(starter *self, clip_group *group) {
    const char *path = self->clips[group->members[0]].path;
    group->bus = bus_for(self, path, BANK_MAX_DEPTH - 1);
    // A number alone says nothing, so steps/1.wav and steps/2.wav are "steps".
    const char *stem = group->count == 1             ? stem_of(self->memory, path)
                       : *group->stem || !group->bus ? group->stem
                                                     : group->bus;
    group->name = claim_name(self, &self->event_names, path, ear_folder_length(path), stem);
}

/// From the top down, since a deeper folder or sound can take its parent's name as well, and the top ones cannot.
static void name_all(starter *self) {
    for (int depth = 0; depth < BANK_MAX_DEPTH; depth++) {
        for (uint32_t i = 0; i < self->group_count; i++) {
            clip_group *group = &self->groups[i];
            if (group->name)
                continue;
            const char *path = self->clips[group->members[0]].path;
            int folder_count = 0;
            for (const char *c = path; *c; c++)
                folder_count += *c == '/';
            if (folder_count == depth || depth == BANK_MAX_DEPTH - 1)
                name_event(self, group);
            else
                bus_for(self, path, depth);
        }
    }
}

static void write_piece(void *stream, const char *bytes, size_t size) {
    (void)fwrite(bytes, 1, size, stream);
}

static void write_text(const starter *self, const char *before, const char *text, const char *after) {
    (void)fputs(before, self->stream);
    ear_yaml_quote(text, write_piece, self->stream);
    (void)fputs(after, self->stream);
}

static void write_buses(const starter *self) {
    (void)fputs("# A bus is a fader for a group of sounds. Each subfolder has one.\n"
                "buses:\n"
                "  master: {volume_db: 0}\n",
                self->stream);
    for (uint32_t i = 0; i < self->bus_count; i++) {
        write_text(self, "  ", self->buses[i].name, ": {volume_db: 0");
        if (self->buses[i].parent)
            write_text(self, ", parent: ", self->buses[i].parent, "");
        (void)fputs("}\n", self->stream);
    }
}

static void write_event(const starter *self, const clip_group *group) {
    bool streams = true, loops = true;
    write_text(self, "  ", group->name, ":\n");
    if (group->bus)
        write_text(self, "    bus: ", group->bus, "\n");
    (void)fputs(group->count > 1 ? "    play:\n      random:\n" : "    play:\n", self->stream);
    for (uint32_t i = 0; i < group->count; i++) {
        const starter_clip *clip = &self->clips[group->members[i]];
        write_text(self, group->count > 1 ? "        - " : "      clip: ", clip->path, "\n");
        streams &= clip->seconds >= STREAM_FROM_SECONDS;
        loops &= clip->has_loop_points;
    }
    if (loops)
        (void)fputs("      loop: true # The audio has loop points.\n", self->stream);
    if (streams)
        (void)fputs("      stream: true # It is long, so it is read as it plays.\n", self->stream);
}

uint32_t write_starter(reader *memory, const starter_clip *clips, uint32_t count, FILE *stream, const char **example) {
    starter self = {.memory = memory, .stream = stream, .clips = clips};
    claim_name(&self, &self.event_names, "", 0, "all");
    claim_name(&self, &self.bus_names, "", 0, "all");
    claim_name(&self, &self.bus_names, "", 0, "master");
    for (uint32_t i = 0; i < count; i++)
        add_to_group(&self, i);
    split_false_groups(&self);
    name_all(&self);
    (void)fputs("# An Earshot project. Paths are relative to this file.\n"
                "#\n"
                "#   earshot live earshot.yaml                 audition and mix it in a browser\n"
                "#   earshot check earshot.yaml                errors and advice\n"
                "#   earshot build earshot.yaml -o game.bank   the one file to ship\n"
                "earshot: 1\n\n",
                stream);
    write_buses(&self);
    (void)fputs("\n# An event is what the game posts. Some keys to try beside `clip` or `random`:\n"
                "#\n"
                "#   volume_db: -6\n"
                "#   loop: true\n"
                "#   random_pitch_cents: [-50, 50]   # a little different each time\n"
                "#   attenuation: default            # 3D: panned, and quieter with distance\n"
                "#\n"
                "# and beside `play`:\n"
                "#\n"
                "#   cooldown: 50 ms\n"
                "#   max_instances: 4\n"
                "events:\n",
                stream);
    for (uint32_t i = 0; i < self.group_count; i++)
        write_event(&self, &self.groups[i]);
    *example = self.group_count ? self.groups[0].name : NULL;
    return self.group_count;
}
