// What the parts of the compiler share.
//
// A part that meets an error records it and goes on with what it can, so that one run finds them all. The records that
// it leaves may then hold BANK_NONE anywhere, and never become a bank.
#pragma once

#include "bank/ranges.h"
#include "base/memory.h"
#include "project/paths.h"
#include "project/project.h"
#include "yaml/fields.h"

// What the numbers in a project may be. They are all within what a bank may hold.
// clang-format off
#define ANY_DECIBELS {"dB", BANK_MIN_DB, 48}
#define BUS_DECIBELS {"dB", BANK_MIN_DB, 24}
#define ANY_CENTS {"cents", -BANK_MAX_CENTS, BANK_MAX_CENTS}
#define CENTS_LIMIT {"cents", 0, BANK_MAX_CENTS}
#define ANY_SECONDS {"s", 0, BANK_MAX_SECONDS}
#define ANY_HZ {"Hz", 0, BANK_MAX_HZ}
#define ANY_METRES {"m", 0, 1e9}
#define ZERO_TO_ONE {NULL, 0, 1}
// clang-format on

typedef struct switch_label {
    bank_name name;
    uint32_t switch_index;
} switch_label;

/// A clip container whose loop is settled once its file is read.
typedef struct loop_request {
    uint32_t container;
    const yaml_node *frames;
} loop_request;

typedef struct compiler {
    project *project;
    reader *reader;
    name_table *names;

    // The tables as they grow.
#define X(type, name) type *name; // NOLINT(bugprone-macro-parentheses)
    BANK_TABLES(X)
#undef X
#define X(type, name) uint32_t name##_count;
    BANK_TABLES(X)
#undef X

    yaml_entry *setting_entries; ///< From every file.
    uint32_t setting_entry_count;
    bool vorbis;     ///< What `settings` asks for.
    bool newer;      ///< A file is of a later format.
    bool incomplete; ///< A file could not be parsed, so a name that seems unknown may be in it.
    id_map files;    ///< Of `roots`, by device and inode.
    folder_cache folders;
    switch_label *switch_labels;
    uint32_t switch_label_count;
    id_map switch_label_indices;
    id_map effect_indices, clips_by_path;
    loop_request *loop_requests;
    uint32_t loop_request_count;
    const definition *open_containers[BANK_MAX_DEPTH + 1];
    uint32_t open_container_count, child_draft_count;
} compiler;

