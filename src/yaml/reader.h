// What reading one project or scene gathers: its memory, freed all at once, and its diagnostics.
#pragma once

#include "base/log.h"

#include <setjmp.h>

enum {
    YAML_MAX_BYTES = 32 << 20, ///< Of all the files that one reader reads.
    YAML_MAX_NODES = 3000000,  ///< Keys, values, lists and mappings. Aliases and merges may add as many again.
    YAML_MAX_DEPTH = 128,
    YAML_MAX_ANCHORS = 100000, ///< In one file.
    READER_MAX_ERRORS = 1000,  ///< Further errors are only counted.
};

typedef struct yaml_node yaml_node;

/// Ids to indices. All zeros is empty.
typedef struct id_map {
    struct id_map_slot *slots;
    uint32_t capacity, count;
} id_map;

typedef struct diagnostic {
    ear_log_level level;
    const char *path;
    uint32_t line, column; ///< From 1, or 0 if it is about the whole file.
    const char *code;      ///< A short name for a warning's kind, or NULL.
    const char *text;      ///< One line of valid UTF-8, with no control characters.
} diagnostic;

/// All zeros is ready for use. It must not move once used.
typedef struct reader {
    size_t max_bytes, max_nodes; ///< Zero means YAML_MAX_BYTES and YAML_MAX_NODES.
    size_t error_count;
    bool past_limit; ///< A limit on size was passed, so there is no point in reading more files.
    diagnostic *diagnostics;
    uint32_t diagnostic_count;

    // The rest is private to src/yaml.
    id_map said;
    struct reader_block *blocks;
    char *free_start;
    size_t free_size;
    struct reader_cleanup *cleanups;
    jmp_buf *escape;
    size_t byte_count, node_count, aliased_count, comparison_steps;
} reader;

/// Runs `work`, which is abandoned if the reader's memory runs out: so it should hold nothing but that memory and what
/// it has given to ear_reader_defer(). Gives EAR_OUT_OF_MEMORY then, EAR_BAD_DATA if the reader has any errors, and
/// otherwise EAR_OK. Everything that takes a reader and may allocate belongs inside such a call; outside one, running
/// out of memory aborts.
ear_result ear_reader_run(reader *self, void (*work)(void *user), void *user);

/// Frees all that the reader has handed out, and leaves it all zeros.
void ear_reader_clear(reader *self);

/// Has ear_reader_clear() call `cleanup`, the latest first.
void ear_reader_defer(reader *self, void (*cleanup)(void *user), void *user);

/// Abandons the work as if the reader's own memory had run out.
_Noreturn void ear_reader_out_of_memory(reader *self);

/// Zeroed memory, aligned to 8. Never NULL.
void *ear_reader_allocate(reader *self, size_t count, size_t item_size);
char *ear_reader_copy(reader *self, const char *text, size_t length);
char *ear_reader_format(reader *self, const char *format, ...) PRINTF_LIKE(2, 3);

/// Adds `extra` zeroed items to an array that starts as NULL and grows only by this call, and returns the first of
/// them. The array may move. Lowering `*count` is allowed.
void *ear_reader_extend(reader *self, void *items_address, uint32_t *count, size_t extra, size_t item_size);

/// Frees such an array early. Accepts NULL.
void ear_reader_release(void *items);

/// Adds one zeroed item to `items`, which holds `count`, and gives its address.
#define READER_APPEND(self, items, count) \
    ear_reader_extend((self), (void *)&(items), &(count), 1, sizeof(__typeof__(*(items))))

#define ID_MAP_NONE UINT32_MAX

/// The index stored for `id`, or ID_MAP_NONE.
uint32_t ear_id_map_find(const id_map *map, ear_id id);

/// Where the index for `id` is kept, until the next call. It holds ID_MAP_NONE if the id is new; store one there.
uint32_t *ear_id_map_slot(reader *self, id_map *map, ear_id id);

/// Empties a map and frees its memory early.
void ear_id_map_clear(id_map *map);

/// Records an error at a node. The same words at the same place count once, as when an alias repeats a mistake. Returns
/// false.
bool ear_reader_error(reader *self, const yaml_node *at, const char *format, ...) PRINTF_LIKE(3, 4);
void ear_reader_warning(reader *self, const yaml_node *at, const char *code, const char *format, ...) PRINTF_LIKE(4, 5);

/// A copy of any bytes as one line of valid UTF-8, with a question mark for whatever is not.
char *ear_printable(reader *self, const char *text);

/// The length of the well-formed UTF-8 sequence at `text`, and its code point; or 0 for both.
size_t ear_utf8_decode(const char *text, uint32_t *code);

/// Turns control characters, and bytes that are not UTF-8, into question marks.
void ear_make_printable(char *text);

/// Puts the diagnostics in order of file and line.
void ear_reader_sort(reader *self);

/// Sorts the diagnostics and writes each as "FILE:LINE:COLUMN: error: WHAT". It needs no ear_reader_run().
void ear_reader_log(reader *self, const ear_logger *logger);

/// Finds the known name that a mistyped one is nearest to. Start with {.typed = text} and offer every name.
typedef struct suggestion {
    const char *typed;
    const char *best; ///< NULL while none is near enough.
    size_t distance;
} suggestion;

void ear_suggestion_offer(reader *self, suggestion *search, const char *name);

/// Whether a search is worth making: false once so many names were compared that more would be slow.
bool ear_reader_can_suggest(const reader *self);

/// "; did you mean 'NAME'?", or "".
const char *ear_suggestion_text(reader *self, const suggestion *search);

/// The same for a key, which may be a whole `key:value` with no space.
const char *ear_key_suggestion_text(reader *self, const suggestion *search);

/// Whether a character looks like a space or like nothing, as those that come with pasted text do.
bool ear_is_invisible(uint32_t code);
