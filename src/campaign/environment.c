// SPDX-License-Identifier: BSD-3-Clause
// Sets LD_PRELOAD and its companions. Hydra and srun pass the whole environment on by themselves;
// Open MPI's mpirun must be told.
#include "campaign/environment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "record/spool.h"

#define PRELOAD_NAME "libwattif-preload.so"

wattif_status environment_find_probe(struct environment *environment, wattif_error *err)
{
    struct path own_folder = files_program_folder();
    if (!*own_folder.text) {
        return error_set(err, WATTIF_ESYSTEM, "cannot find the probes without /proc/self/exe: %s",
                         strerror(errno));
    }
    struct path expected = path_join(own_folder.text, PROBE_FOLDER);
    char *folder = environment->probe_folder.text;
    if (!realpath(expected.text, folder) ||
        access(path_join(folder, PRELOAD_NAME).text, R_OK) != 0) {
        return error_set(
            err, WATTIF_EUNAVAILABLE,
            "cannot find " PRELOAD_NAME
            " in %s; install wattif whole, or link to the executable instead of copying it",
            expected.text);
    }
    const char *trouble = strpbrk(folder, ":,\"$");
    if (trouble) {
        return error_set(
            err, WATTIF_EUNAVAILABLE,
            "the dynamic linker or mpirun would misread %s; move wattif to a path without '%c'",
            folder, *trouble);
    }
    return WATTIF_OK;
}

enum end { FRONT, BACK };

static bool add_to_list(const char *variable, enum end end, const char *separator, const char *item)
{
    const char *old = getenv(variable);
    if (!old || !*old) {
        return setenv(variable, item, 1) == 0;
    }
    char *list =
        text_format("%s%s%s", end == FRONT ? item : old, separator, end == FRONT ? old : item);
    bool is_set = list && setenv(variable, list, 1) == 0;
    free(list);
    return is_set;
}

static bool mentions(char *const *command, const char *word)
{
    while (*command && strcmp(*command, word) != 0) {
        command++;
    }
    return *command;
}

// Open MPI 4 aborts on a mix of its two ways to forward variables, so we join the one in use. A
// list on the command line cannot be joined. The other way is a file with a line "-x NAME".
static bool forward_in_openmpi_4(const struct environment *environment, const char *variable)
{
    static const char list[] = "OMPI_MCA_mca_base_env_list";
    if (mentions(environment->launcher, "mca_base_env_list")) {
        return true;
    }
    if (getenv(list)) {
        const char *separator = getenv("OMPI_MCA_mca_base_env_list_delimiter");
        return add_to_list(list, BACK, separator ? separator : ";", variable);
    }
    struct path file =
        path_join(environment->probe_folder.text, label_format("forward/%s", variable).text);
    // There is none for the variables of other MPIs, nor for its own, which it passes unasked.
    return access(file.text, R_OK) != 0 ||
           add_to_list("OMPI_MCA_mca_base_envar_file_prefix", BACK, ",", file.text);
}

// Open MPI 5 takes no "-x" from that file. Its PMIx has a list of names, which starts with these.
static bool forward_in_openmpi_5(const char *variable)
{
    static const char list[] = "PMIX_MCA_pmdl_ompi_include_envars";
    return setenv(list, "OMPI_*,OPAL_*", 0) == 0 && add_to_list(list, BACK, ",", variable);
}

bool environment_forward(const struct environment *environment, const char *variable)
{
    return !environment->launcher ||
           (forward_in_openmpi_4(environment, variable) && forward_in_openmpi_5(variable));
}

static bool extend(const struct environment *environment, const char *variable, enum end end,
                   const char *item)
{
    return add_to_list(variable, end, ":", item) && environment_forward(environment, variable);
}

// CUDA takes one tool. If the user has named another, that stays.
static bool inject_into_cuda(const struct environment *environment)
{
    static const char variable[] = "CUDA_INJECTION64_PATH";
    return setenv(variable, path_join(environment->probe_folder.text, "libwattif-cuda.so").text,
                  0) == 0 &&
           environment_forward(environment, variable);
}

bool environment_preload(const struct environment *environment, const char *library)
{
    // LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not.
    const char *folder = environment->probe_folder.text;
    bool by_name = strchr(folder, ' ');
    if (by_name && !extend(environment, "LD_LIBRARY_PATH", BACK, folder)) {
        return false;
    }
    // We go first, to see the calls of another tool. AddressSanitizer would abort over that.
    return extend(environment, "LD_PRELOAD", FRONT,
                  path_join(by_name ? "" : folder, library).text) &&
           extend(environment, "ASAN_OPTIONS", BACK, "verify_asan_link_order=0");
}

bool environment_apply(const struct environment *environment)
{
    return inject_into_cuda(environment) && environment_preload(environment, PRELOAD_NAME) &&
           setenv(SPOOL_VARIABLE, environment->spool.text, 1) == 0 &&
           environment_forward(environment, SPOOL_VARIABLE);
}
