// SPDX-License-Identifier: BSD-3-Clause
// The list of knobs, and their values as text.
#include "energy/knobs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "energy/dial.h"

// They are turned and put back in this order. Turbo bounds the clock, and so comes before it.
const struct knob *const knobs[] = {
    &cpu_turbo_knob,
    &cpu_frequency_knob,
    &cpu_uncore_knob,
    &cpu_power_knob,
    &gpu_power_knob,
    &gpu_frequency_knob,
    &gpu_memory_frequency_knob,
    &threads_knob,
    &wait_knob,
    NULL,
};
_Static_assert(COUNT_OF(knobs) <= KNOB_MOST_SETTINGS, "every knob can have a setting");

wattif_status knob_find(const char *name, const struct knob **out, wattif_error *err)
{
    struct suggestion suggestion = {.word = name};
    for (const struct knob *const *knob = knobs; *knob; knob++) {
        if (strcasecmp(name, (*knob)->name) == 0) {
            *out = *knob;
            return WATTIF_OK;
        }
        suggestion_offer(&suggestion, (*knob)->name);
    }
    return suggestion.best
               ? error_set(err, WATTIF_EINPUT, "there is no knob '%.80s'; did you mean '%s'?", name,
                           suggestion.best)
               : error_set(err, WATTIF_EINPUT,
                           "there is no knob '%.80s'; 'wattif run --help' lists them", name);
}

// "" past the last.
static struct label choice_at(const struct knob *knob, int index)
{
    const char *word = knob->choices;
    for (; index > 0 && *word; index--) {
        word += strcspn(word, "|");
        word += *word == '|';
    }
    return label_format("%.*s", (int)strcspn(word, "|"), word);
}

wattif_status knob_parse(const char *text, struct knob_setting *setting, wattif_error *err)
{
    const struct knob *knob = setting->knob;
    if (knob->choices) {
        for (int i = 0; *choice_at(knob, i).text; i++) {
            if (strcasecmp(text, choice_at(knob, i).text) == 0) {
                setting->value = i;
                return WATTIF_OK;
            }
        }
        return error_set(err, WATTIF_EINPUT, "'%.80s' is not one of %s", text, knob->choices);
    }
    double value = 0;
    wattif_status status = units_parse(text, knob->unit, &value, err);
    if (knob->unit == UNIT_NONE && (value < 1 || value > CPUS_MOST || value != floor(value))) {
        return error_set(err, WATTIF_EINPUT, "'%.80s' is not a whole number from 1 to %d", text,
                         CPUS_MOST);
    }
    if (status == WATTIF_OK && (value < 1 || value > 1e11)) {
        return error_set(err, WATTIF_EINPUT, "%.80s is out of range; see 'wattif doctor'", text);
    }
    // Whole hertz and microwatts, so that 2.3GHz is 2300MHz.
    setting->value = knob->unit == UNIT_WATTS ? round(value * 1e6) / 1e6 : round(value);
    return status;
}

static wattif_status parse_setting(char *text, struct knob_setting *setting, wattif_error *err)
{
    char *value = strchr(text, '=');
    if (!value) {
        return error_set(err, WATTIF_EINPUT,
                         "'%.80s' is not KNOB=VALUE, such as cpu.frequency=2GHz", text);
    }
    *value++ = '\0';
    wattif_status status = knob_find(text_trim(text), &setting->knob, err);
    if (status == WATTIF_OK && (status = knob_parse(text_trim(value), setting, err)) != WATTIF_OK) {
        error_prefix(err, "%s: ", setting->knob->name);
    }
    return status;
}

wattif_status knob_settings_parse(struct knob_settings *settings, const char *text,
                                  wattif_error *err)
{
    struct knob_settings parsed = *settings;
    while (*text) {
        struct label word;
        size_t length = strcspn(text, ",");
        if (length >= sizeof word.text) {
            return error_set(err, WATTIF_EINPUT, "'%.40s...' is too long for KNOB=VALUE", text);
        }
        word = label_format("%.*s", (int)length, text);
        text += length + (text[length] == ',');
        struct knob_setting setting;
        wattif_status status = parse_setting(word.text, &setting, err);
        if (status != WATTIF_OK) {
            return status;
        }
        size_t at = 0;
        while (at < parsed.count && parsed.items[at].knob != setting.knob) {
            at++;
        }
        parsed.items[at] = setting;
        parsed.count += at == parsed.count;
    }
    *settings = parsed;
    return WATTIF_OK;
}

struct label knob_format(struct knob_setting setting)
{
    if (setting.knob->choices) {
        return choice_at(setting.knob, (int)setting.value);
    }
    if (setting.knob->unit != UNIT_HERTZ) {
        return label_format("%.15g%s", setting.value, setting.knob->unit == UNIT_WATTS ? "W" : "");
    }
    return setting.value >= 1e9 ? label_format("%.15gGHz", setting.value / 1e9)
                                : label_format("%.15gMHz", setting.value / 1e6);
}

void knob_settings_format(const struct knob_settings *settings, char text[KNOB_TEXT_BYTES])
{
    *text = '\0';
    for (size_t i = 0; i < settings->count; i++) {
        size_t used = strlen(text);
        snprintf(text + used, KNOB_TEXT_BYTES - used, "%s%s=%.30s", i ? "," : "",
                 settings->items[i].knob->name, knob_format(settings->items[i]).text);
    }
}
