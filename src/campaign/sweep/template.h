// SPDX-License-Identifier: BSD-3-Clause
// Commands as words, and words with {placeholders}.
#ifndef WATTIF_CAMPAIGN_SWEEP_TEMPLATE_H
#define WATTIF_CAMPAIGN_SWEEP_TEMPLATE_H

#include "campaign/sweep/document.h"

// Letters, digits and '_', and no digit first.
bool is_identifier(const char *text);

// Appends a command's words to the array: a list's items, or a text split at white space with
// quotes and backslashes as in a shell. Nothing is expanded.
wattif_status template_words(const struct entry *command, json_t *words, wattif_error *err);

// Replaces each {name} by its text in the object `values`. {{name}} gives {name}; ${name} and
// other braces stay. What is put in is not looked at again.
wattif_status template_fill(const char *text, const json_t *values, json_t **out,
                            wattif_error *err);

// Gives an experiment a command that comes out of template_fill as these words.
wattif_status template_put_command(struct entry *root, const char *const *words, size_t count,
                                   wattif_error *err);

// The first of the keys of `values` that has a placeholder in the text, or NULL.
const char *template_find(const char *text, const json_t *values);

#endif
