// SPDX-License-Identifier: BSD-3-Clause
// Walks the tables of kinds, so that a new one appears in help texts and completions by itself.
#include "cli/glossaries.h"

#include "bench/catalogue.h"
#include "energy/knobs.h"
#include "energy/policies/policies.h"
#include "replay/interruption_sources.h"
#include "replay/placement.h"
#include "share/cores/demand.h"
#include "share/policies.h"
#include "workload/patterns/pattern.h"

static const struct definition END;

static struct definition term_of(const char *name, const char *meaning)
{
    return (struct definition){.name = label_format("%s", name), .meaning = meaning};
}

static struct definition benchmark(size_t i)
{
    if (i >= BENCHMARKS) {
        return END;
    }
    struct definition term = term_of(benchmarks[i].name, benchmarks[i].summary);
    term.aside = label_format("--size is %s%s", benchmarks[i].size_means,
                              benchmarks[i].size_unit == UNIT_BYTES ? ", in bytes" : "");
    return term;
}

static struct definition knob(size_t i)
{
    return knobs[i] ? term_of(knobs[i]->name, knobs[i]->help) : END;
}

static struct definition energy_policy(size_t i)
{
    if (i == 0) {
        return term_of("tuned", "The settings that 'wattif tune' found for this name");
    }
    const wattif_policy *policy = policies[i - 1];
    return policy ? term_of(policy->name, policy->summary) : END;
}

static struct definition demand_policy(size_t i)
{
    return demand_policies[i].name ? term_of(demand_policies[i].name, demand_policies[i].help)
                                   : END;
}

static struct definition share_policy(size_t i)
{
    return share_policies[i] ? term_of(share_policies[i]->name, share_policies[i]->summary) : END;
}

static struct definition preset(size_t i)
{
    return i < machine_preset_count ? term_of(machine_presets[i].name, machine_presets[i].summary)
                                    : END;
}

static struct definition pattern(size_t i)
{
    return i < pattern_kind_count ? term_of(pattern_kinds[i]->name, pattern_kinds[i]->summary)
                                  : END;
}

static struct definition placement(size_t i)
{
    return i < placement_kind_count ? term_of(placement_kinds[i]->name, placement_kinds[i]->summary)
                                    : END;
}

static struct definition interruption(size_t i)
{
    return i == 0   ? term_of("periodic", "Interruptions at a fixed period")
           : i == 1 ? term_of("poisson", "Interruptions that arrive at random")
                    : END;
}

static struct definition setting(size_t i)
{
    const struct setting *rows = machine_settings.rows;
    return i < machine_settings.count ? term_of(rows[i].key, rows[i].help) : END;
}

const struct glossary benchmark_glossary = {"BENCHMARK", "Benchmarks", .term = benchmark};

const struct glossary knob_glossary = {"KNOB", "Knobs",
                                       "'wattif doctor' says which can be set here.", .term = knob};

const struct glossary energy_policy_glossary = {"POLICY", "Policies", .term = energy_policy};
const struct glossary demand_policy_glossary = {"POLICY", "Policies", .term = demand_policy};
const struct glossary share_policy_glossary = {"POLICY", "Policies", .term = share_policy};

const struct glossary preset_glossary = {"PRESET", "Presets",
                                         "They size themselves to the workload.", .term = preset};

const struct glossary pattern_glossary = {
    "WORKLOAD", "Patterns", "They take options, as in halo3d:ranks=512,bytes=256KiB,compute=1ms.",
    pattern, &pattern_settings};

const struct glossary placement_glossary = {"PLACEMENT", "Placements",
                                            "They take options, as in random:level=node.",
                                            placement, &placement_settings};

const struct glossary interruption_glossary = {
    "NOISE", "Noise",
    "It is a run of 'wattif noise sample', or one of these, as in periodic:every=1ms,length=25us. "
    "Put + between several sources.",
    interruption, &interruption_settings};

const struct glossary setting_glossary = {"SETTING", .term = setting};
