// cmocka, with the headers that it needs first and a comparison of real numbers that NaN fails.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_between(value, low, high) check_between((value), (low), (high), #value, __FILE__, __LINE__)
#define assert_near(value, want, tolerance) check_near((value), (want), (tolerance), #value, __FILE__, __LINE__)
#define assert_below(value, limit) assert_between(value, -INFINITY, limit)
#define assert_above(value, limit) assert_between(value, limit, INFINITY)

static inline void check_between(double got, double low, double high, const char *text, const char *file, int line) {
    if (!(got >= low && got <= high)) {
        print_error("%s is %.9g, not within %.9g to %.9g\n", text, got, low, high);
        _fail(file, line);
    }
}

static inline void check_near(double got, double want, double tolerance, const char *text, const char *file, int line) {
    check_between(got, want - tolerance, want + tolerance, text, file, line);
}
