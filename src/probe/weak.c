// SPDX-License-Identifier: BSD-3-Clause
// Hides our entry points from programs that only ask whether MPI is there.
//
// A serial program may declare MPI_Init weak and use MPI if its address is not null. The dynamic
// linker binds that reference to us, and the program would go on to call functions that nobody
// defines. So before main, such references are set back to null.
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probe/loader.h"

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers

// Most architectures relocate the dynamic section in place, but not all.
static const void *locate(const struct dl_phdr_info *object, ElfW(Addr) address)
{
    return (const void *)(address < object->dlpi_addr ? object->dlpi_addr + address : address);
}

static const ElfW(Phdr) * segment(const struct dl_phdr_info *object, ElfW(Word) type)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == type) {
            return &object->dlpi_phdr[i];
        }
    }
    return NULL;
}

static void clear_slot(const struct dl_phdr_info *object, ElfW(Addr) slot)
{
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    ElfW(Addr) page = slot & -page_bytes;
    const ElfW(Phdr) *relro = segment(object, PT_GNU_RELRO);
    ElfW(Addr) start = relro ? object->dlpi_addr + relro->p_vaddr : 0;
    bool is_sealed = relro && slot >= start && page < ((start + relro->p_memsz) & -page_bytes);
    if (is_sealed && mprotect((void *)page, page_bytes, PROT_READ | PROT_WRITE) != 0) {
        return;
    }
    *(void **)slot = NULL;
    if (is_sealed) {
        mprotect((void *)page, page_bytes, PROT_READ);
    }
}

static bool exists_only_here(const char *name, ElfW(Addr) slot)
{
    if (strncmp(name + (*name == 'P'), "MPI_", 4) != 0) {
        return false;
    }
    any_function bound = *(any_function *)slot;
    return bound && loader_same_library(bound, (any_function)exists_only_here) &&
           !loader_function(NULL, "", name);
}

static int restore_references(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    const ElfW(Phdr) *dynamic = segment(object, PT_DYNAMIC);
    if (!dynamic) {
        return 0;
    }
    ElfW(Addr) tags[DT_NUM] = {0};
    size_t relative_count = 0; // these come first, and name no symbol
    for (const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + dynamic->p_vaddr);
         entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_RELACOUNT) {
            relative_count = entry->d_un.d_val;
        } else if (entry->d_tag > 0 && entry->d_tag < DT_NUM) {
            tags[entry->d_tag] = entry->d_un.d_ptr;
        }
    }
    const ElfW(Rela) *relocations = locate(object, tags[DT_RELA]);
    const ElfW(Sym) *symbols = locate(object, tags[DT_SYMTAB]);
    const char *names = locate(object, tags[DT_STRTAB]);
    for (size_t i = relative_count; i < tags[DT_RELASZ] / sizeof *relocations; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        ElfW(Addr) slot = object->dlpi_addr + relocations[i].r_offset;
        if (ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF &&
            exists_only_here(names + symbol->st_name, slot)) {
            clear_slot(object, slot);
        }
    }
    return 0;
}

// NOLINTEND(performance-no-int-to-ptr)

__attribute__((constructor)) static void restore_weak_references(void)
{
    dl_iterate_phdr(restore_references, NULL);
}
