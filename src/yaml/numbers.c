// Numbers to and from text, with their units, whatever the locale.
#include "base/memory.h"
#include "yaml/fields.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 80, MAX_EXPONENT = 9999, MAX_UNIT = 64 };

/// Other ways to write a unit, each with the power of ten that it stands for.
static const struct {
    const char *unit, *written;
    int exponent;
} unit_spellings[] = {
    {"s", "ms", -3},   {"s", "sec", 0},    {"s", "secs", 0},     {"s", "second", 0}, {"s", "seconds", 0},
    {"Hz", "kHz", 3},  {"m", "cm", -2},    {"m", "km", 3},       {"m", "metres", 0}, {"m", "meters", 0},
    {"cents", "c", 0}, {"cents", "ct", 0}, {"cents", "cent", 0}, {"deg", "°", 0},    {"deg", "degrees", 0},
};

/// A number as digits times a power of ten, which strtod() reads with no decimal point and so in no locale.
typedef struct decimal {
    bool negative;
    char digits[MAX_DIGITS + 1];
    int exponent;
    const char *unit;
} decimal;

static bool skip(const char **text, const char *start) {
    size_t length = strlen(start);
    if (strncmp(*text, start, length) != 0)
        return false;
    *text += length;
    return true;
}

static const char *after_spaces(const char *text) {
    // The last two are the no-break spaces that word processors put before a unit.
    while (skip(&text, " ") || skip(&text, "\t") || skip(&text, "\xc2\xa0") || skip(&text, "\xe2\x80\xaf")) {
    }
    return text;
}

/// Takes a plus, a hyphen, a minus sign or an en dash, and returns whether it was negative.
static bool skip_sign(const char **text) {
    return !skip(text, "+") && (skip(text, "-") || skip(text, "\xe2\x88\x92") || skip(text, "\xe2\x80\x93"));
}

static bool parse_decimal(const yaml_node *node, decimal *number) {
    const char *text = node->kind == NODE_SCALAR ? after_spaces(node->text) : "";
    *number = (decimal){.negative = skip_sign(&text)};
    size_t count = 0;
    for (bool fraction = false; ascii_is_digit(*text) || (*text == '.' && !fraction); text++) {
        if (*text == '.') {
            fraction = true;
        } else if (count == MAX_DIGITS) {
            return false;
        } else {
            number->digits[count++] = *text;
            number->exponent -= fraction;
        }
    }
    if (ascii_lower(*text) == 'e') {
        const char *rest = text + 1;
        int sign = skip_sign(&rest) ? -1 : 1, power = 0;
        for (; ascii_is_digit(*rest); text = ++rest)
            power = power > MAX_EXPONENT ? power : power * 10 + (*rest - '0');
        number->exponent += sign * power;
    }
    number->unit = after_spaces(text);
    return count > 0;
}

static bool apply_unit(decimal *number, const char *unit) {
    char written[MAX_UNIT];
    size_t length = strlen(number->unit);
    while (length && number->unit[length - 1] == ' ')
        length--;
    if (!length || !unit || length >= sizeof written)
        return !length;
    memcpy(written, number->unit, length);
    written[length] = 0;
    for (size_t i = 0; i < COUNT_OF(unit_spellings); i++) {
        if (ear_names_match(unit_spellings[i].unit, unit) && ear_names_match(unit_spellings[i].written, written)) {
            number->exponent += unit_spellings[i].exponent;
            return true;
        }
    }
    return ear_names_match(unit, written);
}

static double value_of(const decimal *number) {
    char text[MAX_DIGITS + 16];
    if (number->exponent)
        (void)snprintf(text, sizeof text, "%se%d", number->digits, number->exponent);
    double value = strtod(number->exponent ? text : number->digits, NULL);
    return number->negative && value != 0 ? -value : value;
}

