// SPDX-License-Identifier: BSD-3-Clause
// Made-up sysfs trees, and runs on them by a made-up clock.
#ifndef WATTIF_TESTS_METERS_TREE_H
#define WATTIF_TESTS_METERS_TREE_H

#include "sense/node/watch.h"
#include "support/check.h"

#define RANGE_UJ 262143328850.0
#define START_SECONDS 1.7e9

// Each test starts in an empty folder that stands for /sys, with no variable of a job set.
int tree_make(void **state);
int tree_remove(void **state);
#define TREE_TEST(name) cmocka_unit_test_setup_teardown(name, tree_make, tree_remove)

// Writes a line in place, with the folders above it.
void put(const char *path, const char *format, ...) PRINTF_LIKE(2, 3);

// NULL unsets it.
void set_variable(const char *name, const char *value);

// `zone` is "0" or "0:1".
void put_zone(const char *zone, const char *name, double joules);
void put_joules(const char *zone, double joules);

void start(double interval_seconds);
// Lets the time pass, with every tick that is asked for. `load`, which may be NULL, is told the
// time since the start before each.
void pass(double seconds, void (*load)(double seconds));
// Lets the time pass without a tick.
void freeze(double seconds);
// The run is valid until the test ends or starts another.
const struct run *finish(void);

// These look at the finished run. A NULL meter means the total.
const struct value *energy(const char *meter);
const char *fact(const char *key); // "" if there is none
const struct run_series *series(const char *device, const char *name);
bool warns(const char *part);

#define assert_total(joules, expected_source, covers) \
    do { \
        assert_near(energy(NULL)->number, joules, 1e-6); \
        assert_int_equal(energy(NULL)->source, expected_source); \
        assert_string_equal(fact(FACT_COVERS), covers); \
    } while (0)

#define assert_unavailable(meter, reason) \
    do { \
        assert_int_equal(energy(meter)->source, SOURCE_UNAVAILABLE); \
        assert_true(isnan(energy(meter)->number)); \
        assert_contains(energy(meter)->note, reason); \
    } while (0)

#endif
