// SPDX-License-Identifier: BSD-3-Clause
// Finding the programs that do wattif's work under MPI.
#include "cli/mpi_helper.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "record/launcher.h"

static bool is_built(const char *name, const char *abi, struct path *path)
{
    *path = path_join(files_program_folder().text,
                      label_format("%s/wattif-%s-%s", PLUGIN_FOLDER, name, abi).text);
    return access(path->text, X_OK) == 0;
}

wattif_status mpi_helper_find(const char *name, struct path *path, wattif_error *err)
{
    bool any_will_do = launcher_place().size == 1 && !getenv("WATTIF_MPI");
    const char *abi = launcher_mpi();
    if (any_will_do && !launcher_is_installed(abi) && launcher_is_installed("openmpi")) {
        abi = "openmpi";
    }
    if (is_built(name, abi, path) || (any_will_do && is_built(name, "openmpi", path))) {
        return WATTIF_OK;
    }
    struct path folder = path_join(files_program_folder().text, PLUGIN_FOLDER);
    if (access(folder.text, X_OK) != 0) {
        return error_set(err, WATTIF_EUNAVAILABLE, "%s is missing; install wattif whole",
                         folder.text);
    }
    return error_set(err, WATTIF_EUNAVAILABLE,
                     "wattif was built without %s for %s; build it with that MPI's mpicc on the "
                     "PATH, or set WATTIF_MPI to openmpi or mpich",
                     name, launcher_mpi());
}
