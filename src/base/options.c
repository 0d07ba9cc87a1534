// SPDX-License-Identifier: BSD-3-Clause
// Parsing NAME:KEY=VALUE,KEY=VALUE.
#include "base/options.h"

#include <assert.h>
#include <string.h>

enum { MOST_OPTIONS = 16 };

struct label options_name(const char *word)
{
    return label_format("%.*s", (int)strcspn(word, ":"), word);
}

static size_t assignment_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (text[length] != ',' || depth > 0); length++) {
        depth += (text[length] == '[') - (text[length] == ']');
    }
    return length;
}

static wattif_status assign(const struct settings *table, char *assignment, bool *is_given,
                            void *object, wattif_error *err)
{
    char *equals = strchr(assignment, '=');
    if (!equals) {
        return error_set(err, WATTIF_EINPUT,
                         "'%.80s' is not KEY=VALUE; put commas between options, and write a list "
                         "as 8x8x8",
                         assignment);
    }
    *equals = '\0';
    const struct setting *setting = NULL;
    wattif_status status = settings_find(table, text_trim(assignment), &setting, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (is_given[setting - table->rows]) {
        return error_set(err, WATTIF_EINPUT, "%s is given twice; keep one", setting->key);
    }
    is_given[setting - table->rows] = true;
    return setting_parse(setting, object, text_trim(equals + 1), err);
}

wattif_status options_parse(const struct settings *table, const char *keys, const char *word,
                            void *object, wattif_error *err)
{
    assert(table->count <= MOST_OPTIONS);
    struct setting rows[MOST_OPTIONS];
    struct settings allowed = {rows, 0};
    for (size_t i = 0; i < table->count; i++) {
        if (text_has_word(keys, table->rows[i].key)) {
            rows[allowed.count++] = table->rows[i];
        }
    }
    settings_reset(table, object);

    bool is_given[MOST_OPTIONS] = {false};
    wattif_status status = WATTIF_OK;
    for (const char *at = word + strcspn(word, ":"); status == WATTIF_OK && *at && *++at;) {
        size_t length = assignment_length(at);
        struct label assignment = label_format("%.*s", (int)length, at);
        if (length >= sizeof assignment.text) {
            return error_set(err, WATTIF_EINPUT, "the option '%.40s...' is too long", at);
        }
        status = assign(&allowed, assignment.text, is_given, object, err);
        at += length;
    }
    return status;
}
