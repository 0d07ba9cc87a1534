// SPDX-License-Identifier: BSD-3-Clause
// Arrays that grow.
#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted <= *capacity) {
        return true;
    }
    if (wanted > SIZE_MAX / 2 / item_size) {
        return false;
    }
    size_t larger = MAX(wanted, *capacity + *capacity / 2 + 4);
    char *memory = NULL;
    memcpy(&memory, items, sizeof memory);
    memory = realloc(memory, larger * item_size);
    if (!memory) {
        return false;
    }
    memset(memory + *capacity * item_size, 0, (larger - *capacity) * item_size);
    memcpy(items, &memory, sizeof memory);
    *capacity = larger;
    return true;
}
