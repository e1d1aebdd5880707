// earshot check: a project's errors, and advice on it.
#include "files.h"
#include "project/advice.h"

#include <jansson.h>
#include <stdio.h>

enum { JSON, STRICT };

static bool print_json(reader *found, size_t warning_count) {
    ear_reader_sort(found);
    json_t *list = json_array();
    bool whole = list;
    for (uint32_t i = 0; whole && i < found->diagnostic_count; i++) {
        const diagnostic *said = &found->diagnostics[i];
        whole = json_array_append_new(list, json_pack("{ss ss si si ss? ss}", "severity",
                                                      said->level == EAR_LOG_ERROR ? "error" : "warning", "file",
                                                      said->path, "line", (int)said->line, "column", (int)said->column,
                                                      "code", said->code, "message", said->text)) == 0;
    }
    json_t *report = json_pack("{sI sI so}", "errors", (json_int_t)found->error_count, "warnings",
                               (json_int_t)warning_count, "diagnostics", list);
    progress_clear();
    whole = whole && report && json_dumpf(report, stdout, JSON_INDENT(2)) == 0 && putchar('\n') != EOF;
    json_decref(report);
    return whole || !failure("cannot write the report");
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_summary(const project *source, ear_result result, size_t warning_count) {
    const bank_tables *tables = &source->tables;
    size_t error_count = source->reader.error_count;
    progress_clear();
    if (result == EAR_OK)
        (void)printf("%u event%s, %u clip%s, no errors, %zu warning%s\n", tables->events_count,
                     plural(tables->events_count), tables->clips_count, plural(tables->clips_count), warning_count,
                     plural(warning_count));
    else if (error_count)
        (void)printf("%zu error%s\n", error_count, plural(error_count));
}

static int run_check(const arguments *given) {
    const char *path = project_operand(given);
    project source;
    ear_result result = ear_project_open(&source, path, &(project_options){.progress = progress_hook});
    if (result == EAR_OK)
        result = ear_project_advise(&source);
    size_t warning_count = 0;
    for (uint32_t i = 0; i < source.reader.diagnostic_count; i++)
        warning_count += source.reader.diagnostics[i].level == EAR_LOG_WARNING;
    bool passed = result == EAR_OK && !(given->options[STRICT] && warning_count);
    if (given->options[JSON] && result != EAR_OUT_OF_MEMORY) {
        passed &= print_json(&source.reader, warning_count);
    } else {
        ear_project_log(&source, result, &terminal_logger);
        print_summary(&source, result, warning_count);
    }
    ear_project_close(&source);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command check_command = {
    .name = "check",
    .usage = "PROJECT",
    .summary = "Report a project's errors, and what may not sound as it was meant to",
    .details = "Advice is given once a project has no errors. It does not fail the check without --strict.\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {[JSON] = {"json", 0, NULL, "Write the report to standard output as JSON"},
                [STRICT] = {"strict", 0, NULL, "Fail on warnings too"}},
    .run = run_check,
};
