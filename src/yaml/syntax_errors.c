// Plain words for the mistakes that libyaml words badly or does not place.
#include "yaml/parse.h"

#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return text && strncmp(text, start, strlen(start)) == 0;
}

static void explain_encoding(reader *self, const yaml_file *file, const yaml_parser_t *parser) {
    yaml_node at = {.file = file, .line = 1, .column = 1};
    size_t offset = parser->problem_offset < file->size ? parser->problem_offset : file->size;
    for (size_t i = 0; i < offset; i += file->utf16 ? 2 : 1) {
        bool newline = file->bytes[i + (parser->encoding == YAML_UTF16BE_ENCODING)] == '\n';
        at.line += newline;
        at.column = newline ? 1 : at.column + ((file->bytes[i] & 0xc0) != 0x80);
    }
    if (!file->utf16 && memchr(file->bytes, 0, file->size))
        ear_reader_error(self, &(yaml_node){.file = file}, "this is binary data, not YAML in UTF-8");
    else if (starts_with(parser->problem, "control"))
        ear_reader_error(self, &at, "a control character (0x%02x): this is not a UTF-8 text file",
                         (unsigned)parser->problem_value);
    else
        ear_reader_error(self, &at, "the text is not valid %s here; save the file as UTF-8",
                         file->utf16 ? "UTF-16" : "UTF-8");
}

/// A line, counted from 0, with no line break; or "" where that is not known.
static const char *line_text(reader *self, const yaml_file *file, size_t line) {
    const char *text = file->utf16 ? "" : file->bytes;
    for (; line && *text; line--) {
        text += strcspn(text, "\r\n");
        text += starts_with(text, "\r\n") ? 2 : *text != 0;
    }
    return ear_reader_copy(self, text, strcspn(text, "\r\n"));
}

static const char *likely_cause(const yaml_parser_t *parser, const char *line) {
    const char *problem = parser->problem;
    if (strstr(problem, "tab character") || memchr(line, '\t', strspn(line, " \t")))
        return "a tab cannot indent YAML; use spaces";
    if (strstr(line, ":\xc2\xa0") || starts_with(line + strspn(line, " "), "\xc2\xa0"))
        return "this line has a no-break space where YAML needs a plain one";
    if (starts_with(line, "```"))
        return "this is Markdown's fence, not YAML; remove it";
    if (starts_with(parser->context, "while scanning an alias"))
        return "a path that starts with * needs quotes, as in '*.wav'";
    if (starts_with(parser->context, "while parsing a quoted scalar"))
        return "a backslash in double quotes starts an escape; use single quotes or forward slashes";
    if (starts_with(parser->context, "while scanning a quoted scalar"))
        return "a quote is never closed";
    if (starts_with(problem, "mapping values are not allowed"))
        return "a key cannot start here; check the indentation and the colon on the line before, or put text that "
               "holds ': ' in quotes";
    if (starts_with(problem, "could not find expected ':'"))
        return "a key needs a colon and a space after it";
    if (starts_with(parser->context, "while parsing a block"))
        return "this does not line up with the lines before it; check the indentation";
    return problem;
}

/// Finds the first line that git leaves in a file with a conflict, whose real trouble that is.
static bool find_conflict(const yaml_file *file, yaml_node *at) {
    uint32_t line = 1;
    for (const char *text = file->bytes; text; line++) {
        if (starts_with(text, "<<<<<<< ")) {
            *at = (yaml_node){.file = file, .line = line, .column = 1};
            return true;
        }
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return false;
}

/// A key with a no-break space after its colon is read as text, so libyaml only fails at the next key. Returns the
/// place of that colon, if it is on the last line before `mark` that holds anything, and otherwise `mark`.
static yaml_mark_t blame_no_break_space(const yaml_file *file, yaml_mark_t mark) {
    yaml_mark_t blamed = mark;
    const char *text = file->utf16 ? "" : file->bytes;
    for (size_t line = 0; line < mark.line && *text; line++) {
        size_t length = strcspn(text, "\r\n"), indent = strspn(text, " "), colon = strcspn(text, ":\r\n");
        if (indent < length && text[indent] != '#')
            blamed = starts_with(text + colon, ":\xc2\xa0") ? (yaml_mark_t){.line = line, .column = colon} : mark;
        text += length;
        text += starts_with(text, "\r\n") ? 2 : *text != 0;
    }
    return blamed;
}

void ear_yaml_explain_failure(reader *self, const yaml_file *file, const yaml_parser_t *parser) {
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        ear_reader_out_of_memory(self);
    if (parser->error == YAML_READER_ERROR) {
        explain_encoding(self, file, parser);
        return;
    }
    yaml_node at;
    if (find_conflict(file, &at)) {
        ear_reader_error(self, &at, "'<<<<<<<' marks a merge conflict that is not resolved");
        return;
    }
    bool at_start = starts_with(parser->context, "while scanning a quoted scalar") ||
                    starts_with(parser->context, "while scanning a simple key") ||
                    starts_with(parser->context, "while scanning an alias");
    yaml_mark_t mark = blame_no_break_space(file, at_start ? parser->context_mark : parser->problem_mark);
    const char *line = line_text(self, file, mark.line), *cause = likely_cause(parser, line);
    if (starts_with(parser->problem, "did not find expected ','"))
        cause = ear_reader_format(self, "expected a comma, or the end of the %s that opens on line %zu",
                                  strchr(parser->problem, ']') ? "[list]" : "{mapping}", parser->context_mark.line + 1);
    line += strspn(line, " \t");
    at = (yaml_node){.file = file,
                     .kind = NODE_SCALAR,
                     .text = line,
                     .count = (uint32_t)strlen(line),
                     .line = (uint32_t)mark.line + 1,
                     .column = (uint32_t)mark.column + 1};
    ear_reader_error(self, &at, "%s%s%s", *line ? ear_yaml_describe(self, &at) : "", *line ? ": " : "", cause);
}
