// SPDX-License-Identifier: BSD-3-Clause
// The table of resources: how each is checked, and what sbatch calls it.
#include "campaign/sweep/resources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/shell.h"
#include "base/units.h"
#include "base/words.h"
#include "campaign/sweep/plan.h"
#include "campaign/sweep/template.h"

// Each leaves `out` empty for a value that asks for nothing.
typedef wattif_status parser(const char *key, const char *text, struct label *out,
                             wattif_error *err);

static wattif_status parse_count(const char *key, const char *text, struct label *out,
                                 wattif_error *err)
{
    uint64_t count = 0;
    wattif_status status = word_as_count(text, key, 1, 100000000, &count, err);
    *out = label_format("%d", (int)count);
    return status;
}

static wattif_status parse_name(const char *key, const char *text, struct label *out,
                                wattif_error *err)
{
    if (!is_plain_word(text) || strlen(text) >= sizeof out->text) {
        return error_set(err, WATTIF_EINPUT, "%s takes one short word without quotes, not '%.80s'",
                         key, text);
    }
    *out = label_format("%s", strcmp(text, "0") == 0 ? "" : text);
    return WATTIF_OK;
}

static wattif_status parse_switch(const char *key, const char *text, struct label *out,
                                  wattif_error *err)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *out = label_format("%s", i % 2 ? "true" : "");
            return WATTIF_OK;
        }
    }
    return error_set(err, WATTIF_EINPUT, "%s takes true or false, not '%.80s'", key, text);
}

static wattif_status parse_memory(const char *key, const char *text, struct label *out,
                                  wattif_error *err)
{
    bool is_slurms = *text && strchr("KMGTkmgt", text[strlen(text) - 1]); // 4G
    double bytes = 0;
    if (units_parse(label_format("%s%s", text, is_slurms ? "iB" : "").text, UNIT_BYTES, &bytes,
                    err) != WATTIF_OK ||
        bytes < 1e6 || bytes > 1e18) {
        return error_set(err, WATTIF_EINPUT, "%s takes a size such as 512MiB or 4G, not '%.80s'",
                         key, text);
    }
    *out = label_format("%.0f", ceil(bytes / 0x1p20));
    return WATTIF_OK;
}

// [D-]HH:MM:SS, or NAN. Slurm's shorter forms are too easily misread.
static double clock_seconds(const char *text)
{
    const char *marks = strchr(text, '-') ? "-::" : "::";
    double seconds = 0;
    for (const char *mark = marks;; mark++) {
        size_t digits = strspn(text, "0123456789");
        if (digits == 0 || text[digits] != *mark) {
            return NAN;
        }
        seconds += strtod(text, NULL);
        if (!*mark) {
            return seconds;
        }
        seconds *= *mark == '-' ? 24 : 60;
        text += digits + 1;
    }
}

static wattif_status parse_time(const char *key, const char *text, struct label *out,
                                wattif_error *err)
{
    double seconds = clock_seconds(text);
    if ((isnan(seconds) && units_parse(text, UNIT_SECONDS, &seconds, err) != WATTIF_OK) ||
        seconds <= 0 || seconds > 365 * 86400.0) {
        return error_set(err, WATTIF_EINPUT,
                         "%s takes up to a year as 90s, 10min, 2h or HH:MM:SS, not '%.80s'", key,
                         text);
    }
    *out = label_format("%.10g", seconds);
    return WATTIF_OK;
}

static const struct {
    const char *key;
    parser *parse;
    const char *option;
} kinds[] = {
    {"nodes", parse_count, "--nodes="},
    {"tasks", parse_count, "--ntasks="},
    {"tasks_per_node", parse_count, "--ntasks-per-node="},
    {"cpus", parse_count, "--cpus-per-task="},
    {"gpus", parse_name, "--gres=gpu:"},
    {"memory", parse_memory, "--mem="},
    {"constraint", parse_name, "--constraint="},
    {"exclusive", parse_switch, "--exclusive"},
    {"time", parse_time, NULL},
};

wattif_status resources_read(const struct entry *section, const json_t *values, json_t *resources,
                             wattif_error *err)
{
    const char *keys[COUNT_OF(kinds)];
    const struct entry *given[COUNT_OF(kinds)];
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        keys[i] = kinds[i].key;
    }
    wattif_status status = entry_sort(section, keys, COUNT_OF(kinds), given, err);
    for (size_t i = 0; status == WATTIF_OK && i < COUNT_OF(kinds); i++) {
        const char *text = NULL;
        status = entry_text(given[i], &text, err);
        if (!text) {
            continue;
        }
        json_t *filled = NULL;
        struct label checked = {""};
        status = template_fill(text, values, &filled, err);
        if (status == WATTIF_OK) {
            status = kinds[i].parse(keys[i], json_string_value(filled), &checked, err);
        }
        json_decref(filled);
        if (entry_blame(given[i], status, err) == WATTIF_OK && *checked.text &&
            json_object_set_new(resources, keys[i], json_string(checked.text)) != 0) {
            status = error_no_memory(err);
        }
    }
    return status;
}

double resources_time_seconds(const json_t *resources)
{
    return strtod(text_of(resources, "time"), NULL);
}

void resources_write_directives(const json_t *resources, FILE *script)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *text = text_of(resources, kinds[i].key);
        if (*text && kinds[i].option) {
            fprintf(script, "#SBATCH %s%s\n", kinds[i].option,
                    kinds[i].parse == parse_switch ? "" : text);
        }
    }
}
