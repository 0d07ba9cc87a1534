// SPDX-License-Identifier: BSD-3-Clause
// From a list of names to what the kernel must count for each.
#include "sense/events.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/host.h"
#include "sense/event_list.h"
#include "sense/generic.h"

// Few enough that common CPUs count a thread twice over without multiplexing.
static const char default_names[] = "cycles,instructions,cache-misses,page-faults,context-switches";

enum { NAME_MOST_BYTES = sizeof(struct label) - 1 };

static unsigned domains_of_word(const char *word)
{
    static const struct {
        const char *word;
        unsigned domains;
    } words[] = {
        {"user", DOMAIN_USER},
        {"kernel", DOMAIN_KERNEL},
        {"supervisor", DOMAIN_KERNEL},
        {"other", DOMAIN_KERNEL},
        {"all", DOMAIN_USER | DOMAIN_KERNEL},
    };
    static const char prefix[] = "PAPI_DOM_";
    word += strncasecmp(word, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(word, words[i].word) == 0) {
            return words[i].domains;
        }
    }
    return 0;
}

wattif_status domains_parse(const char *text, unsigned *domains, wattif_error *err)
{
    static const char separators[] = ",:| \t\r\n";
    const char *origin = text ? "" : "TAU_PAPI_DOMAIN: ";
    const char *rest = text ? text : getenv("TAU_PAPI_DOMAIN");
    unsigned found = 0;
    while (rest && *(rest += strspn(rest, separators))) {
        size_t length = strcspn(rest, separators);
        struct label word = label_format("%.*s", (int)length, rest);
        if (!domains_of_word(word.text)) {
            return error_set(err, WATTIF_EINPUT,
                             "%s'%s' is not a domain; use user, kernel or user,kernel", origin,
                             word.text);
        }
        found |= domains_of_word(word.text);
        rest += length;
    }
    if (text && !found) {
        return error_set(err, WATTIF_EINPUT, "no domain is named; use user, kernel or user,kernel");
    }
    *domains = found ? found : DOMAIN_USER;
    return WATTIF_OK;
}

// Adds a term to the last event.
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
    list->events.items[list->events.count - 1].term_count++;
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

// Cuts perf's ":u", ":k" and ":uk", and libpfm's ":u=1:k=0", off the name. Gives the domains that
// they leave of `domains`, or name instead.
static unsigned cut_domains(char *name, unsigned domains)
{
    static const struct {
        const char *text;
        unsigned on;
        unsigned off;
    } modifiers[] = {
        {":u", DOMAIN_USER, 0},
        {":k", DOMAIN_KERNEL, 0},
        {":uk", DOMAIN_USER | DOMAIN_KERNEL, 0},
        {":ku", DOMAIN_USER | DOMAIN_KERNEL, 0},
        {":u=1", DOMAIN_USER, 0},
        {":k=1", DOMAIN_KERNEL, 0},
        {":u=0", 0, DOMAIN_USER},
        {":k=0", 0, DOMAIN_KERNEL},
    };
    unsigned on = 0;
    unsigned off = 0;
    for (char *last; (last = strrchr(name, ':')); *last = '\0') {
        size_t i = 0;
        while (i < COUNT_OF(modifiers) && strcasecmp(last, modifiers[i].text) != 0) {
            i++;
        }
        if (i == COUNT_OF(modifiers)) {
            break;
        }
        on |= modifiers[i].on;
        off |= modifiers[i].off;
    }
    return (on ? on : domains) & ~off;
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

static wattif_status refuse_unknown(const char *name, wattif_error *err)
{
    return error_set(err, WATTIF_EINPUT, "unknown event '%s'", name);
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
    domains = cut_domains(bare.text, domains);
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
        return refuse_unknown(name, err);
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
    for (char *rest = list->names; rest && status == WATTIF_OK;) {
        const char *name = text_trim(strsep(&rest, ","));
        status = *name ? add_event(list, name, domains, err) : WATTIF_OK;
    }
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
