// SPDX-License-Identifier: BSD-3-Clause
// cmocka, with the headers it needs first and the checks it lacks.
#ifndef WATTIF_TESTS_SUPPORT_CHECK_H
#define WATTIF_TESTS_SUPPORT_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

// cmocka's own check of floating-point values rounds to float.
#define assert_near(actual, expected, relative) \
    check_near(actual, expected, relative, #actual, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double relative, const char *what,
                              const char *file, int line)
{
    if (!(actual == expected || fabs(actual - expected) <= relative * fabs(expected))) {
        print_error("%s is %.12g, expected %.12g\n", what, actual, expected);
        _fail(file, line);
    }
}

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

static inline void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text, part);
        _fail(file, line);
    }
}

// Shows the error's text if the call failed.
#define assert_ok(call, err) check_ok(call, err, __FILE__, __LINE__)

static inline void check_ok(wattif_status status, const wattif_error *err, const char *file,
                            int line)
{
    if (status != WATTIF_OK) {
        print_error("failed: %s\n", err->text);
        _fail(file, line);
    }
}

#endif
