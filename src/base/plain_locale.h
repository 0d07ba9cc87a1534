// SPDX-License-Identifier: BSD-3-Clause
// Our guests run in programs that may have chosen a decimal comma, or a Turkish lower case.
#ifndef WATTIF_BASE_PLAIN_LOCALE_H
#define WATTIF_BASE_PLAIN_LOCALE_H

#include <locale.h>
#include <stdlib.h>

// Gives this thread the C locale, until the result is passed to uselocale. That locale is built
// into the C library, so nothing is allocated.
static inline locale_t plain_locale_enter(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline double plain_strtod(const char *text, char **end)
{
    locale_t programs = plain_locale_enter();
    double number = strtod(text, end);
    uselocale(programs);
    return number;
}

#endif
