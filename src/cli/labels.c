// SPDX-License-Identifier: BSD-3-Clause
// The flags that label a run, and keeping it.
#include "cli/labels.h"

#include <stdlib.h>
#include <string.h>

#include "cli/output.h"
#include "store/store.h"
#include "store/utf8.h"

enum { LABEL_NAME, LABEL_TAG, LABEL_PARAMETER };
enum { LABEL_MOST_BYTES = 4096 };

static const char *const flag_names[LABEL_FLAG_COUNT] = {"name", "tag", "param"};

wattif_status pair_parse(const char *flag, const char *word, struct run *owner, struct pair *pair,
                         wattif_error *err)
{
    size_t key_bytes = strcspn(word, "=");
    if (key_bytes == 0 || !word[key_bytes]) {
        return error_set(err, WATTIF_EINPUT, "--%s takes KEY=VALUE, such as size=1000, not '%s'",
                         flag, printable(word, 60).text);
    }
    char *key = strndup(word, key_bytes);
    *pair = (struct pair){run_text(owner, key), run_text(owner, word + key_bytes + 1)};
    bool is_copied = key && !owner->is_out_of_memory;
    free(key);
    return is_copied ? WATTIF_OK : error_no_memory(err);
}

static wattif_status apply(size_t label, const char *word, struct run *run, wattif_error *err)
{
    if (strlen(word) > LABEL_MOST_BYTES || !utf8_is_valid(word)) {
        return error_set(err, WATTIF_EINPUT, "--%s takes UTF-8 text of up to %d bytes, not '%s'",
                         flag_names[label], LABEL_MOST_BYTES, printable(word, 60).text);
    }
    if (label == LABEL_NAME) {
        if (!*word || strcmp(word, "last") == 0) {
            return error_set(err, WATTIF_EINPUT, "--name cannot be %s; choose another",
                             *word ? "'last', which means the newest run" : "empty");
        }
        run->name = run_text(run, word);
        return WATTIF_OK;
    }
    struct pair pair;
    wattif_status status = pair_parse(flag_names[label], word, run, &pair, err);
    if (status == WATTIF_OK) {
        run_set_pair(run, label == LABEL_TAG ? &run->tags : &run->parameters, pair.key, pair.text);
    }
    return status;
}

wattif_status labels_apply(const struct arguments *arguments, size_t first, struct run *run,
                           wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < arguments->flags.count; i++) {
        struct given_flag given = arguments->flags.items[i];
        if (given.index >= first && given.index < first + LABEL_FLAG_COUNT) {
            status = apply(given.index - first, given.value, run, err);
        }
    }
    return status;
}

bool keep_run(const struct run *run)
{
    struct store_receipt receipt;
    wattif_error err;
    if (store_keep(store_path().text, run, &receipt, &err) != WATTIF_OK) {
        say("%s", err.text);
        return false;
    }
    if (*receipt.why.text) {
        say("warning: %s", receipt.why.text);
    }
    return true;
}
