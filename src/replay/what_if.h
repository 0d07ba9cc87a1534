// SPDX-License-Identifier: BSD-3-Clause
// The machines of a what-if table: each given machine under each combination of varied settings.
#ifndef WATTIF_REPLAY_WHAT_IF_H
#define WATTIF_REPLAY_WHAT_IF_H

#include "network/machine.h"

enum { WHAT_IF_MOST = 1000, WHAT_IF_MOST_KEYS = 8 };

struct varied_setting {
    const struct setting *setting;
    ARRAY(char *) values;
};

// Zeroed, it is empty.
struct what_ifs {
    ARRAY(const char *) names;
    ARRAY(struct machine) machines;
    struct varied_setting varied[WHAT_IF_MOST_KEYS];
    size_t varied_count;
};

// Machines are added first. `name` is as for machine_load, and must outlive the table.
wattif_status what_ifs_add_machine(struct what_ifs *table, const char *name, struct notes *notes,
                                   wattif_error *err);
// "KEY=VALUE", on every machine.
wattif_status what_ifs_set(struct what_ifs *table, const char *assignment, wattif_error *err);
// "KEY=A,B,C". Commas inside brackets belong to a value.
wattif_status what_ifs_vary(struct what_ifs *table, const char *assignment, wattif_error *err);
void what_ifs_clear(struct what_ifs *table);

size_t what_ifs_count(const struct what_ifs *table);

struct what_if {
    const char *name;
    const char *values[WHAT_IF_MOST_KEYS];
    struct machine machine;
};

// The last varied setting changes fastest.
void what_ifs_get(const struct what_ifs *table, size_t row, struct what_if *out);

#endif
