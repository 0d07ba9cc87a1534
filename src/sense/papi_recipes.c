// SPDX-License-Identifier: BSD-3-Clause
// Asks PAPI once what its presets are made of on this CPU. PAPI counts nothing for us.
#include "sense/presets.h"

#ifdef WATTIF_HAVE_PAPI

#include <dlfcn.h>
#include <papi.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/library.h"

struct known_preset {
    const char *name;
    struct recipe recipe;
    PAPI_event_info_t *info; // holds the recipe's texts
};

static ARRAY(struct known_preset) known;

#define PAPI_FUNCTIONS(F) F(library_init) F(shutdown) F(event_name_to_code) F(get_event_info)

struct papi {
#define DECLARE(name) __typeof__(PAPI_##name) *(name);
    PAPI_FUNCTIONS(DECLARE)
};

static void learn_preset(const struct papi *papi, const char *name)
{
    int code;
    PAPI_event_info_t *info = calloc(1, sizeof *info);
    struct known_preset preset = {.name = name, .info = info};
    if (info && papi->event_name_to_code(name, &code) == PAPI_OK &&
        papi->get_event_info(code, info) == PAPI_OK &&
        formula_weights(info->derived, info->postfix, info->count, preset.recipe.weights)) {
        preset.recipe.count = info->count;
        preset.recipe.description = info->long_descr;
        for (size_t i = 0; i < info->count; i++) {
            preset.recipe.events[i] = info->name[i];
        }
        if (ARRAY_PUSH(known, preset)) {
            return;
        }
    }
    free(info);
}

static const char *learn_presets(void *library)
{
    struct papi papi;
    bool is_whole = true;
#define LOAD(name) is_whole = is_whole && library_find(library, "PAPI_" #name, &papi.name);
    PAPI_FUNCTIONS(LOAD)
    if (!is_whole || papi.library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) {
        return "PAPI does not start";
    }
    for (const char *const *name = preset_names; *name; name++) {
        learn_preset(&papi, *name);
    }
    papi.shutdown();
    return known.count ? NULL : "PAPI does not know this CPU";
}

const char *papi_why_missing(void)
{
    static bool is_asked;
    static const char *why = "PAPI is not installed in the version that wattif was built with";
    if (!is_asked) {
        is_asked = true;
        // Its structures change with the minor version.
        struct label file = label_format("libpapi.so.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION),
                                         PAPI_VERSION_MINOR(PAPI_VERSION));
        // A copy of our own: the program may use PAPI too, and 7.0 crashes if it is started twice.
        void *library = dlmopen(LM_ID_NEWLM, file.text, RTLD_NOW | RTLD_LOCAL);
        // It stays loaded: its components keep memory and other libraries past its shutdown.
        why = library ? learn_presets(library) : why;
    }
    return why;
}

struct recipe papi_recipe(const char *preset)
{
    for (size_t i = 0; !papi_why_missing() && i < known.count; i++) {
        if (strcmp(known.items[i].name, preset) == 0) {
            return known.items[i].recipe;
        }
    }
    return (struct recipe){0};
}

#else

const char *papi_why_missing(void)
{
    return "wattif was built without PAPI; build it with -DWATTIF_WITH_PAPI=ON";
}

struct recipe papi_recipe(const char *preset)
{
    (void)preset;
    return (struct recipe){0};
}

#endif
