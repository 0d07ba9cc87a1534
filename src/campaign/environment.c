// SPDX-License-Identifier: BSD-3-Clause
// Sets LD_PRELOAD and its companions. Hydra and srun pass the whole environment on by themselves;
// Open MPI's mpirun must be told.
#include "campaign/environment.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "record/spool.h"

#define PRELOAD_NAME "libwattif-preload.so"

// The last is only needed, and only forwarded, if needs_search_path.
static const char *const variables[] = {"LD_PRELOAD", SPOOL_VARIABLE, "ASAN_OPTIONS",
                                        "LD_LIBRARY_PATH"};

// LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not.
static bool needs_search_path(const struct environment *environment)
{
    return strchr(environment->preload.text, ' ');
}

static size_t variable_count(const struct environment *environment)
{
    return COUNT_OF(variables) - !needs_search_path(environment);
}

static struct path folder_of(struct path file)
{
    char *slash = strrchr(file.text, '/');
    if (slash) {
        *slash = '\0';
    }
    return file;
}

wattif_status environment_find_probe(struct environment *environment, wattif_error *err)
{
    struct path self;
    if (!realpath("/proc/self/exe", self.text)) {
        return error_set(err, WATTIF_ESYSTEM, "cannot find the probes without /proc/self/exe: %s",
                         strerror(errno));
    }
    struct path expected = path_join(folder_of(self).text, PROBE_FOLDER "/" PRELOAD_NAME);
    if (!realpath(expected.text, environment->preload.text)) {
        return error_set(
            err, WATTIF_EUNAVAILABLE,
            "cannot find %s; install wattif whole, or link to the executable instead of copying it",
            expected.text);
    }
    if (strchr(environment->preload.text, ':')) {
        return error_set(
            err, WATTIF_EUNAVAILABLE,
            "the dynamic linker cannot preload %s; move wattif to a path without a colon",
            environment->preload.text);
    }
    return WATTIF_OK;
}

wattif_status environment_prepare_forwarding(struct environment *environment, wattif_error *err)
{
    const char *spool = environment->spool.text;
    environment->forwarding = path_join(spool, "forward.conf");
    FILE *file = fopen(environment->forwarding.text, "we");
    for (size_t i = 0; file && i < variable_count(environment); i++) {
        fprintf(file, "-x %s\n", variables[i]);
    }
    if (!file || fclose(file) != 0) {
        return error_set(err, WATTIF_ESYSTEM,
                         "cannot write in %s: %s; make room, or point WATTIF_SPOOL at another disk",
                         spool, strerror(errno));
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

// Open MPI refuses a mix of its two ways to forward variables, so we join the one in use.
static bool forward(const struct environment *environment)
{
    static const char list[] = "OMPI_MCA_mca_base_env_list";
    if (!getenv(list)) {
        return add_to_list("OMPI_MCA_mca_base_envar_file_prefix", BACK, ",",
                           environment->forwarding.text);
    }
    const char *separator = getenv("OMPI_MCA_mca_base_env_list_delimiter");
    for (size_t i = 0; i < variable_count(environment); i++) {
        if (!add_to_list(list, BACK, separator ? separator : ";", variables[i])) {
            return false;
        }
    }
    return true;
}

bool environment_apply(const struct environment *environment)
{
    bool by_name = needs_search_path(environment);
    if (by_name &&
        !add_to_list("LD_LIBRARY_PATH", BACK, ":", folder_of(environment->preload).text)) {
        return false;
    }
    // We go first, to see the calls of another tool. AddressSanitizer would abort over that.
    return add_to_list("LD_PRELOAD", FRONT, ":",
                       by_name ? PRELOAD_NAME : environment->preload.text) &&
           add_to_list("ASAN_OPTIONS", BACK, ":", "verify_asan_link_order=0") &&
           setenv(SPOOL_VARIABLE, environment->spool.text, 1) == 0 &&
           (!*environment->forwarding.text || forward(environment));
}
