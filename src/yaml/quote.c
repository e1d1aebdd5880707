#include "yaml/quote.h"

#include "yaml/reader.h"

#include <stdio.h>
#include <string.h>

void ear_yaml_quote(const char *text, void (*write)(void *user, const char *bytes, size_t size), void *user) {
    if (*text && *text != '-' && !text[strspn(text, YAML_PLAIN_CHARACTERS "-")]) {
        write(user, text, strlen(text));
        return;
    }
    write(user, "\"", 1);
    for (size_t length; *text; text += length ? length : 1) {
        uint32_t code = 0;
        char escape[8];
        length = ear_utf8_decode(text, &code);
        // YAML takes some of these for line breaks, and forbids the rest.
        bool hidden = code < ' ' || (code >= 0x7f && code <= 0x9f) || code == 0x2028 || code == 0x2029 ||
                      code == 0xfeff || code == 0xfffe || code == 0xffff;
        if (code == '"' || code == '\\')
            write(user, "\\", 1);
        if (hidden)
            write(user, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", length ? code & 0xffff : 0xfffd));
        else
            write(user, text, length);
    }
    write(user, "\"", 1);
}
