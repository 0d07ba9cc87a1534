// SPDX-License-Identifier: BSD-3-Clause
// Brings knobs to the program, and into its run.
#include "campaign/setting.h"

#include <stdlib.h>

#include "energy/journal.h"
#include "energy/slurm_knobs.h"

static struct knob_settings settings_of(const struct energy_orders *orders)
{
    struct knob_settings settings = {0};
    knob_settings_parse(&settings, orders->knobs, &(wattif_error){""});
    return settings;
}

static bool put_everywhere(const void *environment, const char *variable, const char *value)
{
    return value ? setenv(variable, value, 1) == 0 && environment_forward(environment, variable)
                 : unsetenv(variable) == 0;
}

static bool put_here(const void *unused, const char *variable, const char *value)
{
    (void)unused;
    return setenv(variable, value, 1) == 0;
}

bool setting_export(const struct energy_orders *orders, const struct steward *steward,
                    const struct environment *environment)
{
    if (!*orders->knobs && !*orders->policy.text) {
        return true;
    }
    struct knob_settings settings = settings_of(orders);
    bool is_done = !getenv(STATE_VARIABLE) || environment_forward(environment, STATE_VARIABLE);
    for (size_t i = 0; is_done && i < settings.count; i++) {
        const struct knob_ops *ops = settings.items[i].knob->ops;
        is_done = !ops->give || ops->give(settings.items[i].value,
                                          (struct exporter){put_everywhere, environment});
    }
    return is_done && (!steward || slurm_knobs_give(steward_left_to_slurm(steward),
                                                    (struct exporter){put_here, NULL}));
}

// Every steward that could not set a knob has said so. This finds the hosts that had none.
static void check_hosts(const struct knob *knob, bool may_miss_hosts, struct run *run)
{
    bool is_accounted_for = false;
    for (size_t i = 0; i < run->facts.count; i++) {
        const char *host = run->facts.items[i].host;
        is_accounted_for |= run->facts.items[i].key == run_text(run, knob->name) ||
                            (*host && run->facts.items[i].key == run_text(run, FACT_KNOB_FAILURE));
    }
    if (!is_accounted_for) {
        struct label why = label_format(
            "no host has confirmed %s; put the launcher in front of wattif", knob->name);
        run_set_fact(run, "", FACT_KNOB_FAILURE, why.text);
        notes_add(&run->notes, "%s", why.text);
    } else if (may_miss_hosts) {
        notes_add(&run->notes,
                  "without the probe in an MPI program, no other host can set or confirm %s; for "
                  "that, put the launcher in front of wattif",
                  knob->name);
    }
}

void setting_describe(const struct energy_orders *orders, bool may_miss_hosts, struct run *run)
{
    struct knob_settings settings = settings_of(orders);
    for (size_t i = 0; i < settings.count; i++) {
        const struct knob *knob = settings.items[i].knob;
        run_set_pair(run, &run->parameters, knob->name, knob_format(settings.items[i]).text);
        if (!knob->ops->give) {
            check_hosts(knob, may_miss_hosts, run);
        }
    }
    if (*orders->policy.text) {
        run_set_pair(run, &run->tags, "policy", orders->policy.text);
    }
}
