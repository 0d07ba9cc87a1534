// SPDX-License-Identifier: BSD-3-Clause
// The store's schema, as the steps that lead to it.
#ifndef WATTIF_STORE_SCHEMA_H
#define WATTIF_STORE_SCHEMA_H

enum { SCHEMA_APPLICATION_ID = 0x77617474 }; // "watt"

// Script N takes a store from user_version N to N + 1. A script that has been released never
// changes: add another.
extern const char *const schema_migrations[];
extern const int schema_version;

#endif
