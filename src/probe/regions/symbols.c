// SPDX-License-Identifier: BSD-3-Clause
// Names for the addresses of this process's functions, from the symbol tables of its files.
//
// dladdr knows no static functions, and takes a lock that the program may be holding.
#include "probe/regions/symbols.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"
#include "base/text.h"
#include "probe/regions/names.h"

struct mapping {
    uintptr_t start;
    uintptr_t end;
    uint64_t offset;
    const char *path;
};

struct image {
    const char *bytes;
    size_t size;
};

static struct map names; // by address

static int compare_addresses(const void *a, const void *b)
{
    return (*(const uintptr_t *)a > *(const uintptr_t *)b) -
           (*(const uintptr_t *)a < *(const uintptr_t *)b);
}

const char *symbols_name(uintptr_t address)
{
    const uint64_t *name = map_find(&names, address);
    return name ? (const char *)(uintptr_t)*name : NULL; // NOLINT(performance-no-int-to-ptr)
}

static void remember(uintptr_t address, char *name)
{
    if (name && !map_put(&names, address, (uintptr_t)name)) {
        free(name);
    }
} // NOLINT(clang-analyzer-unix.Malloc): the map keeps it

// NULL unless all of the array is in the file.
static const void *array_at(struct image image, uint64_t offset, uint64_t count, size_t item_size)
{
    bool fits = offset <= image.size && count <= (image.size - offset) / item_size;
    return fits && (item_size == 1 || offset % sizeof(void *) == 0) ? image.bytes + offset : NULL;
}

// What was added to the file's addresses when it was loaded.
static uintptr_t load_bias(struct image image, const ElfW(Ehdr) * header,
                           const struct mapping *mapping)
{
    const ElfW(Phdr) *segments =
        array_at(image, header->e_phoff, header->e_phnum, sizeof *segments);
    uintptr_t file_start = mapping->start - mapping->offset;
    for (size_t i = 0; segments && i < header->e_phnum; i++) {
        const ElfW(Phdr) *segment = &segments[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            mapping->offset < segment->p_offset + segment->p_filesz) {
            return file_start + segment->p_offset - segment->p_vaddr;
        }
    }
    return file_start;
}

static void search_table(struct image image, const ElfW(Shdr) * table, const ElfW(Shdr) * strings,
                         uintptr_t bias, const uintptr_t *wanted, size_t wanted_count)
{
    size_t count = table->sh_size / sizeof(ElfW(Sym));
    const ElfW(Sym) *symbols = array_at(image, table->sh_offset, count, sizeof *symbols);
    const char *texts = array_at(image, strings->sh_offset, strings->sh_size, 1);
    if (!symbols || !texts || strings->sh_size == 0 || texts[strings->sh_size - 1] != '\0') {
        return;
    }
    // An undefined symbol counts too: without PIE, a library function's address may be its stub.
    for (size_t i = 0; i < count; i++) {
        uintptr_t address = bias + symbols[i].st_value;
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
            symbols[i].st_name < strings->sh_size &&
            bsearch(&address, wanted, wanted_count, sizeof address, compare_addresses) &&
            !symbols_name(address)) {
            char *name = name_demangled(texts + symbols[i].st_name);
            if (name) {
                name_abridge(name);
            }
            remember(address, name);
        }
    }
}

// Returns the bias.
static uintptr_t search_image(struct image image, const struct mapping *mapping,
                              const uintptr_t *wanted, size_t count)
{
    const ElfW(Ehdr) *header = array_at(image, 0, 1, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) {
        return mapping->start - mapping->offset;
    }
    uintptr_t bias = load_bias(image, header, mapping);
    const ElfW(Shdr) *sections =
        array_at(image, header->e_shoff, header->e_shnum, sizeof *sections);
    for (size_t i = 0; sections && i < header->e_shnum; i++) {
        const ElfW(Shdr) *table = &sections[i];
        if ((table->sh_type == SHT_SYMTAB || table->sh_type == SHT_DYNSYM) &&
            table->sh_link < header->e_shnum) {
            search_table(image, table, &sections[table->sh_link], bias, wanted, count);
        }
    }
    return bias;
}

static void search_file(const struct mapping *mapping, const uintptr_t *wanted, size_t count)
{
    uintptr_t bias = mapping->start - mapping->offset;
    int file = open(mapping->path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        struct stat status;
        size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
        void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
        close(file);
        if (bytes != MAP_FAILED) {
            bias = search_image((struct image){bytes, size}, mapping, wanted, count);
            munmap(bytes, size);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!symbols_name(wanted[i])) {
            remember(wanted[i], text_format("%s+0x%" PRIxPTR, strrchr(mapping->path, '/') + 1,
                                            wanted[i] - bias));
        }
    }
}

// "START-END PERMISSIONS OFFSET DEVICE INODE PATH"; false unless it maps a file.
static bool parse_mapping(char *line, struct mapping *mapping)
{
    line[strcspn(line, "\n")] = '\0';
    mapping->path = strchr(line, '/');
    mapping->start = strtoull(line, &line, 16);
    mapping->end = strtoull(line + 1, &line, 16);
    mapping->offset = strtoull(line + sizeof " r-xp", NULL, 16);
    return mapping->path;
}

void symbols_learn(uintptr_t *addresses, size_t count)
{
    size_t unknown = 0;
    for (size_t i = 0; i < count; i++) {
        if (!symbols_name(addresses[i])) {
            addresses[unknown++] = addresses[i];
        }
    }
    if (unknown == 0) {
        return;
    }
    // The process's own list is empty once its main thread has left.
    FILE *maps = fopen("/proc/thread-self/maps", "re");
    maps = maps ? maps : fopen("/proc/self/maps", "re");
    if (!maps) {
        return;
    }
    qsort(addresses, unknown, sizeof *addresses, compare_addresses);
    char *line = NULL;
    size_t size = 0;
    for (size_t next = 0; next < unknown && getline(&line, &size, maps) > 0;) {
        struct mapping mapping;
        if (!parse_mapping(line, &mapping)) {
            continue;
        }
        size_t first = next;
        for (; next < unknown && addresses[next] < mapping.end; next++) {
            first += addresses[next] < mapping.start;
        }
        if (first < next) {
            search_file(&mapping, addresses + first, next - first);
        }
    }
    free(line);
    fclose(maps);
}

void symbols_forget(void)
{
    names = (struct map){0};
}
