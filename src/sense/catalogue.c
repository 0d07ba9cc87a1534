// SPDX-License-Identifier: BSD-3-Clause
// What can be counted on this machine, and what stands in the way of the rest.
#include "sense/catalogue.h"

#include "base/host.h"
#include "sense/counter_set.h"
#include "sense/generic.h"
#include "sense/native.h"
#include "sense/presets.h"

const char *const event_kind_names[EVENT_KINDS] = {"software", "generic", "preset", "native"};

// It goes the way of a run, so that what is listed is what counts.
static bool counts_here(const char *name)
{
    static const uint64_t nothing[TERMS_MOST * CORE_KINDS_MOST * WORDS_PER_CODE];
    struct event_list *events = NULL;
    if (events_resolve(name, DOMAIN_USER, &events, &(wattif_error){0}) != WATTIF_OK) {
        return false;
    }
    struct counters *counters = counters_open(events, (struct counting){.target = COUNT_PROCESS});
    bool counts = counters && counters_count(counters, nothing, 0).source != SOURCE_UNAVAILABLE;
    counters_close(counters);
    events_free(events);
    return counts;
}

struct tour {
    catalogue_visitor *visit;
    void *context;
    enum event_kind kind;
};

static void offer(const char *name, const char *description, void *context)
{
    const struct tour *tour = context;
    if (counts_here(name)) {
        struct catalogue_entry entry = {name, tour->kind, description ? description : ""};
        tour->visit(&entry, tour->context);
    }
}

static void offer_generic(struct tour tour)
{
    for (size_t i = 0; i < generic_event_count; i++) {
        const struct generic_event *event = &generic_events[i];
        if ((event->type == PERF_TYPE_SOFTWARE) == (tour.kind == EVENT_SOFTWARE)) {
            offer(event->name, event->description, &tour);
        }
    }
}

void catalogue_visit(catalogue_visitor *visit, void *context)
{
    offer_generic((struct tour){visit, context, EVENT_SOFTWARE});
    if (code_why_no_hardware()) {
        return;
    }
    offer_generic((struct tour){visit, context, EVENT_GENERIC});
    for (const char *const *name = preset_names; *name; name++) {
        struct recipe recipe = papi_recipe(*name);
        recipe = recipe.count ? recipe : preset_generic_recipe(*name);
        offer(*name, recipe.description, &(struct tour){visit, context, EVENT_PRESET});
    }
    native_visit(offer, &(struct tour){visit, context, EVENT_NATIVE});
}

// `remedy` is for causes other than the kernel's refusals.
static struct facility_state state_of(const char *name, const char *why, struct label what,
                                      const char *remedy)
{
    if (why == why_forbidden) {
        remedy = "set kernel.perf_event_paranoid to 2 or less, and let containers call "
                 "perf_event_open";
    } else if (why == why_kernel_closed) {
        remedy = "set kernel.perf_event_paranoid to 1 or less, or grant CAP_PERFMON";
    } else if (why == why_no_pmu) {
        remedy = "if this is a virtual machine, pass the PMU through to it";
    }
    return (struct facility_state){name, !why, why ? label_format("%s", why) : what,
                                   why ? remedy : ""};
}

static const char *try_page_faults(unsigned domains)
{
    return code_try(
        (struct code){PERF_TYPE_SOFTWARE, domains, .config = PERF_COUNT_SW_PAGE_FAULTS});
}

static struct facility_state hardware_state(void)
{
    struct label what = label_format("cycles, instructions, caches, branches");
    size_t kinds = core_kinds_find(host_sysfs()).count;
    if (kinds) {
        label_append(&what, "; added up over %zu kinds of core", kinds);
    }
    return state_of("hardware counters", code_why_no_hardware(), what, "");
}

// A library that knows the CPU is still of no use without counters.
static const char *or_no_hardware(const char *why)
{
    return why || !code_why_no_hardware() ? why : "installed, but it needs hardware counters";
}

static struct facility_state papi_state(void)
{
    size_t count = 0;
    for (const char *const *name = preset_names; *name; name++) {
        count += papi_recipe(*name).count > 0;
    }
    const char *why = papi_why_missing();
    return state_of("PAPI presets", or_no_hardware(why),
                    label_format("%zu are defined for this CPU", count),
                    why ? "install a PAPI that knows this CPU, and build wattif with it" : "");
}

static struct facility_state libpfm_state(void)
{
    struct label cpu = native_cpu();
    const char *why = native_why_missing();
    why = why || *cpu.text ? why : "libpfm does not know this CPU";
    return state_of("native events", or_no_hardware(why), cpu,
                    why ? "install a libpfm4 that knows this CPU, with its headers" : "");
}

struct facility_state catalogue_state(enum facility facility)
{
    switch (facility) {
    case FACILITY_SOFTWARE_EVENTS:
        return state_of("software events", try_page_faults(DOMAIN_USER),
                        label_format("page faults, context switches, clocks"), "");
    case FACILITY_HARDWARE_COUNTERS:
        return hardware_state();
    case FACILITY_KERNEL_DOMAIN:
        return state_of("counting in the kernel", try_page_faults(DOMAIN_USER | DOMAIN_KERNEL),
                        label_format("with --count-in user,kernel"), "");
    case FACILITY_PAPI:
        return papi_state();
    default:
        return libpfm_state();
    }
}
