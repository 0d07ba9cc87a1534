// SPDX-License-Identifier: BSD-3-Clause
// The domains that events are counted in, as users name them.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "sense/event_list.h"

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

unsigned domains_cut(char *name, unsigned domains)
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
