// SPDX-License-Identifier: BSD-3-Clause
// Hides our entry points from programs that only ask whether MPI is there.
//
// A serial program may declare MPI_Init weak and use MPI if its address is not null. The dynamic
// linker binds that reference to us, and the program would go on to call functions that nobody
// defines. So before main, such references are set back to null.
#include <string.h>

#include "probe/imports.h"
#include "probe/loader.h"

static void restore_reference(const struct import *import, void *unused)
{
    (void)unused;
    const char *name = import->name;
    if (import->is_weak && strncmp(name + (*name == 'P'), "MPI_", 4) == 0 && *import->slot &&
        loader_same_library(*import->slot, (any_function)restore_reference) &&
        !loader_function(NULL, "", name)) {
        import_set(import, NULL);
    }
}

static int restore_references(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    imports_visit(object, false, restore_reference, unused);
    return 0;
}

__attribute__((constructor)) static void restore_weak_references(void)
{
    dl_iterate_phdr(restore_references, NULL);
}
