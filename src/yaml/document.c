// Reading a file's bytes, and looking things up in its tree.
#include "yaml/document.h"

#include "yaml/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 16 << 10, MAX_QUOTED = 120 };

static size_t byte_limit(const reader *self) {
    return self->max_bytes ? self->max_bytes : YAML_MAX_BYTES;
}

static const yaml_node *parse_bytes(reader *self, const char *path, const char *bytes, size_t size) {
    yaml_file *file = ear_reader_allocate(self, 1, sizeof *file);
    *file = (yaml_file){.path = ear_reader_copy(self, path, strlen(path)), .bytes = bytes, .size = size};
    self->byte_count += size;
    if (self->byte_count <= byte_limit(self))
        return ear_yaml_parse_file(self, file);
    self->past_limit = true;
    ear_reader_error(self, &(yaml_node){.file = file}, "too much text: the limit is %zu MB, with any included files",
                     byte_limit(self) >> 20);
    return NULL;
}

const yaml_node *ear_yaml_parse(reader *self, const char *path, const char *bytes, size_t size) {
    return parse_bytes(self, path, ear_reader_copy(self, bytes, size), size);
}

static void close_descriptor(void *user) {
    int *descriptor = user;
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/// Reads to the end, which a pipe does not tell beforehand, or until the limit is passed. Returns 0 or an errno.
static int read_bytes(reader *self, const char *path, char **bytes, uint32_t *size) {
    int *descriptor = ear_reader_allocate(self, 1, sizeof *descriptor);
    *descriptor = -1;
    ear_reader_defer(self, close_descriptor, descriptor);
    *descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int cause = *descriptor < 0 ? errno : 0;
    for (ssize_t got = 1; !cause && got && self->byte_count + *size <= byte_limit(self);) {
        char chunk[READ_SIZE];
        got = read(*descriptor, chunk, sizeof chunk);
        if (got > 0)
            memcpy(ear_reader_extend(self, (void *)bytes, size, (size_t)got, 1), chunk, (size_t)got);
        else if (got < 0 && errno != EINTR)
            cause = errno;
    }
    close_descriptor(descriptor);
    ear_reader_extend(self, (void *)bytes, size, 1, 1);
    --*size;
    return cause;
}

const yaml_node *ear_yaml_read(reader *self, const char *path, const yaml_node *named_at) {
    char *bytes = NULL;
    uint32_t size = 0;
    int cause = read_bytes(self, path, &bytes, &size);
    if (!cause)
        return parse_bytes(self, path, bytes, size);
    const char *hint = cause == ENOENT ? ear_suggest_file(self, path) : "";
    if (named_at)
        ear_reader_error(self, named_at, "cannot read '%s': %s%s", path, strerror(cause), hint);
    else
        ear_reader_error(self, &(yaml_node){.file = &(yaml_file){.path = path}}, "cannot read it: %s%s",
                         strerror(cause), hint);
    return NULL;
}

bool ear_yaml_is_utf16(const char *bytes) {
    return strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0;
}

bool ear_names_match(const char *a, const char *b) {
    for (; ascii_lower(*a) == ascii_lower(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

ear_id ear_exact_id(const char *text) {
    ear_id id = ear_id_of(text);
    for (; *text; text++)
        id = id * 31 + (unsigned char)*text;
    return id;
}

size_t ear_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

const yaml_entry *ear_yaml_entry(const yaml_node *node, const char *key) {
    for (uint32_t i = 0; node && node->kind == NODE_MAPPING && i < node->count; i++)
        if (ear_names_match(node->entries[i].key.text, key))
            return &node->entries[i];
    return NULL;
}

const yaml_node *ear_yaml_get(const yaml_node *node, const char *key) {
    const yaml_entry *entry = ear_yaml_entry(node, key);
    return entry ? &entry->value : NULL;
}

bool ear_yaml_is_nothing(const yaml_node *node) {
    if (!node || node->kind == NODE_EMPTY)
        return true;
    return node->kind == NODE_SCALAR && !node->quoted &&
           (ear_names_match(node->text, "null") || strcmp(node->text, "~") == 0);
}

const char *ear_yaml_describe(reader *self, const yaml_node *node) {
    if (node->kind != NODE_SCALAR)
        return node->kind == NODE_EMPTY ? "nothing" : node->kind == NODE_LIST ? "a list" : "a mapping";
    if (self->error_count >= READER_MAX_ERRORS)
        return "it";
    if (node->count <= MAX_QUOTED)
        return ear_reader_format(self, "'%s'", node->text);
    int length = MAX_QUOTED;
    while ((node->text[length] & 0xc0) == 0x80)
        length--;
    return ear_reader_format(self, "'%.*s...'", length, node->text);
}

char *ear_yaml_path(reader *self, const yaml_node *node) {
    const char *holder = node->file->path;
    size_t folder_length = node->text[0] == '/' || node->text[0] == '\\' ? 0 : ear_folder_length(holder);
    char *path = ear_reader_allocate(self, folder_length + node->count + 1, 1);
    memcpy(path, holder, folder_length);
    for (uint32_t i = 0; i < node->count; i++)
        path[folder_length + i] = (char)(node->text[i] == '\\' ? '/' : node->text[i]);
    return path;
}
