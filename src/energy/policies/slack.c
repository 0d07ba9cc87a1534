// SPDX-License-Identifier: BSD-3-Clause
// The host's side of the slack policy, which only lends the ranks their clocks. They do the rest.
#include "energy/slack.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/host.h"
#include "base/text.h"
#include "energy/policies/policies.h"
#include "sense/node/node.h"

static wattif_status parse(const char *text, struct slack_options *options, wattif_error *err)
{
    char *word = text_format("slack%s%s", *text ? ":" : "", text);
    wattif_status status = word ? slack_options_parse(word, options, err) : error_no_memory(err);
    free(word);
    return status;
}

static wattif_status check(const char *text, wattif_error *err)
{
    struct slack_options options;
    return parse(text, &options, err);
}

// Those that the panel reserves, whichever this process is bound to.
static cpu_set_t cpus_of_job(void)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    struct node *node = node_open(host_sysfs());
    for (size_t i = 0; node && i < node->job_cpus.count; i++) {
        CPU_SET(node->job_cpus.cpus[i], &cpus);
    }
    node_close(node);
    return cpus;
}

static void finish(void *self, const wattif_policy_report *report)
{
    (void)report;
    int *ledger = self;
    if (ledger && *ledger >= 0) {
        close(*ledger);
    }
    free(ledger);
}

static wattif_status start(const wattif_policy_setup *setup, wattif_policy_plan *plan,
                           wattif_error *err)
{
    struct slack_options options;
    wattif_status status = parse(setup->options, &options, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (!*setup->spool) {
        return error_set(err, WATTIF_EINPUT,
                         "the policy slack works through the probe; leave out --no-probe");
    }
    if (!options.may_lower_clock || setup->knobs[WATTIF_CPU_FREQUENCY]->count == 0) {
        return WATTIF_OK;
    }
    int *ledger = malloc(sizeof *ledger);
    if (!ledger) {
        return error_no_memory(err);
    }
    plan->self = ledger;
    plan->knobs = WATTIF_KNOB_BIT(WATTIF_CPU_FREQUENCY);
    cpu_set_t cpus = cpus_of_job();
    // Ranks sleep on any CPU that this fails for.
    *ledger = slack_ledger_open(setup->spool);
    slack_ledger_claim(*ledger, SLACK_LENT, &cpus);
    return WATTIF_OK;
}

const wattif_policy slack_policy = {
    .size = sizeof slack_policy,
    .name = "slack",
    .summary = "Sleeps, or lowers the core's clock, in long MPI waits",
    .check = check,
    .start = start,
    .finish = finish,
};
