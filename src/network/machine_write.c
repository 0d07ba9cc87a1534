// SPDX-License-Identifier: BSD-3-Clause
// Writes a machine as YAML.
#include "network/machine.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// As people write it if that is near enough, and else with all its digits.
static void write_quantity(FILE *file, double value, enum unit unit)
{
    static const char *const base_units[] = {
        [UNIT_NONE] = "",   [UNIT_SECONDS] = "s", [UNIT_BYTES] = "B", [UNIT_BYTES_PER_S] = "B/s",
        [UNIT_SHARE] = "%", [UNIT_HERTZ] = "Hz",  [UNIT_WATTS] = "W"};
    struct label text = format_quantity(value, unit);
    double read = NAN;
    wattif_error ignored;
    if (units_parse(text.text, unit, &read, &ignored) == WATTIF_OK &&
        (read == value || fabs(read - value) <= 1e-15 * value)) {
        fputs(text.text, file);
    } else {
        fprintf(file, "%.17g%s", unit == UNIT_SHARE ? 100 * value : value, base_units[unit]);
    }
}

// The new file may be in another folder.
static void write_path(FILE *file, const char *path)
{
    char absolute[PATH_MAX];
    fputc('\'', file);
    for (const char *at = realpath(path, absolute) ? absolute : path; *at; at++) {
        fprintf(file, *at == '\'' ? "%c'" : "%c", *at);
    }
    fputc('\'', file);
}

static void write_value(FILE *file, const struct setting *setting, const struct machine *machine)
{
    const void *field = (const char *)machine + setting->offset;
    const struct count_list *list = field;
    const struct curve *curve = field;
    switch (setting->type) {
    case SETTING_QUANTITY:
        write_quantity(file, *(const double *)field, setting->unit);
        break;
    case SETTING_LIST:
        for (uint32_t i = 0; i < list->count; i++) {
            fprintf(file, "%s%u", i ? ", " : "[", list->items[i]);
        }
        fputc(']', file);
        break;
    case SETTING_CURVE:
        for (uint32_t i = 0; i < curve->count; i++) {
            fprintf(file, "%s%.17g=", i ? " " : "", curve->points[i].bytes);
            write_quantity(file, curve->points[i].factor, UNIT_NONE);
        }
        break;
    case SETTING_TEXT:
        write_path(file, field);
        break;
    default:
        fputs(setting_format(setting, machine).text, file);
    }
}

static bool is_default(const struct setting *setting, const struct machine *machine,
                       const struct machine *defaults)
{
    if (setting_is_auto(setting, machine) || setting_is_auto(setting, defaults)) {
        return setting_is_auto(setting, machine);
    }
    if (setting->type == SETTING_QUANTITY) {
        const void *value = (const char *)machine + setting->offset;
        const void *initial = (const char *)defaults + setting->offset;
        return *(const double *)value == *(const double *)initial;
    }
    return !strcmp(setting_format(setting, machine).text, setting_format(setting, defaults).text);
}

void machine_write_yaml(const struct machine *machine, FILE *file)
{
    struct machine defaults;
    settings_reset(&machine_settings, &defaults);
    const char *last_key = "";
    for (size_t i = 0; i < machine_settings.count; i++) {
        const struct setting *setting = &machine_settings.rows[i];
        size_t section = strcspn(setting->key, ".");
        if (is_default(setting, machine, &defaults)) {
            continue;
        }
        if (strncmp(last_key, setting->key, section + 1) != 0) {
            fprintf(file, "%.*s:\n", (int)section, setting->key);
        }
        last_key = setting->key;
        fprintf(file, "  %s: ", setting->key + section + 1);
        write_value(file, setting, machine);
        fputc('\n', file);
    }
}
