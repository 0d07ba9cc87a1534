// SPDX-License-Identifier: BSD-3-Clause
// A CPU's own events, which libpfm names and encodes.
#include "sense/native.h"

#ifdef WATTIF_HAVE_LIBPFM

#include <dlfcn.h>
#include <perfmon/pfmlib_perf_event.h>
#include <string.h>
#include <strings.h>

#include "base/library.h"

#define PFM_FUNCTIONS(F) \
    F(initialize) \
    F(strerror) \
    F(get_os_event_encoding) \
    F(get_pmu_info) F(get_event_next) F(get_event_info) F(get_event_attr_info)

static struct {
#define DECLARE(name) __typeof__(pfm_##name) *(name);
    PFM_FUNCTIONS(DECLARE)
} pfm;

static bool load(void)
{
    void *library = dlopen("libpfm.so.4", RTLD_NOW | RTLD_LOCAL);
    bool is_whole = library != NULL;
#define LOAD(name) is_whole = is_whole && library_find(library, "pfm_" #name, &pfm.name);
    PFM_FUNCTIONS(LOAD)
    return is_whole;
}

const char *native_why_missing(void)
{
    static bool is_loaded;
    is_loaded = is_loaded || load();
    if (!is_loaded) {
        return "libpfm.so.4 is not installed";
    }
    // Every time, since PAPI_shutdown undoes it. We never undo it: the program may use libpfm too.
    return pfm.initialize() == PFM_SUCCESS ? NULL : "libpfm does not start";
}

// Steps to the next PMU that libpfm has a table for. Start with a zeroed `pmu`.
static bool next_pmu(pfm_pmu_info_t *pmu)
{
    // The library may be newer than its header was.
    for (int id = (int)pmu->pmu + 1; id < 2 * PFM_PMU_MAX; id++) {
        *pmu = (pfm_pmu_info_t){.size = sizeof *pmu};
        if (pfm.get_pmu_info((pfm_pmu_t)id, pmu) == PFM_SUCCESS) {
            return true;
        }
    }
    return false;
}

static bool is_our_core(const pfm_pmu_info_t *pmu)
{
    return pmu->is_present && pmu->type == PFM_PMU_TYPE_CORE;
}

// Steps to the PMU's next event. Start with a zeroed `event`.
static bool next_event(const pfm_pmu_info_t *pmu, pfm_event_info_t *event)
{
    int index = event->name ? pfm.get_event_next(event->idx) : pmu->first_event;
    *event = (pfm_event_info_t){.size = sizeof *event};
    return index >= 0 && pfm.get_event_info(index, PFM_OS_NONE, event) == PFM_SUCCESS;
}

struct label native_cpu(void)
{
    struct label cpu = {""};
    for (pfm_pmu_info_t pmu = {0}; !native_why_missing() && next_pmu(&pmu);) {
        if (is_our_core(&pmu)) {
            label_append(&cpu, "%s%s", *cpu.text ? ", " : "", pmu.desc);
        }
    }
    return cpu;
}

static int encode(const char *name, unsigned domains, struct code *code)
{
    struct perf_event_attr attributes = {.size = sizeof attributes};
    pfm_perf_encode_arg_t argument = {.attr = &attributes, .size = sizeof argument};
    int levels = (domains & DOMAIN_USER ? PFM_PLM3 : 0) | (domains & DOMAIN_KERNEL ? PFM_PLM0 : 0);
    int result = pfm.get_os_event_encoding(name, levels, PFM_OS_PERF_EVENT, &argument);
    *code = (struct code){
        .type = attributes.type,
        .domains = (attributes.exclude_user ? 0 : DOMAIN_USER) |
                   (attributes.exclude_kernel ? 0 : DOMAIN_KERNEL),
        .config = attributes.config,
        .config1 = attributes.config1,
        .config2 = attributes.config2,
    };
    return result;
}

