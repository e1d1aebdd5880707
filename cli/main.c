// The table of commands, and choosing one.
#include "base/memory.h"
#include "cli.h"
#include "yaml/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

extern const command render_command;
extern const command play_command;
extern const command live_command;
extern const command init_command;
extern const command check_command;
extern const command build_command;
extern const command schema_command;

static const command *const commands[] = {
    &render_command, &play_command, &live_command, &init_command, &check_command, &build_command, &schema_command,
};

static void print_commands(FILE *stream) {
    (void)fputs("Usage: earshot COMMAND [ARGUMENTS]\n\nCommands:\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        (void)fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    (void)fputs("\nA folder given as a PROJECT stands for its earshot.yaml.\n"
                "'earshot COMMAND --help' describes a command. 'earshot --version' prints the version.\n",
                stream);
}

static int dispatch(int word_count, char **words) {
    if (word_count == 0) {
        print_commands(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        (void)printf("earshot %s\n", ear_version());
        return EXIT_SUCCESS;
    }
    bool help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 || strcmp(words[0], "help") == 0;
    if (help && word_count == 1) {
        print_commands(stdout);
        return EXIT_SUCCESS;
    }
    char *name = words[help ? 1 : 0];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return help ? run_command(commands[i], 2, (char *[]){name, "--help", NULL})
                        : run_command(commands[i], word_count, words);
    failure("there is no command '%s'", name);
    print_commands(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    ear_output_handle_signals();
    int status = dispatch(argc - 1, argv + 1);
    progress_clear();
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS)
        status = failure("cannot write to standard output: %s", strerror(errno));
    pass_on_interrupt();
    return status;
}
