// SPDX-License-Identifier: BSD-3-Clause
// Amending a document with JSON values, and turning it into one.
#include <string.h>
#include <strings.h>

#include "campaign/sweep/document.h"

static struct entry *child_named(const struct entry *mapping, const char *key)
{
    for (size_t i = 0; mapping->kind == ENTRY_MAPPING && i < mapping->children.count; i++) {
        if (strcasecmp(mapping->children.items[i].key, key) == 0) {
            return &mapping->children.items[i];
        }
    }
    return NULL;
}

struct entry *entry_find(const struct entry *mapping, const char *key)
{
    struct entry *child = child_named(mapping, key);
    return child && (!child->text || *child->text) ? child : NULL;
}

static struct entry *new_child(struct entry *parent)
{
    return ARRAY_PUSH(parent->children, (struct entry){0})
               ? &parent->children.items[parent->children.count - 1]
               : NULL;
}

// False when memory runs out.
static bool fill(struct entry *entry, const char *key, json_t *value)
{
    if (!entry || !value || (key && !(entry->key = strdup(key)))) {
        return false;
    }
    if (json_is_string(value)) {
        return (entry->text = strdup(json_string_value(value))) != NULL;
    }
    entry->kind = json_is_array(value) ? ENTRY_LIST : ENTRY_MAPPING;
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < json_array_size(value); i++) {
        has_memory = fill(new_child(entry), NULL, json_array_get(value, i));
    }
    for (void *at = json_object_iter(value); has_memory && at;
         at = json_object_iter_next(value, at)) {
        has_memory = fill(new_child(entry), json_object_iter_key(at), json_object_iter_value(at));
    }
    return has_memory;
}

wattif_status entry_put(struct entry *mapping, const char *key, json_t *value, wattif_error *err)
{
    struct entry *child = child_named(mapping, key);
    if (child) {
        entry_clear(child);
        *child = (struct entry){0};
    }
    bool has_memory = fill(child ? child : new_child(mapping), key, value);
    json_decref(value);
    return has_memory ? WATTIF_OK : error_no_memory(err);
}

json_t *entry_json(const struct entry *entry)
{
    if (entry->text) {
        return json_text(entry->text);
    }
    json_t *value = entry->kind == ENTRY_LIST ? json_array() : json_object();
    for (size_t i = 0; i < entry->children.count; i++) {
        const struct entry *child = &entry->children.items[i];
        if (child->key) {
            json_object_set_new(value, child->key, entry_json(child));
        } else {
            json_array_append_new(value, entry_json(child));
        }
    }
    return value;
}
