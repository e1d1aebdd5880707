// A libFuzzer target for projects. Seed it with tests/project/version1. An input that starts as an audio file does is
// read as the clip of a fixed project, so audio files are seeds too.
#include "project/advice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static char folder[] = "/tmp/earshot-fuzz-XXXXXX";

static const char *path_of(const char *name) {
    static char path[sizeof folder + 32];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void put(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(path_of(name), "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static void remove_folder(void) {
    unlink(path_of("tone.wav"));
    unlink(path_of("clip"));
    unlink(path_of("earshot.yaml"));
    rmdir(folder);
}

static void make_folder(void) {
    static const char tone[44 + 1024] =
        "RIFF\x24\4\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\xbb\0\0\0\x77\1\0\2\0\x10\0data\0\4\0\0\0\x40";
    if (!mkdtemp(folder) || atexit(remove_folder) != 0)
        abort();
    put("tone.wav", tone, sizeof tone);
}

static bool is_audio(const uint8_t *bytes, size_t size) {
    static const char *const starts[] = {"RIF", "RF6", "FOR", "Ogg", "fLa", "ID3"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts && size >= 3; i++)
        if (memcmp(bytes, starts[i], 3) == 0)
            return true;
    return size && bytes[0] == 0xff && (size < 2 || bytes[1] != 0xfe);
}

/// Whether a path in it could lead out of the folder: from the root, by "..", or by either in an escape or in UTF-16.
static bool could_stray(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char before = ascii_lower((char)(i ? bytes[i - 1] : ' '));
        bool within_path = (before >= 'a' && before <= 'z') || before == '*';
        if (!bytes[i] || bytes[i] == '\\' || (bytes[i] == '/' && !within_path) || (bytes[i] == '.' && before == '.'))
            return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char clip_project[] = "events: {e: {play: {clip: clip, loop: true}}}";
    static bool ready;
    if (!ready)
        make_folder();
    ready = true;
    if (is_audio(bytes, size)) {
        put("clip", bytes, size);
        put("earshot.yaml", clip_project, sizeof clip_project - 1);
    } else if (could_stray(bytes, size)) {
        return 0;
    } else {
        unlink(path_of("clip"));
        put("earshot.yaml", bytes, size);
    }
    project source;
    ear_bank *bank = NULL;
    // Whatever the compiler accepts, the bank's own validation must too.
    if (ear_project_open(&source, path_of("earshot.yaml"), NULL) == EAR_OK &&
        (ear_project_advise(&source) != EAR_OK ||
         ear_project_make_bank(&source, &(ear_bank_options){0}, &bank) != EAR_OK))
        abort();
    ear_bank_close(bank);
    ear_project_close(&source);
    return 0;
}
