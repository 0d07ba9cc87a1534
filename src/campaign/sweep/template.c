// SPDX-License-Identifier: BSD-3-Clause
// Splits commands into words, and puts values into them.
#include "campaign/sweep/template.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "store/json.h"

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum { MOST_WORD_BYTES = 100000 }; // Linux takes 128 KiB

static size_t identifier_bytes(const char *text)
{
    return isdigit((unsigned char)*text) ? 0 : strspn(text, ALPHANUMERIC "_");
}

bool is_identifier(const char *text)
{
    return *text && !text[identifier_bytes(text)];
}

static wattif_status take_word(const char **rest, char *word, wattif_error *err)
{
    char quote = '\0';
    const char *at = *rest;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`\n", at[1])))) {
            *word = *++at;
            word += *at != '\n';
        } else if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = (char)(quote ? '\0' : *at);
        } else if (!quote && strchr("|&;<>", *at)) {
            return error_set(err, WATTIF_EINPUT,
                             "no shell reads the command, so '%c' would do nothing; quote it, or "
                             "write sh -c '...'",
                             *at);
        } else {
            *word++ = *at;
        }
    }
    *word = '\0';
    *rest = at;
    return quote ? error_set(err, WATTIF_EINPUT, "the quote %c is not closed", quote) : WATTIF_OK;
}

static const char *skip_space(const char *text)
{
    while (isspace((unsigned char)*text) || text_starts_with(text, "\\\n")) {
        text++;
    }
    return text;
}

wattif_status template_words(const struct entry *command, json_t *words, wattif_error *err)
{
    if (!command->text) {
        return entry_texts(command, words, err);
    }
    char *word = malloc(strlen(command->text) + 1);
    wattif_status status = word ? WATTIF_OK : error_no_memory(err);
    for (const char *rest = command->text; status == WATTIF_OK && *(rest = skip_space(rest));) {
        status = take_word(&rest, word, err);
        if (status == WATTIF_OK && json_array_append_new(words, json_string(word)) != 0) {
            status = error_no_memory(err);
        }
    }
    free(word);
    return entry_blame(command, status, err);
}

// With its braces; 0 if there is none at `at`.
static size_t placeholder_bytes(const char *text, const char *at)
{
    size_t name = *at == '{' && (at == text || at[-1] != '$') ? identifier_bytes(at + 1) : 0;
    return name && at[name + 1] == '}' ? name + 2 : 0;
}

static size_t escaped_placeholder_bytes(const char *text, const char *at)
{
    size_t inner = *at == '{' ? placeholder_bytes(text, at + 1) : 0;
    return inner && at[inner + 1] == '}' ? inner + 2 : 0;
}

static wattif_status unknown_placeholder(const char *name, const json_t *values, wattif_error *err)
{
    struct suggestion suggestion = {.word = name};
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)values, key, value)
    {
        suggestion_offer(&suggestion, key);
    }
    if (suggestion.best) {
        return error_set(err, WATTIF_EINPUT, "{%s} has no parameter; did you mean {%s}?", name,
                         suggestion.best);
    }
    return error_set(err, WATTIF_EINPUT,
                     "{%s} has no parameter; add it under parameters, or write {{%s}} for the "
                     "braces themselves",
                     name, name);
}

wattif_status template_fill(const char *text, const json_t *values, json_t **out, wattif_error *err)
{
    ARRAY(char) filled = {0};
    wattif_status status = WATTIF_OK;
    for (const char *at = text; status == WATTIF_OK && *at;) {
        const char *piece = at;
        size_t piece_bytes = 1;
        size_t taken = 0;
        if ((taken = escaped_placeholder_bytes(text, at)) > 0) {
            piece = at + 1;
            piece_bytes = taken - 2;
        } else if ((taken = placeholder_bytes(text, at)) > 0) {
            struct label name = label_format("%.*s", (int)taken - 2, at + 1);
            piece = json_string_value(json_object_get(values, name.text));
            status = piece ? WATTIF_OK : unknown_placeholder(name.text, values, err);
            piece_bytes = piece ? strlen(piece) : 0;
        }
        at += MAX(taken, 1);
        if (filled.count + piece_bytes > MOST_WORD_BYTES) {
            status = error_set(err, WATTIF_EINPUT, "a word is over %d bytes", MOST_WORD_BYTES);
        } else if (!ARRAY_RESERVE(filled, filled.count + piece_bytes + 1)) {
            status = error_no_memory(err);
        } else if (piece && filled.items) {
            memcpy(filled.items + filled.count, piece, piece_bytes);
            filled.count += piece_bytes;
        }
    }
    if (status == WATTIF_OK) {
        *out = json_stringn(filled.items ? filled.items : "", filled.count);
        status = *out ? WATTIF_OK : error_no_memory(err);
    }
    free(filled.items);
    return status;
}

// NULL if it is not UTF-8.
static json_t *literal_of(const char *text)
{
    char *escaped = malloc(2 * strlen(text) + 1);
    if (!escaped) {
        return NULL;
    }
    char *end = escaped;
    for (const char *at = text; *at;) {
        size_t bytes = placeholder_bytes(text, at);
        end += bytes ? sprintf(end, "{%.*s}", (int)bytes, at) : sprintf(end, "%c", *at);
        at += MAX(bytes, 1);
    }
    json_t *literal = json_stringn(escaped, (size_t)(end - escaped));
    free(escaped);
    return literal;
}

wattif_status template_put_command(struct entry *root, const char *const *words, size_t count,
                                   wattif_error *err)
{
    json_t *literals = json_array();
    for (size_t i = 0; i < count; i++) {
        literals = json_appended(literals, literal_of(words[i]));
    }
    return literals ? entry_put(root, "command", literals, err)
                    : error_set(err, WATTIF_EINPUT, "the words of the command must be UTF-8");
}

const char *template_find(const char *text, const json_t *values)
{
    for (const char *at = text; *at; at += MAX(escaped_placeholder_bytes(text, at), 1)) {
        size_t bytes = placeholder_bytes(text, at);
        void *found = bytes ? json_object_iter_at((json_t *)values,
                                                  label_format("%.*s", (int)bytes - 2, at + 1).text)
                            : NULL;
        if (found) {
            return json_object_iter_key(found);
        }
    }
    return NULL;
}