/// Adds a record to one of the bank's tables.
#define ADD_RECORD(self, table, ...) \
    (*(__typeof__((self)->table))READER_APPEND((self)->reader, (self)->table, (self)->table##_count) = (__VA_ARGS__))

/// Adds to an array that runs beside a table, for the record that was just added there.
#define ADD_BESIDE(self, table, array, ...)                                                     \
    (*(__typeof__((self)->project->array))READER_APPEND((self)->reader, (self)->project->array, \
                                                        (uint32_t){(self)->table##_count - 1}) = (__VA_ARGS__))

/// The span of a table's records from `first` to its end.
#define SPAN_FROM(self, table, first) ((bank_span){(first), (self)->table##_count - (first)})

extern const char *const ear_shape_keywords[];
extern const char *const ear_clock_keywords[];
extern const char *const ear_encoding_keywords[];

// The tables of keys, which the editor schema also reads.
extern const field_table ear_project_fields, ear_settings_fields, ear_parameter_fields, ear_slew_fields,
    ear_switch_fields, ear_attenuation_fields, ear_curves_fields, ear_send_fields, ear_bus_fields, ear_container_fields,
    ear_event_fields, ear_state_fields;

// names.c

uint32_t ear_add_text(compiler *self, const char *text);
bank_name ear_add_name(compiler *self, const char *text);

/// A node for a name that no file holds, placed at `near`.
const yaml_node *ear_make_name(compiler *self, const char *text, const yaml_node *near);

/// Whether a name has no dot, is not reserved and is not too long.
bool ear_check_name(compiler *self, const yaml_node *name, const char *what);

/// Gives the new definition's index, or BANK_NONE if the name is taken.
uint32_t ear_define(compiler *self, name_kind kind, const yaml_node *name, const yaml_node *body);

/// A name's index, or BANK_NONE with no error.
uint32_t ear_look_up(const compiler *self, name_kind kind, const char *name);

/// The index of the name at `node`, or BANK_NONE: after an error, or because `node` is NULL.
uint32_t ear_resolve(compiler *self, name_kind kind, const yaml_node *node);

/// "a bus", for messages.
const char *ear_kind_phrase(name_kind kind);

/// Whether there is room for one more of something that a project has `count` of. If not, compiling is to stop.
bool ear_within_limit(compiler *self, const yaml_node *at, uint32_t count, uint32_t limit, const char *what);

/// Reports the cycle that `members` form, each leading to the next and the last to the first.
void ear_report_cycle(compiler *self, const yaml_node *at, const char *what, const char *const *members,
                      uint32_t count);

// sections.c

/// Reads the project's files and defines every name. Returns false if there is nothing to compile.
bool ear_read_sections(compiler *self);
void ear_compile_settings(compiler *self);

// parameters.c and switches.c

void ear_compile_parameters(compiler *self);

/// What a value of a parameter may be. Accepts BANK_NONE.
quantity ear_parameter_quantity(const compiler *self, uint32_t parameter);

void ear_compile_switches(compiler *self);

/// The id of one of a switch's values, or 0. Accepts a NULL node, and BANK_NONE.
ear_id ear_switch_label(compiler *self, uint32_t switch_index, const yaml_node *node);

/// Lists each switch's values, once everything that may mention one is compiled.
void ear_finish_switches(compiler *self);

// curves.c

/// Who has the curves or the sends. Each takes different keys.
enum { ON_CONTAINER = 1 << 0, ON_BUS = 1 << 1, ON_SEND = 1 << 2 };

/// Adds the keys of a curve, which may be NULL. One in Hz is stored in octaves.
bank_span ear_compile_keys(compiler *self, const yaml_node *node, const char *what, quantity x, quantity y);
bank_span ear_compile_curves(compiler *self, const yaml_node *list, uint32_t owner);
bank_span ear_compile_sends(compiler *self, const yaml_node *list, uint32_t owner);

// attenuations.c

void ear_compile_attenuations(compiler *self);

/// For a container's `attenuation`: a record, or BANK_NONE.
uint32_t ear_attenuation_of(compiler *self, const yaml_node *node);

// bus_order.c, buses.c and effects.c

/// Renumbers the buses so that each comes after every bus that it feeds.
void ear_order_buses(compiler *self);
void ear_compile_buses(compiler *self);

/// Adds the levels of `{BUS: DB, ...}`.
bank_span ear_compile_bus_levels(compiler *self, const yaml_node *node, const char *what, quantity allowed);
bank_span ear_compile_effects(compiler *self, const yaml_node *list, const char *bus);

/// Fills in the rows for one type of effect, and gives their table.
field_table ear_effect_fields(effect_type type, field rows[MAX_EFFECT_PROPERTIES + 3]);
quantity ear_property_quantity(const compiler *self, uint32_t property);

// containers.c

/// Beside a bit for each bank_container_kind, a container's keys depend on the kind of its parent.
#define KIND_BIT(kind) (1u << (kind))
#define CHILD_BIT(kind) (1u << ((kind) + CONTAINER_KIND_COUNT))

/// The key that makes a container of each kind, then NULL.
extern const char *const ear_container_keys[];

void ear_compile_containers(compiler *self);

/// Compiles whatever stands where a container goes, and gives its record or BANK_NONE. `key` is for one that is written
/// in place.
uint32_t ear_container_at(compiler *self, const yaml_node *node, ear_id key);

/// The key of the `index`th container that is written in place under the one whose key is `parent`.
ear_id ear_container_key(ear_id parent, uint64_t index);

// events.c and states.c

/// Beside a bit for each bank_action_kind: an event's own keys, and its list of actions.
enum { EVENT_BIT = 1 << ACTION_KIND_COUNT, ACTION_LIST_BIT = EVENT_BIT << 1 };

/// The key that makes an action of each kind, then NULL.
extern const char *const ear_action_keys[];

void ear_compile_events(compiler *self);
void ear_compile_states(compiler *self);

// clips.c and storage.c

/// The clip for a file that `named_at` names, or BANK_NONE. It is read later.
uint32_t ear_clip_at(compiler *self, const char *path, const yaml_node *named_at);

/// Works out which clips stream and which are Vorbis, from the containers over them.
void ear_choose_storage(compiler *self);

/// Reads every clip's file, and settles the loops that depend on it.
void ear_read_clips(compiler *self);

void ear_touch(const project *self, const char *path, touched_kind kind);
