// A libFuzzer target for the edits that "Save mix" makes. Seed it with projects that have the buses `a` and `b`.
#include "yaml/edit.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const yaml_change changes[] = {
        {{{"buses", 0}, {"a", 0}, {"volume_db", 0}}, 3, .number = -1.5f, .unit = "dB"},
        {{{"buses", 0}, {"b", 0}, {"mute", 0}}, 3, .boolean = true, .number = 1},
        {{{"buses", 0}, {"b", 0}, {"effects", 0}, {NULL, 0}, {"time", 0}}, 5, .number = 0.1f, .unit = "s"},
    };
    yaml_text text = {malloc(size + 1), size};
    if (!text.bytes)
        return 0;
    memcpy(text.bytes, bytes, size);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        ear_yaml_set(&text, &changes[i]);
    free(text.bytes);
    return 0;
}
