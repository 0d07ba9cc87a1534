// SPDX-License-Identifier: BSD-3-Clause
// The slots in which the dynamic linker has left the addresses that a loaded object uses.
#ifndef WATTIF_PROBE_IMPORTS_H
#define WATTIF_PROBE_IMPORTS_H

#include <link.h>
#include <stdbool.h>

#include "probe/calls.h"

struct import {
    const struct dl_phdr_info *object;
    const char *name;
    any_function *slot;
    bool is_weak;
};

typedef void import_visitor(const struct import *import, void *data);

// Those of the procedure linkage table come only `with_calls`.
void imports_visit(const struct dl_phdr_info *object, bool with_calls, import_visitor *visit,
                   void *data);
bool import_set(const struct import *import, any_function target);

// Makes the library that holds `member`, and no other, call `target` for `name`. False if it makes
// no such call.
bool imports_redirect(any_function member, const char *name, any_function target);

#endif
