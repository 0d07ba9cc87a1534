// SPDX-License-Identifier: BSD-3-Clause
// Starts the noise beside a run, and says in the run that it was there.
#include "campaign/disturbance.h"

#include <sys/stat.h>

#include "base/files.h"

wattif_status disturbance_start(const struct noise_pattern *pattern, const char *spool,
                                struct generator **out, wattif_error *err)
{
    if (!pattern || noise_pattern_is_none(pattern)) {
        return WATTIF_OK;
    }
    if (spool && !*spool) {
        return error_set(err, WATTIF_ESYSTEM,
                         "inside a launcher, --noise needs a folder that all ranks can write in; "
                         "set WATTIF_SPOOL");
    }
    bool leads_network = !spool || mkdir(path_join(spool, "network-noise").text, 0700) == 0;
    return generator_start(pattern, spool ? BESIDE_RANKS : BESIDE_PROGRAM, leads_network, out, err);
}

void disturbance_describe(const struct noise_pattern *pattern, struct run *run)
{
    if (pattern) {
        run_set_pair(run, &run->tags, NOISE_TAG, pattern->text);
    }
    if (!pattern || noise_pattern_is_none(pattern)) {
        return;
    }
    run_set_fact(run, "", FACT_SHARED, "noise was made beside the program");
    for (size_t i = 0; i < run->values.count; i++) {
        const char *host = run->values.items[i].scope.host;
        if (*host && !run_fact(run, host, FACT_NOISE_CPUS)) {
            notes_add(&run->notes,
                      "some hosts, such as %s, had no generator of noise; for one on each, put "
                      "wattif inside the launcher",
                      host);
            return;
        }
    }
}