static bool read_decimal(reader *self, const yaml_node *node, const char *what, const char *unit, decimal *number) {
    bool parsed = parse_decimal(node, number);
    if (parsed && apply_unit(number, unit))
        return true;
    const char *found = ear_yaml_describe(self, node);
    if (parsed && number->unit[0] == ',' && ascii_is_digit(number->unit[1]))
        return ear_reader_error(self, node, "%s: %s has a comma; write a decimal point, and nothing between thousands",
                                what, found);
    if (!parsed || ascii_is_digit(number->unit[0]) || strchr(".,:_", number->unit[0]))
        return ear_reader_error(self, node, "%s must be a number, not %s", what, found);
    if (unit)
        return ear_reader_error(self, node, "%s: %s has the wrong unit; it is in %s", what, found,
                                strcmp(unit, "s") == 0 ? "seconds (s or ms)" : unit);
    return ear_reader_error(self, node, "%s takes a plain number with no unit, not %s", what, found);
}

static number_text bound_text(double bound) {
    return fabs(bound) <= FLT_MAX && (float)bound == bound ? ear_float_text((float)bound) : ear_double_text(bound);
}

static bool out_of_range(reader *self, const yaml_node *node, const char *what, quantity allowed) {
    return ear_reader_error(self, node, "%s: %s is out of range; it may be from %s to %s%s%s", what,
                            ear_yaml_describe(self, node), bound_text(allowed.min).text, bound_text(allowed.max).text,
                            allowed.unit ? " " : "", allowed.unit ? allowed.unit : "");
}

bool ear_read_number(reader *self, const yaml_node *node, const char *what, quantity allowed, double *value) {
    decimal number;
    if (!read_decimal(self, node, what, allowed.unit, &number))
        return false;
    if (allowed.min == 0 && allowed.max == 0)
        allowed = (quantity){allowed.unit, -FLT_MAX, FLT_MAX};
    double read = value_of(&number);
    // A bound may have been a float, a little to either side of the decimal that people know it by.
    if (read < allowed.min - fabs(allowed.min) * 6e-8 || read > allowed.max + fabs(allowed.max) * 6e-8)
        return out_of_range(self, node, what, allowed);
    *value = fmin(fmax(read, allowed.min), allowed.max);
    return true;
}

bool ear_read_float(reader *self, const yaml_node *node, const char *what, quantity allowed, float *value) {
    double read = 0;
    if (!ear_read_number(self, node, what, allowed, &read))
        return false;
    *value = (float)read;
    return true;
}

bool ear_read_integer(reader *self, const yaml_node *node, const char *what, quantity allowed, uint64_t *value) {
    decimal number;
    if (!read_decimal(self, node, what, allowed.unit, &number))
        return false;
    size_t count = strlen(number.digits);
    for (; number.exponent < 0 && count && number.digits[count - 1] == '0'; number.exponent++)
        number.digits[--count] = 0;
    if (number.exponent < 0 && count)
        return ear_reader_error(self, node, "%s must be a whole number, not %s", what, ear_yaml_describe(self, node));
    errno = 0;
    uint64_t read = count ? strtoull(number.digits, NULL, 10) : 0;
    bool fits = errno == 0 && (!number.negative || !read);
    for (; fits && read && number.exponent > 0; number.exponent--)
        fits = !__builtin_mul_overflow(read, 10, &read);
    if (allowed.min == 0 && allowed.max == 0)
        allowed.max = (double)UINT64_MAX;
    if (!fits || (double)read < allowed.min || (double)read > allowed.max)
        return out_of_range(self, node, what, allowed);
    *value = read;
    return true;
}

static number_text shortest_text(double value, bool single) {
    number_text result = {0};
    for (int digits = 6; digits <= DBL_DECIMAL_DIG; digits++) {
        // Whole numbers that people would write in full are not worth an exponent.
        bool whole = fabs(value) < 1e15 && value == floor(value);
        (void)snprintf(result.text, sizeof result.text, "%.*g", whole ? 15 : digits, value == 0 ? 0 : value);
        if (single ? strtof(result.text, NULL) == (float)value : strtod(result.text, NULL) == value)
            break;
    }
    // The locale's decimal point may be a comma, or several bytes.
    char *point = result.text + strspn(result.text, "-0123456789");
    if (isfinite(value) && *point && *point != 'e') {
        const char *fraction = point + strcspn(point, "0123456789");
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    return result;
}

number_text ear_float_text(float value) {
    return shortest_text(value, true);
}

number_text ear_double_text(double value) {
    return shortest_text(value, false);
}
