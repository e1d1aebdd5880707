// The nearest known name or file to a mistyped one.
#include "yaml/document.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

enum { MAX_COMPARED_LENGTH = 100, MAX_COMPARISON_STEPS = 40000000 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/// Insertions, deletions, changes and swaps of neighbours; or more than `limit`, as soon as that is certain.
static size_t edit_distance(reader *self, const char *a, const char *b, size_t limit) {
    size_t a_length = strlen(a), b_length = strlen(b), rows[3][MAX_COMPARED_LENGTH + 1];
    if (a_length > b_length + limit || b_length > a_length + limit)
        return limit + 1;
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], best = row[0] = i;
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
            best = least(best, row[j]);
        }
        self->comparison_steps += b_length;
        if (best > limit)
            return best;
    }
    return rows[a_length % 3][b_length];
}

/// Returns false if it is too long to compare.
static bool fold_case(const char *text, char folded[MAX_COMPARED_LENGTH + 1]) {
    for (size_t i = 0; i <= MAX_COMPARED_LENGTH; i++)
        if (!(folded[i] = ascii_lower(text[i])))
            return true;
    return false;
}

/// Drops every letter that is not plain ASCII, whether its accent is part of it or follows it. Returns whether any
/// followed, as they do in names from older Macs.
static bool drop_accented(const char *text, char plain[MAX_COMPARED_LENGTH + 1]) {
    size_t used = 0;
    bool decomposed = false, after_ascii = false;
    for (size_t length; *text && used < MAX_COMPARED_LENGTH; text += length ? length : 1) {
        uint32_t code;
        length = ear_utf8_decode(text, &code);
        bool mark = (code >= 0x300 && code <= 0x36f) || code == 0x3099 || code == 0x309a;
        decomposed |= mark;
        used -= mark && after_ascii;
        after_ascii = length == 1;
        if (after_ascii)
            plain[used++] = ascii_lower(*text);
    }
    plain[used] = 0;
    return decomposed;
}

static bool only_accents_differ(const char *a, const char *b) {
    char plain_a[MAX_COMPARED_LENGTH + 1], plain_b[MAX_COMPARED_LENGTH + 1];
    return drop_accented(a, plain_a) != drop_accented(b, plain_b) && *plain_a && strcmp(plain_a, plain_b) == 0;
}

bool ear_reader_can_suggest(const reader *self) {
    return self->comparison_steps < MAX_COMPARISON_STEPS && self->error_count < READER_MAX_ERRORS;
}

void ear_suggestion_offer(reader *self, suggestion *search, const char *name) {
    char typed[MAX_COMPARED_LENGTH + 1], known[MAX_COMPARED_LENGTH + 1];
    self->comparison_steps += 16 + 4 * strnlen(name, MAX_COMPARED_LENGTH);
    if (!*name || !fold_case(search->typed, typed) || !fold_case(name, known))
        return;
    size_t length = strlen(typed), limit = least((length + 2) / 3, 4);
    size_t distance = only_accents_differ(typed, known) ? 0 : edit_distance(self, typed, known, limit);
    if (distance > limit) {
        // "volume" for "volume_db", or "steps.wav" for "footsteps.wav": a worse guess than any slip of the fingers.
        if (least(length, strlen(known)) < 3 || !(strstr(known, typed) || strstr(typed, known)))
            return;
        distance = 4 + (length > strlen(known) ? length - strlen(known) : strlen(known) - length);
        distance += strncmp(typed, known, 3) != 0 ? MAX_COMPARED_LENGTH : 0;
    }
    if (!search->best || distance < search->distance) {
        search->best = name;
        search->distance = distance;
    }
}

bool ear_is_invisible(uint32_t code) {
    return code == 0xa0 || code == 0x200b || code == 0x200e || code == 0x200f || (code >= 0x202a && code <= 0x202f) ||
           code == 0x2060 || code == 0x3000 || code == 0xfeff;
}

/// Without this, a name that is refused could look just like the one that is suggested.
static const char *invisible_hint(reader *self, const char *text) {
    for (size_t length; *text; text += length ? length : 1) {
        uint32_t code = 0;
        length = ear_utf8_decode(text, &code);
        if (ear_is_invisible(code))
            return ear_reader_format(self, "; it has an invisible character, U+%04X", (unsigned)code);
    }
    return "";
}

const char *ear_suggestion_text(reader *self, const suggestion *search) {
    const char *invisible = invisible_hint(self, search->typed);
    if (!search->best)
        return invisible;
    return ear_reader_format(self, "%s; did you mean '%s'%s?", invisible, search->best,
                             only_accents_differ(search->typed, search->best)
                                 ? ", whose accents are other Unicode characters (NFC against NFD)"
                                 : "");
}

const char *ear_key_suggestion_text(reader *self, const suggestion *search) {
    return strchr(search->typed, ':')
               ? ear_reader_format(self, "%s; put a space after the colon", invisible_hint(self, search->typed))
               : ear_suggestion_text(self, search);
}

/// The entry of a folder that is nearest to `name`, or NULL.
static const char *nearest_entry(reader *self, const char *folder, const char *name) {
    char best[MAX_COMPARED_LENGTH + 1];
    suggestion search = {.typed = name};
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing)
        return NULL;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] == '.')
            continue;
        ear_suggestion_offer(self, &search, entry->d_name);
        if (search.best == entry->d_name)
            search.best = memcpy(best, entry->d_name, strlen(entry->d_name) + 1);
    }
    closedir(listing);
    return search.best ? ear_reader_copy(self, best, strlen(best)) : NULL;
}

const char *ear_suggest_file(reader *self, const char *path) {
    if (!ear_reader_can_suggest(self) || strlen(path) > 1024)
        return "";
    const char *found = "";
    for (const char *part = path; *part;) {
        size_t length = strcspn(part, "/");
        const char *name = ear_reader_copy(self, part, length), *slash = part[length] ? "/" : "";
        if (access(ear_reader_format(self, "%s%s%s", found, name, slash), F_OK) != 0)
            name = nearest_entry(self, found, name);
        if (!name)
            return "";
        found = ear_reader_format(self, "%s%s%s", found, name, slash);
        part += length + strlen(slash);
    }
    return strcmp(found, path) == 0 ? "" : ear_suggestion_text(self, &(suggestion){.typed = path, .best = found});
}
