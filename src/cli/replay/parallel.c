// SPDX-License-Identifier: BSD-3-Clause
// Joins the launcher's team through the plugin for its MPI.
#include "cli/replay/parallel.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/replay/team_plugin.h"
#include "record/launcher.h"

// How long a process that has failed waits to see whether the others fail alike.
static const double PATIENCE_S = 20;

static const struct team_plugin *plugin;
static struct team *team;
static int real_stderr = -1;

static const struct team_plugin *load_plugin(void)
{
    struct label name = label_format("%s/libwattif-team-%s.so", PLUGIN_FOLDER, launcher_mpi());
    // Open MPI's own plugins need its symbols.
    void *library =
        dlopen(path_join(files_program_folder().text, name.text).text, RTLD_NOW | RTLD_GLOBAL);
    return library ? dlsym(library, TEAM_PLUGIN_SYMBOL) : NULL;
}

// Messages are kept, in case this process is the only one to fail.
static void fall_silent(void)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    int kept = memfd_create("messages", MFD_CLOEXEC);
    real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(nowhere, STDOUT_FILENO);
    dup2(kept, STDERR_FILENO);
    close(nowhere);
    close(kept);
}

wattif_status parallel_begin(bool can_divide, struct team **out, wattif_error *err)
{
    *out = NULL;
    struct launcher_place place = launcher_place();
    if (place.size == 1) {
        return WATTIF_OK;
    }
    plugin = can_divide ? load_plugin() : NULL;
    if (!plugin) {
        if (place.rank > 0) {
            exit(EXIT_DONE);
        }
        say("warning: only one of the %u processes works: %s%s", place.size,
            can_divide ? dlerror() : "this model cannot be divided",
            can_divide ? "; install this MPI, and build wattif with its mpicc on the PATH" : "");
        return WATTIF_OK;
    }
    team = plugin->join();
    if (!team || team->size != place.size) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "%s does not see the launcher's %u processes; set WATTIF_MPI to openmpi "
                         "or mpich, or give srun the right --mpi",
                         launcher_mpi(), place.size);
    }
    if (team->rank > 0) {
        fall_silent();
    }
    *out = team;
    return WATTIF_OK;
}

bool parallel_is_first(void)
{
    return !team || team->rank == 0;
}

int parallel_end(int exit_status)
{
    fflush(stdout);
    if (team && !plugin->leave(team, exit_status == EXIT_DONE ? INFINITY : PATIENCE_S)) {
        if (real_stderr >= 0) {
            sendfile(real_stderr, STDERR_FILENO, &(off_t){0}, 1 << 16);
        }
        plugin->abort(exit_status);
    }
    team = NULL;
    return exit_status;
}
