// SPDX-License-Identifier: BSD-3-Clause
// From a list of names to what the kernel must count for each.
#include "sense/events.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/host.h"
#include "base/plain_locale.h"
#include "sense/event_list.h"
#include "sense/generic.h"
#include "sense/native.h"
#include "sense/presets.h"

// Few enough that common CPUs count a thread twice over without multiplexing.
static const char default_names[] = "cycles,instructions,cache-misses,page-faults,context-switches";

enum { NAME_MOST_BYTES = sizeof(struct label) - 1 };

static struct named_event *last_event(struct event_list *list)
{
    return &list->events.items[list->events.count - 1];
}

static bool add_term(struct event_list *list, double weight, const struct code *codes, size_t count)
{
    struct term term = {.weight = weight, .count = count};
    for (size_t i = 0; i < count; i++) {
        struct code code = code_for_any_domain(codes[i]);
        size_t index = 0;
        while (index < list->codes.count && !code_equals(list->codes.items[index], code)) {
            index++;
        }
        if (index == list->codes.count && !ARRAY_PUSH(list->codes, code)) {
            return false;
        }
        term.codes[i] = index;
    }
    last_event(list)->term_count++;
    return ARRAY_PUSH(list->terms, term);
}

static bool add_on_every_core(struct event_list *list, double weight, struct code code)
{
    if (!list->kinds.count || !code_needs_counter(code)) {
        return add_term(list, weight, &code, 1);
    }
    struct code codes[CORE_KINDS_MOST];
    for (size_t i = 0; i < list->kinds.count; i++) {
        codes[i] = code_on_pmu(code, list->kinds.pmus[i]);
    }
    return add_term(list, weight, codes, list->kinds.count);
}

static bool add_generic(struct event_list *list, double weight, const struct generic_event *event,
                        unsigned domains)
{
    struct code code = {.type = event->type, .config = event->config, .domains = domains};
    return add_on_every_core(list, weight, code);
}

static bool is_raw(const char *name)
{
    if (*name != 'r' && *name != 'R') {
        return false;
    }
    const char *digits = name + (strncasecmp(name + 1, "0x", 2) == 0 ? 3 : 1);
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    return length >= 1 && length <= 16 && !digits[length];
}

// PAPI's definition for this CPU if libpfm can encode all of it, or else the generic one.
static bool add_preset(struct event_list *list, const char *preset, unsigned domains)
{
    last_event(list)->why_unavailable = code_why_no_hardware();
    if (last_event(list)->why_unavailable) {
        return true;
    }
    struct recipe recipe = papi_recipe(preset);
    struct native_event natives[TERMS_MOST];
    wattif_error ignored;
    bool is_native = recipe.count > 0;
    for (size_t i = 0; i < recipe.count && is_native; i++) {
        is_native = native_find(recipe.events[i], domains, &list->kinds, &natives[i], &ignored) ==
                        WATTIF_OK &&
                    natives[i].count;
    }
    // PAPI may define a preset for only one kind of core, where the kernel has it for all.
    struct recipe generic = preset_generic_recipe(preset);
    is_native = is_native && !(generic.count && natives[0].count < list->kinds.count);
    recipe = is_native ? recipe : generic;
    if (!recipe.count) {
        const char *why = papi_why_missing() ? papi_why_missing() : native_why_missing();
        last_event(list)->why_unavailable = why ? why : why_not_on_this_cpu;
    }
    bool is_added = true;
    for (size_t i = 0; i < recipe.count && is_added; i++) {
        double weight = recipe.weights[i];
        is_added = is_native ? add_term(list, weight, natives[i].codes, natives[i].count)
                             : add_generic(list, weight, generic_find(recipe.events[i]), domains);
    }
    return is_added;
}

struct nearest {
    struct suggestion suggestion;
    struct label name;
};

