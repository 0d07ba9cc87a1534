// SPDX-License-Identifier: BSD-3-Clause
// Walks a loaded object's relocations, and rewrites their slots.
#include "probe/imports.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/array.h"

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

bool import_set(const struct import *import, any_function target)
{
    const struct dl_phdr_info *object = import->object;
    ElfW(Addr) slot = (ElfW(Addr))import->slot;
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    ElfW(Addr) page = slot & -page_bytes;
    const ElfW(Phdr) *relro = segment(object, PT_GNU_RELRO);
    ElfW(Addr) start = relro ? object->dlpi_addr + relro->p_vaddr : 0;
    bool is_sealed = relro && slot >= start && page < ((start + relro->p_memsz) & -page_bytes);
    if (is_sealed && mprotect((void *)page, page_bytes, PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
    *import->slot = target;
    if (is_sealed) {
        mprotect((void *)page, page_bytes, PROT_READ);
    }
    return true;
}

void imports_visit(const struct dl_phdr_info *object, bool with_calls, import_visitor *visit,
                   void *data)
{
    const ElfW(Phdr) *dynamic = segment(object, PT_DYNAMIC);
    if (!dynamic) {
        return;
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
    const ElfW(Sym) *symbols = locate(object, tags[DT_SYMTAB]);
    const char *names = locate(object, tags[DT_STRTAB]);
    const struct {
        const ElfW(Rela) * rows;
        size_t first;
        size_t bytes;
    } tables[] = {
        {locate(object, tags[DT_RELA]), relative_count, tags[DT_RELASZ]},
        {locate(object, tags[DT_JMPREL]), 0,
         with_calls && tags[DT_PLTREL] == DT_RELA ? tags[DT_PLTRELSZ] : 0},
    };
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        const ElfW(Rela) *rows = tables[table].rows;
        for (size_t i = tables[table].first; i < tables[table].bytes / sizeof *rows; i++) {
            const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(rows[i].r_info)];
            if (symbol->st_shndx == SHN_UNDEF) {
                visit(&(struct import){object, names + symbol->st_name,
                                       (any_function *)(object->dlpi_addr + rows[i].r_offset),
                                       ELF64_ST_BIND(symbol->st_info) == STB_WEAK},
                      data);
            }
        }
    }
}

// NOLINTEND(performance-no-int-to-ptr)

struct redirection {
    const struct link_map *library;
    const char *name;
    any_function target;
    bool is_made;
};

static void redirect_import(const struct import *import, void *data)
{
    struct redirection *redirection = data;
    if (strcmp(import->name, redirection->name) == 0) {
        redirection->is_made |= import_set(import, redirection->target);
    }
}

static int redirect_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    const struct redirection *redirection = data;
    if (object->dlpi_addr == redirection->library->l_addr) {
        imports_visit(object, true, redirect_import, data);
    }
    return 0;
}

bool imports_redirect(any_function member, const char *name, any_function target)
{
    Dl_info info;
    void *library = NULL;
    if (!dladdr1((void *)member, &info, &library, RTLD_DL_LINKMAP)) {
        return false;
    }
    struct redirection redirection = {library, name, target, false};
    dl_iterate_phdr(redirect_object, &redirection);
    return redirection.is_made;
}
