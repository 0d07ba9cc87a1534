// SPDX-License-Identifier: BSD-3-Clause
// Takes the values of a CODES file's keys, and blames their lines.
#include "network/codes_reading.h"

#include <stdarg.h>
#include <stdio.h>

static const struct codes_entry *codes_take(struct codes_reading *reading, const char *key)
{
    (void)ARRAY_PUSH(reading->asked, key);
    return codes_file_take(&reading->file, key);
}

void codes_refuse(struct codes_reading *reading, const char *key, const char *format, ...)
{
    if (reading->status != WATTIF_OK) {
        return;
    }
    reading->status = WATTIF_EINPUT;
    va_list args;
    va_start(args, format);
    vsnprintf(reading->err->text, sizeof reading->err->text, format, args);
    va_end(args);
    const struct codes_entry *entry = codes_take(reading, key);
    struct label line = entry ? label_format(":%u", entry->line) : (struct label){""};
    error_prefix(reading->err, "%s%s: %s: ", reading->origin, line.text, key);
}

const char *codes_word(struct codes_reading *reading, const char *key, const char *otherwise)
{
    const struct codes_entry *entry = codes_take(reading, key);
    if (!entry && !otherwise) {
        codes_refuse(reading, key, "this key is missing; add it");
    }
    return entry ? entry->value : otherwise ? otherwise : "";
}

double codes_number(struct codes_reading *reading, const char *key, double otherwise)
{
    const char *text = codes_word(reading, key, isnan(otherwise) ? NULL : "");
    double value = otherwise;
    wattif_error cause;
    if ((*text || isnan(otherwise)) && units_parse(text, UNIT_NONE, &value, &cause) != WATTIF_OK) {
        codes_refuse(reading, key, "%s", cause.text);
    }
    return value;
}

uint32_t codes_count(struct codes_reading *reading, const char *key, double otherwise)
{
    double value = codes_number(reading, key, otherwise);
    if (!(value >= 1 && value <= 0x1p24) || value != floor(value)) {
        codes_refuse(reading, key, "%g is not a whole number from 1 to 16777216", value);
        return 1;
    }
    return (uint32_t)value;
}

void codes_set(struct codes_reading *reading, const char *key, const char *setting,
               const char *format, ...)
{
    wattif_error text;
    wattif_error cause;
    va_list args;
    va_start(args, format);
    vsnprintf(text.text, sizeof text.text, format, args);
    va_end(args);
    if (settings_assign(&machine_settings, reading->machine, setting, text.text, &cause)) {
        codes_refuse(reading, key, "%s", cause.text);
    }
}

void codes_copy(struct codes_reading *reading, const char *key, const char *setting,
                double otherwise, const char *unit)
{
    codes_set(reading, key, setting, "%.15g%s", codes_number(reading, key, otherwise), unit);
}

void codes_expect(struct codes_reading *reading, const char *key, double expected, const char *why)
{
    double value = codes_number(reading, key, expected);
    if (value != expected) {
        codes_refuse(reading, key, "it is %g, but must be %g (%s)", value, expected, why);
    }
}

void codes_note_no_effect(struct codes_reading *reading, const char *key, const char *why)
{
    const struct codes_entry *entry = codes_take(reading, key);
    if (entry) {
        notes_add(reading->notes, "%s:%u: %s has no effect%s", reading->origin, entry->line, key,
                  why);
    }
}

void codes_note_idle(struct codes_reading *reading, const char *key)
{
    if (codes_take(reading, key)) {
        error_append(&reading->idle_keys, "%s%s", *reading->idle_keys.text ? ", " : "", key);
    }
}