// Letter case is no difference.
static struct label lowered(const char *name)
{
    struct label label = label_format("%s", name);
    for (char *letter = label.text; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return label;
}

static void offer(const char *name, const char *description, void *context)
{
    (void)description;
    struct nearest *nearest = context;
    struct label candidate = lowered(name);
    suggestion_offer(&nearest->suggestion, candidate.text);
    if (nearest->suggestion.best == candidate.text) {
        nearest->name = label_format("%s", name);
        nearest->suggestion.best = nearest->name.text;
    }
}

static void append_advice(const char *name, wattif_error *err)
{
    struct label word = lowered(name);
    struct nearest nearest = {.suggestion.word = word.text};
    nearest.suggestion.word += text_starts_with(word.text, "perf::") ? strlen("perf::") : 0;
    for (size_t i = 0; i < generic_event_count; i++) {
        offer(generic_events[i].name, NULL, &nearest);
    }
    for (const char *const *preset = preset_names; *preset; preset++) {
        offer(*preset, NULL, &nearest);
    }
    native_visit(offer, &nearest);
    if (*nearest.name.text && strcasecmp(nearest.name.text, name) != 0) {
        error_append(err, "; did you mean '%s'?", nearest.name.text);
    } else {
        error_append(err, "; 'wattif doctor --events' lists those that count here");
    }
}

static wattif_status add_native(struct event_list *list, const char *name, unsigned domains,
                                wattif_error *err)
{
    struct native_event native;
    wattif_error cause;
    wattif_status status = native_find(name, domains, &list->kinds, &native, &cause);
    if (status != WATTIF_OK) {
        error_format(err, "unknown event '%s'", name);
        if (status == WATTIF_EINPUT || native_why_missing()) {
            error_append(err, " (%s)", cause.text);
        }
        append_advice(name, err);
        return WATTIF_EINPUT;
    }
    if (!native.count) {
        const char *why = code_why_no_hardware();
        last_event(list)->why_unavailable = why ? why : why_not_on_this_cpu;
        return WATTIF_OK;
    }
    return add_term(list, 1, native.codes, native.count) ? WATTIF_OK : error_no_memory(err);
}

// Only this loads a library.
static wattif_status add_preset_or_native(struct event_list *list, const char *name,
                                          unsigned domains, wattif_error *err)
{
    static pthread_mutex_t libraries = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&libraries);
    const char *preset = preset_find(name);
    wattif_status status = !preset ? add_native(list, name, domains, err)
                           : add_preset(list, preset, domains) ? WATTIF_OK
                                                               : error_no_memory(err);
    pthread_mutex_unlock(&libraries);
    return status;
}

static wattif_status add_event(struct event_list *list, const char *name, unsigned domains,
                               wattif_error *err)
{
    if (list->events.count == EVENTS_MOST) {
        return error_set(err, WATTIF_EINPUT, "more than %d events are named", EVENTS_MOST);
    }
    if (strlen(name) > NAME_MOST_BYTES) {
        return error_set(err, WATTIF_EINPUT, "the event name '%.40s...' is longer than %d bytes",
                         name, NAME_MOST_BYTES);
    }
    struct label bare = label_format("%s", name);
    domains = domains_cut(bare.text, domains);
    if (!domains) {
        return error_set(err, WATTIF_EINPUT, "the event '%s' is counted in no domain", name);
    }
    struct named_event event = {.name = name, .first_term = list->terms.count};
    if (!ARRAY_PUSH(list->events, event)) {
        return error_no_memory(err);
    }
    const struct generic_event *generic = generic_find(bare.text);
    bool is_added;
    if (generic) {
        is_added = add_generic(list, 1, generic, domains);
    } else if (is_raw(bare.text)) {
        struct code code = {PERF_TYPE_RAW, domains, .config = strtoull(bare.text + 1, NULL, 16)};
        is_added = add_on_every_core(list, 1, code);
    } else {
        return add_preset_or_native(list, bare.text, domains, err);
    }
    return is_added ? WATTIF_OK : error_no_memory(err);
}

wattif_status events_resolve(const char *names, unsigned domains, struct event_list **out,
                             wattif_error *err)
{
    struct event_list *list = calloc(1, sizeof *list);
    bool is_default = !names || !names[strspn(names, ", \t\r\n")];
    if (!list || !(list->names = strdup(is_default ? default_names : names))) {
        free(list);
        return error_no_memory(err);
    }
    list->kinds = core_kinds_find(host_sysfs());
    wattif_status status = WATTIF_OK;
    locale_t programs = plain_locale_enter();
    for (char *rest = list->names; rest && status == WATTIF_OK;) {
        const char *name = text_trim(strsep(&rest, ","));
        status = *name ? add_event(list, name, domains, err) : WATTIF_OK;
    }
    uselocale(programs);
    if (status != WATTIF_OK) {
        events_free(list);
        return status;
    }
    *out = list;
    return WATTIF_OK;
}

void events_free(struct event_list *events)
{
    if (events) {
        free(events->names);
        free(events->events.items);
        free(events->terms.items);
        free(events->codes.items);
        free(events);
    }
}

size_t events_count(const struct event_list *events)
{
    return events->events.count;
}

const char *events_name(const struct event_list *events, size_t index)
{
    return events->events.items[index].name;
}

bool events_are_blocks(const struct event_list *events, size_t index)
{
    const struct named_event *event = &events->events.items[index];
    return event->term_count == 1 &&
           events->codes.items[events->terms.items[event->first_term].codes[0]].type == CODE_BLOCKS;
}
