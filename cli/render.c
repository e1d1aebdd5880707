// earshot render: a scene to an audio file.
#include "cli.h"

static int run(const arguments *given) {
    return failure("cannot render '%s': this build has no scene player", given->operands[0]);
}

const command render_command = {
    .name = "render",
    .usage = "SCENE -o OUT",
    .summary = "Mix a scene to an audio file",
    .min_operands = 1,
    .max_operands = 1,
    .options = {{"output", 'o', "OUT", "The file to write"}},
    .run = run,
};
