// SPDX-License-Identifier: BSD-3-Clause
// Touching our own libraries' pages.
#include "probe/own_pages.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>

static int touch_if_ours(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (size_t i = 0; strstr(object->dlpi_name, "libwattif") && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        bool is_readable = segment->p_type == PT_LOAD && (segment->p_flags & PF_R);
        for (uintptr_t at = start; is_readable && at < start + segment->p_memsz;
             at = (at | (SMALLEST_PAGE_BYTES - 1)) + 1) {
            (void)*(const volatile char *)at; // NOLINT(performance-no-int-to-ptr)
        }
    }
    return 0;
}

void own_pages_touch(void)
{
    dl_iterate_phdr(touch_if_ours, NULL);
}
