// SPDX-License-Identifier: BSD-3-Clause
// Taking functions from a shared library that was opened at run time.
#ifndef WATTIF_BASE_LIBRARY_H
#define WATTIF_BASE_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

// `function` is the address of a pointer to a function, which becomes NULL if there is none.
static inline bool library_find(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

#endif