// libpfm takes a bare name for the first kind of core that has it, so the others are asked too.
static void add_other_cores(const char *name, unsigned domains, struct native_event *event)
{
    for (pfm_pmu_info_t pmu = {0}; event->count < CORE_KINDS_MOST && next_pmu(&pmu);) {
        struct code code;
        bool is_new = is_our_core(&pmu) && encode(label_format("%s::%s", pmu.name, name).text,
                                                  domains, &code) == PFM_SUCCESS;
        for (size_t i = 0; is_new && i < event->count; i++) {
            is_new = code_pmu(event->codes[i]) != code_pmu(code);
        }
        if (is_new) {
            event->codes[event->count++] = code;
        }
    }
}

static bool is_word(const char *word, const char *text, size_t length)
{
    return strncasecmp(word, text, length) == 0 && !word[length];
}

static bool belongs_to_another_cpu(const char *name)
{
    const char *colons = strstr(name, "::");
    const char *bare = colons ? colons + 2 : name;
    size_t length = strcspn(bare, ":.");
    for (pfm_pmu_info_t pmu = {0}; next_pmu(&pmu);) {
        if (pmu.is_present || (colons && !is_word(pmu.name, name, (size_t)(colons - name)))) {
            continue;
        }
        for (pfm_event_info_t event = {0}; next_event(&pmu, &event);) {
            if (is_word(event.name, bare, length)) {
                return true;
            }
        }
    }
    return false;
}

wattif_status native_find(const char *name, unsigned domains, const struct core_kinds *kinds,
                          struct native_event *out, wattif_error *err)
{
    const char *why = native_why_missing();
    if (why) {
        return error_set(err, WATTIF_EUNAVAILABLE, "%s", why);
    }
    struct native_event event = {.count = 1};
    int result = encode(name, domains, &event.codes[0]);
    if (result == PFM_ERR_NOTFOUND && belongs_to_another_cpu(name)) {
        event.count = 0;
    } else if (result != PFM_SUCCESS) {
        return error_set(err, result == PFM_ERR_NOTFOUND ? WATTIF_EUNAVAILABLE : WATTIF_EINPUT,
                         "%s", pfm.strerror(result));
    } else if (kinds->count && !strstr(name, "::")) {
        add_other_cores(name, domains, &event);
    }
    *out = event;
    return WATTIF_OK;
}

static void visit_event(const char *prefix, const pfm_event_info_t *event, native_visitor *visit,
                        void *context)
{
    struct label name = label_format("%s%s", prefix, event->name);
    visit(name.text, event->desc, context);
    for (int i = 0; i < event->nattrs; i++) {
        pfm_event_attr_info_t mask = {.size = sizeof mask};
        if (pfm.get_event_attr_info(event->idx, i, PFM_OS_NONE, &mask) == PFM_SUCCESS &&
            mask.type == PFM_ATTR_UMASK) {
            visit(label_format("%s:%s", name.text, mask.name).text, mask.desc, context);
        }
    }
}

void native_visit(native_visitor *visit, void *context)
{
    bool is_first = true;
    for (pfm_pmu_info_t pmu = {0}; !native_why_missing() && next_pmu(&pmu);) {
        if (is_our_core(&pmu)) {
            // The default table is the architecture's few events, beside the model's own.
            bool is_bare = is_first && !pmu.is_dfl;
            struct label prefix = is_bare ? (struct label){""} : label_format("%s::", pmu.name);
            for (pfm_event_info_t event = {0}; next_event(&pmu, &event);) {
                visit_event(prefix.text, &event, visit, context);
            }
            is_first = is_first && !is_bare;
        }
    }
}

#else

const char *native_why_missing(void)
{
    return "wattif was built without libpfm; build it with -DWATTIF_WITH_LIBPFM=ON";
}

struct label native_cpu(void)
{
    return (struct label){""};
}

wattif_status native_find(const char *name, unsigned domains, const struct core_kinds *kinds,
                          struct native_event *out, wattif_error *err)
{
    (void)name, (void)domains, (void)kinds, (void)out;
    return error_set(err, WATTIF_EUNAVAILABLE, "%s", native_why_missing());
}

void native_visit(native_visitor *visit, void *context)
{
    (void)visit, (void)context;
}

#endif
