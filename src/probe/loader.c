// SPDX-License-Identifier: BSD-3-Clause
// Asks the dynamic linker which MPI is here, and loads the probe for its ABI.
#include "probe/loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/error.h"
#include "probe/guest.h"
#include "record/size_limit.h"

static char version[16384];

struct search {
    size_t skip;
    char path[PATH_MAX];
};

// The path is copied out because dlopen must not be called from here.
static int take_path(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    if (search->skip-- > 0) {
        return 0;
    }
    snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
    return 1;
}

static void *library_defining(const char *symbol)
{
    struct search search;
    for (size_t i = 0; search.skip = i, dl_iterate_phdr(take_path, &search); i++) {
        void *object = dlopen(*search.path ? search.path : NULL, RTLD_LAZY | RTLD_NOLOAD);
        if (!object) {
            continue;
        }
        void *address = dlsym(object, symbol);
        dlclose(object);
        Dl_info owner;
        if (address && dladdr(address, &owner)) {
            void *library = dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
            if (library) {
                return library;
            }
        }
    }
    return NULL;
}

// Neither name is one of ours. The second finds the serial stand-ins that some packages bring.
void *loader_find_mpi(void)
{
    void *mpi = library_defining("PMPI_Comm_rank");
    return mpi ? mpi : library_defining("MPI_Comm_rank");
}

any_function loader_function(void *mpi, const char *prefix, const char *name)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%s", prefix, name);
    void *address = dlsym(RTLD_NEXT, symbol);
    if (!address && mpi) {
        address = dlsym(mpi, symbol);
    }
    dlerror(); // the program may look for errors of its own
    return (any_function)address;
}

bool loader_same_library(any_function one, any_function other)
{
    Dl_info first;
    Dl_info second;
    return one == other || (dladdr((void *)one, &first) && dladdr((void *)other, &second) &&
                            first.dli_fbase == second.dli_fbase);
}

PRINTF_LIKE(2, 3) static void leave_note(const char *spool, const char *format, ...)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/XXXXXX" SPOOL_NOTE_SUFFIX, spool);
    int file = mkstemps(path, sizeof SPOOL_NOTE_SUFFIX - 1);
    if (file >= 0) {
        va_list args;
        va_start(args, format);
        struct size_limit_guard guard = size_limit_enter();
        vdprintf(file, format, args);
        size_limit_leave(&guard);
        va_end(args);
        close(file);
    }
}

// The wrong probe would crash the program, so an unknown library gets none.
static const char *abi_of(void *mpi)
{
    static const struct {
        const char *says;
        const char *abi;
    } families[] = {
        {"Open MPI", "openmpi"},
        {"MPICH", "mpich"},
        {"MVAPICH", "mpich"},
        {"Intel(R) MPI", "mpich"},
    };
    int (*get_version)(char *, int *) =
        (int (*)(char *, int *))loader_function(mpi, "P", "MPI_Get_library_version");
    Dl_info library;
    if (!get_version || !dladdr((void *)get_version, &library) ||
        strstr(library.dli_fname, "libmpi_abi") || get_version(version, &(int){0}) != 0) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (strstr(version, families[i].says)) {
            return families[i].abi;
        }
    }
    return NULL;
}

static void keep_first_line(char *text)
{
    text[strcspn(text, "\n")] = '\0';
    for (char *tab = text; (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
}

const char *loader_mpi_version(void)
{
    return version;
}

struct path loader_own_file(const char *name)
{
    struct path path = {0};
    Dl_info self;
    if (dladdr((void *)loader_own_file, &self)) {
        const char *slash = strrchr(self.dli_fname, '/');
        snprintf(path.text, sizeof path.text, "%.*s%s",
                 slash ? (int)(slash + 1 - self.dli_fname) : 0, self.dli_fname, name);
    }
    return path;
}

void loader_attach_probe(void *mpi, struct handover *handover)
{
    struct link_map *library = NULL;
    if (!handover->guest || dlinfo(mpi, RTLD_DI_LINKMAP, &library) != 0) {
        return;
    }
    const char *spool = handover->guest->spool;
    const char *abi = abi_of(mpi);
    if (!abi) {
        leave_note(spool,
                   "the program's MPI, %s, has neither Open MPI's ABI nor MPICH's; link it "
                   "with one of those",
                   library->l_name);
        return;
    }
    // A probe links no MPI, since libraries of one ABI go by several names. It takes its symbols
    // from the program's, which must therefore be global.
    dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    struct path path = loader_own_file(label_format("libwattif-probe-%s.so", abi).text);
    void *probe = dlopen(path.text, RTLD_NOW);
    void *attach = probe ? dlsym(probe, "wattif_probe_attach") : NULL;
    if (!attach) {
        leave_note(spool,
                   "cannot load the probe for %s (%s); build wattif with this MPI's mpicc "
                   "on the PATH",
                   abi, dlerror());
        return;
    }
    keep_first_line(version);
    ((__typeof__(wattif_probe_attach) *)attach)(handover);
}
