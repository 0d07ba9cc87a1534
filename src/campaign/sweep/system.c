// SPDX-License-Identifier: BSD-3-Clause
// Reads a system file.
#include "campaign/sweep/system.h"

#include <string.h>

#include "base/shell.h"
#include "base/units.h"
#include "campaign/sweep/scheduler.h"
#include "campaign/sweep/template.h"

enum {
    VERSION,
    SCHEDULER,
    PARTITION,
    ACCOUNT,
    LAUNCHER,
    MODULES,
    SBATCH,
    SETUP,
    MOST,
    GRACE,
    HOST_WAIT,
    KEYS
};
static const char *const keys[KEYS] = {"version",       "scheduler", "partition", "account",
                                       "launcher",      "modules",   "sbatch",    "setup",
                                       "max_submitted", "grace",     "host_wait"};

static wattif_status read_word(const struct entry *entry, const char **out, wattif_error *err)
{
    wattif_status status = entry_text(entry, out, err);
    if (status == WATTIF_OK && entry && !is_plain_word(*out)) {
        return entry_error(entry, err, "%s takes one word, not '%.80s'", entry->key, *out);
    }
    return status;
}

static wattif_status read_directives(const struct entry *entry, json_t *lines, wattif_error *err)
{
    json_t *texts = json_array();
    wattif_status status = entry_texts(entry, texts, err);
    for (size_t i = 0; status == WATTIF_OK && i < json_array_size(texts); i++) {
        const char *line = text_at(texts, i);
        do {
            line += text_starts_with(line, "#SBATCH") ? strlen("#SBATCH") : 0;
            line += strspn(line, " \t");
            size_t bytes = strcspn(line, "\n");
            if (*line != '-') {
                status = entry_error(entry_item(entry, i), err,
                                     "sbatch takes options such as --qos=short; to YAML, an "
                                     "unquoted #SBATCH starts a comment");
            }
            json_array_append_new(lines, json_stringn(line, bytes));
            line += bytes + strspn(line + bytes, " \t\n");
        } while (status == WATTIF_OK && *line);
    }
    json_decref(texts);
    return status;
}

static wattif_status read_seconds(const struct entry *entry, double *seconds, wattif_error *err)
{
    const char *text = NULL;
    wattif_status status = entry_text(entry, &text, err);
    return text ? entry_blame(entry, units_parse(text, UNIT_SECONDS, seconds, err), err) : status;
}

static wattif_status read_lists(const struct entry *const *given, const struct scheduler *scheduler,
                                json_t *system, wattif_error *err)
{
    struct label usual = label_format("%s", scheduler->launcher);
    const struct entry *launcher = given[LAUNCHER];
    wattif_status status = template_words(launcher ? launcher : &(struct entry){.text = usual.text},
                                          json_object_get(system, "launcher"), err);
    if (status == WATTIF_OK && given[MODULES]) {
        status = template_words(given[MODULES], json_object_get(system, "modules"), err);
    }
    if (status == WATTIF_OK) {
        status = read_directives(given[SBATCH], json_object_get(system, "sbatch"), err);
    }
    return status == WATTIF_OK ? entry_texts(given[SETUP], json_object_get(system, "setup"), err)
                               : status;
}

static wattif_status read_root(const struct entry *root, const char *kind, json_t **out,
                               wattif_error *err)
{
    const struct entry *given[KEYS];
    const char *words[KEYS] = {[SCHEDULER] = kind, [PARTITION] = "", [ACCOUNT] = ""};
    wattif_status status = entry_sort(root, keys, KEYS, given, err);
    for (size_t key = SCHEDULER; status == WATTIF_OK && key <= ACCOUNT; key++) {
        status = read_word(given[key], &words[key], err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    const struct scheduler *scheduler = scheduler_find(words[SCHEDULER]);
    if (!scheduler) {
        return entry_error(given[SCHEDULER], err, "scheduler is local or slurm, not '%.80s'",
                           words[SCHEDULER]);
    }
    int most_submitted = 0;
    double grace_seconds = scheduler->grace_seconds;
    double host_wait_seconds = 6 * 3600;
    if ((status = entry_count(given[MOST], 1, 100000000, &most_submitted, err)) != WATTIF_OK ||
        (status = read_seconds(given[GRACE], &grace_seconds, err)) != WATTIF_OK ||
        (status = read_seconds(given[HOST_WAIT], &host_wait_seconds, err)) != WATTIF_OK) {
        return status;
    }
    json_t *system =
        json_pack("{ss ss ss s[] s[] s[] s[] si sf sf}", "scheduler", scheduler->name, "partition",
                  words[PARTITION], "account", words[ACCOUNT], "launcher", "modules", "sbatch",
                  "setup", "max_submitted", most_submitted, "grace_seconds", grace_seconds,
                  "host_wait_seconds", host_wait_seconds);
    status = system ? read_lists(given, scheduler, system, err) : error_no_memory(err);
    *out = status == WATTIF_OK ? json_incref(system) : NULL;
    json_decref(system);
    return status;
}

wattif_status system_read(const char *word, json_t **out, wattif_error *err)
{
    if (scheduler_find(word)) {
        return read_root(NULL, word, out, err);
    }
    struct entry root = {0};
    wattif_status status = document_read(word, &root, err);
    if (status == WATTIF_OK) {
        status = root.children.count > 0
                     ? document_check_version(&root, err)
                     : entry_error(
                           &root, err,
                           "the file is empty; a system needs a line such as 'scheduler: slurm'");
    }
    if (status == WATTIF_OK) {
        status = read_root(&root, "slurm", out, err);
    }
    entry_clear(&root);
    return status;
}
