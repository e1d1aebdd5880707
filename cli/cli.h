// What the commands share. A command is one file that defines a `command`, and one row of the table in main.c.
#pragma once

#include "base/log.h"

#include <earshot/engine.h>

#include <stdlib.h>

/// Beside EXIT_SUCCESS, and EXIT_FAILURE for bad input or a failure.
enum { EXIT_USAGE = 2 };

enum { MAX_OPTIONS = 12 };

typedef struct command_option {
    const char *name;  ///< "output" is --output.
    char letter;       ///< 'o' is -o; 0 for none.
    const char *value; ///< What --help calls its value, such as "FILE"; NULL if it takes none.
    const char *help;
} command_option;

typedef struct command command;

typedef struct arguments {
    const command *command;
    char **operands;
    int operand_count;
    const char *options[MAX_OPTIONS]; ///< By the command's rows: NULL if not given, "" for one that takes no value.
    ear_simd simd;                    ///< From EARSHOT_SIMD.
} arguments;

struct command {
    const char *name;
    const char *usage;   ///< What follows the name, such as "SCENE -o OUT".
    const char *summary; ///< One line, for the list of commands.
    const char *details; ///< More lines for its own --help, each ending in a newline; or NULL.
    int min_operands, max_operands;
    command_option options[MAX_OPTIONS];
    int (*run)(const arguments *given); ///< Returns the exit status.
};

/// Reads a command's options and operands and runs it, or prints its help. `words[0]` is its name.
int run_command(const command *self, int word_count, char **words);

/// Prints the error and the command's usage, and returns EXIT_USAGE.
int usage_error(const command *self, const char *format, ...) PRINTF_LIKE(2, 3);

/// Prints "earshot: error: ...", and returns EXIT_FAILURE.
int failure(const char *format, ...) PRINTF_LIKE(1, 2);

/// Reads an option as a whole number, or leaves `*value` if it is not given. After a usage error it returns false.
bool option_number(const arguments *given, int option, uint32_t min, uint32_t max, uint32_t *value);

// clang-format off
#define RATE_OPTION {"rate", 0, "HZ", "The sample rate, 8000 to 192000 [the scene's, else 48000]"}
#define CHANNELS_OPTION {"channels", 0, "N", "1, 2, 6 or 8 [the scene's, else 2]"}
// clang-format on

/// Reads those two, by their rows, into an engine's config. After a usage error it returns false.
bool option_format(const arguments *given, int rate_option, int channels_option, ear_engine_config *config);

/// From now on Ctrl-C, SIGTERM and SIGHUP only make interrupted() true, so that the command can tidy up. Once it has
/// returned, the process ends by that signal.
void catch_interrupts(void);
bool interrupted(void);

/// If a signal was caught, ends the process by it, so that a calling shell stops too.
void pass_on_interrupt(void);

/// Draws a bar on standard error, if that is a terminal and the work has taken long enough. Call it as often as you
/// like, with `fraction` from 0 to 1.
void progress_show(const char *label, double fraction);

/// The same, as a project's hook.
void progress_hook(void *user, const char *label, double fraction);

/// Wipes the bar. Call it before printing anything.
void progress_clear(void);

/// Writes to standard error, and keeps messages clear of the bar.
extern const ear_logger terminal_logger;
