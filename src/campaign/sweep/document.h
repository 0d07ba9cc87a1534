// SPDX-License-Identifier: BSD-3-Clause
// A YAML file as a tree whose entries know their lines.
#ifndef WATTIF_CAMPAIGN_SWEEP_DOCUMENT_H
#define WATTIF_CAMPAIGN_SWEEP_DOCUMENT_H

#include "base/array.h"
#include "store/json.h"

enum entry_kind { ENTRY_TEXT, ENTRY_LIST, ENTRY_MAPPING };

struct entry {
    enum entry_kind kind;
    const char *file;
    size_t line; // 0 if it is not from the file
    char *key;   // in a mapping; else NULL
    char *text;  // NULL unless it is a text
    ARRAY(struct entry) children;
};

// The file is one mapping. The caller clears the zeroed `root`, also on failure.
wattif_status document_read(const char *path, struct entry *root, wattif_error *err);
void entry_clear(struct entry *entry);

// The child of that name, in any letter case; NULL if it is absent or blank.
struct entry *entry_find(const struct entry *mapping, const char *key);
// Adds or replaces a child. Takes the reference to `value`: texts, in arrays and objects.
wattif_status entry_put(struct entry *mapping, const char *key, json_t *value, wattif_error *err);
// The reverse; NULL when memory runs out.
json_t *entry_json(const struct entry *entry);

// Puts the entry's file and line before the text of a failure, and yields `status`.
wattif_status entry_blame(const struct entry *entry, wattif_status status, wattif_error *err);
#define entry_error(entry, err, ...) \
    (error_format(err, __VA_ARGS__), entry_blame(entry, WATTIF_EINPUT, err), WATTIF_EINPUT)

// Sets found[i] to the child named keys[i], in any letter case; to NULL if that is absent or blank.
// An unknown key is an error that names the nearest.
wattif_status entry_sort(const struct entry *mapping, const char *const *keys, size_t count,
                         const struct entry **found, wattif_error *err);

// A list has its children as items, a text has itself, and NULL has none.
size_t entry_item_count(const struct entry *entry);
const struct entry *entry_item(const struct entry *entry, size_t index);

// These take NULL for a key that was not given, and then leave `out` alone.
wattif_status entry_text(const struct entry *entry, const char **out, wattif_error *err);
wattif_status entry_count(const struct entry *entry, int least, int most, int *out,
                          wattif_error *err);
// Appends its items, which must be texts, to the array.
wattif_status entry_texts(const struct entry *entry, json_t *out, wattif_error *err);

// Refuses a file that says that it needs a later wattif.
wattif_status document_check_version(const struct entry *root, wattif_error *err);

#endif
