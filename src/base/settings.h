// SPDX-License-Identifier: BSD-3-Clause
// Settings as rows of a table, which drives parsing, range checks, defaults and documentation.
#ifndef WATTIF_BASE_SETTINGS_H
#define WATTIF_BASE_SETTINGS_H

#include <math.h>
#include <stdint.h>

#include "base/curve.h"
#include "base/units.h"

enum { LIST_MOST = 64, SETTING_TEXT_BYTES = 1024 };

struct count_list {
    uint32_t count;
    uint32_t items[LIST_MOST];
};

// The C type of the field, and how "auto" looks in it.
enum setting_type {
    SETTING_QUANTITY, // double; NAN
    SETTING_COUNT,    // uint32_t; 0
    SETTING_CHOICE,   // an enum, in the order of `choices`
    SETTING_SWITCH,   // bool
    SETTING_LIST,     // struct count_list, written 8x8x8 or [8, 8, 8]; empty
    SETTING_TEXT,     // char[SETTING_TEXT_BYTES]; empty
    SETTING_CURVE,    // struct curve; empty
};

struct setting {
    const char *key;
    enum setting_type type;
    enum unit unit;
    size_t offset;
    const char *initial; // a value, "auto", or NULL if it must be given
    double least;
    double most;
    const char *choices; // "a|b|c"; an entry "b/x" has x as a second spelling
    const char *help;
};

struct settings {
    const struct setting *rows;
    size_t count;
};

void settings_reset(const struct settings *table, void *object);

// Ignores letter case, and takes '-' for '_'. An unknown key is an error that names the nearest.
wattif_status settings_find(const struct settings *table, const char *key,
                            const struct setting **out, wattif_error *err);

// The error starts with the key. The field changes only on success.
wattif_status setting_parse(const struct setting *setting, void *object, const char *text,
                            wattif_error *err);

// Finds, then parses.
wattif_status settings_assign(const struct settings *table, void *object, const char *key,
                              const char *text, wattif_error *err);

bool setting_is_auto(const struct setting *setting, const void *object);
struct label setting_format(const struct setting *setting, const void *object);

// "a, b or c"
struct label setting_choices(const struct setting *setting);

static inline double quantity_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

static inline uint32_t count_or(uint32_t value, uint32_t otherwise)
{
    return value ? value : otherwise;
}

#endif
