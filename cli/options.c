// Reading a command's options and operands, and describing them.
#include "base/memory.h"
#include "cli.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

// What getopt_long() returns for row 0 of a command's options, if it has no letter.
enum { FIRST_ROW_CODE = 256 };

int usage_error(const command *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    ear_log_list(&terminal_logger, EAR_LOG_ERROR, NULL, format, values);
    va_end(values);
    (void)fprintf(stderr, "Usage: earshot %s %s\n'earshot %s --help' says more.\n", self->name, self->usage,
                  self->name);
    return EXIT_USAGE;
}

bool option_number(const arguments *given, int option, uint32_t min, uint32_t max, uint32_t *value) {
    const char *text = given->options[option];
    if (!text)
        return true;
    char *end = NULL;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || number < min || number > max) {
        usage_error(given->command, "--%s is '%s', but must be a whole number from %u to %u",
                    given->command->options[option].name, text, min, max);
        return false;
    }
    *value = (uint32_t)number;
    return true;
}

bool option_format(const arguments *given, int rate_option, int channels_option, ear_engine_config *config) {
    const char *channels = given->options[channels_option];
    if (channels && (strlen(channels) != 1 || !strchr("1268", *channels))) {
        usage_error(given->command, "--channels is '%s', but must be 1, 2, 6 or 8", channels);
        return false;
    }
    config->channel_count = channels ? (uint32_t)(*channels - '0') : 0;
    return option_number(given, rate_option, 8000, 192000, &config->sample_rate);
}

static int count_options(const command *self) {
    int count = 0;
    while (count < MAX_OPTIONS && self->options[count].name)
        count++;
    return count;
}

static int code_of(const command *self, int row) {
    return self->options[row].letter ? self->options[row].letter : FIRST_ROW_CODE + row;
}

static void print_option(const command_option *option) {
    char letter[] = {'-', option->letter, ',', 0};
    char spelling[64];
    (void)snprintf(spelling, sizeof spelling, "--%s %s", option->name, option->value ? option->value : "");
    (void)printf("  %3s %-16s %s\n", option->letter ? letter : "", spelling, option->help);
}

static void print_help(const command *self) {
    (void)printf("Usage: earshot %s %s\n\n%s.\n%s\nOptions:\n", self->name, self->usage, self->summary,
                 self->details ? self->details : "");
    for (int row = 0; row < count_options(self); row++)
        print_option(&self->options[row]);
    print_option(&(command_option){"help", 'h', NULL, "Print this help"});
}

static bool read_simd(ear_simd *simd) {
    static const char *const names[] = {
        [EAR_SIMD_BEST] = "",     [EAR_SIMD_SCALAR] = "scalar", [EAR_SIMD_SSE2] = "sse2",
        [EAR_SIMD_AVX2] = "avx2", [EAR_SIMD_AVX512] = "avx512", [EAR_SIMD_NEON] = "neon",
    };
    const char *name = getenv("EARSHOT_SIMD");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name ? name : "", names[i]) == 0) {
            *simd = (ear_simd)i;
            return true;
        }
    failure("EARSHOT_SIMD is '%s', but must be scalar, sse2, avx2, avx512 or neon", name);
    return false;
}

int run_command(const command *self, int word_count, char **words) {
    struct option long_options[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[2 * MAX_OPTIONS + 3] = ":h";
    int option_count = count_options(self);
    for (int row = 0; row < option_count; row++) {
        const command_option *option = &self->options[row];
        long_options[row + 1] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL, code_of(self, row)};
        if (option->letter)
            letters[strlen(letters)] = option->letter;
        if (option->letter && option->value)
            letters[strlen(letters)] = ':';
    }

    arguments given = {.command = self};
    for (int code; (code = getopt_long(word_count, words, letters, long_options, NULL)) != -1;) {
        if (code == 'h') {
            print_help(self);
            return EXIT_SUCCESS;
        }
        if (code == ':')
            return usage_error(self, "%s needs a value", words[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_ROW_CODE && !strchr(letters, optopt))
            return usage_error(self, "there is no option '-%c'", optopt);
        if (code == '?')
            return usage_error(self, "there is no option '%s'", words[optind - 1]);
        int row = 0;
        while (code != code_of(self, row))
            row++;
        // An unset variable in a script gives an empty value, or with no quotes the next option as the value.
        if (self->options[row].value && (!*optarg || (optarg == words[optind - 1] && strncmp(optarg, "--", 2) == 0)))
            return usage_error(self, "--%s needs a value", self->options[row].name);
        given.options[row] = self->options[row].value ? optarg : "";
    }
    given.operands = words + optind;
    given.operand_count = word_count - optind;
    if (given.operand_count < self->min_operands)
        return usage_error(self, "an argument is missing");
    if (given.operand_count > self->max_operands)
        return usage_error(self, "'%s' is one argument too many", given.operands[self->max_operands]);
    for (int i = 0; i < given.operand_count; i++)
        if (!*given.operands[i])
            return usage_error(self, "an argument is empty");
    return read_simd(&given.simd) ? self->run(&given) : EXIT_USAGE;
}
