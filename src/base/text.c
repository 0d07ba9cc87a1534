// SPDX-License-Identifier: BSD-3-Clause
// Small helpers for strings.
#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/plain_locale.h"

enum { LONGEST_WORD = 64 };

PRINTF_LIKE(3, 0)
static void print_plainly(char *text, size_t size, const char *format, va_list args)
{
    locale_t programs = plain_locale_enter();
    vsnprintf(text, size, format, args);
    uselocale(programs);
}

struct label label_format(const char *format, ...)
{
    struct label label;
    va_list args;
    va_start(args, format);
    print_plainly(label.text, sizeof label.text, format, args);
    va_end(args);
    return label;
}

void label_append(struct label *label, const char *format, ...)
{
    size_t used = strlen(label->text);
    va_list args;
    va_start(args, format);
    print_plainly(label->text + used, sizeof label->text - used, format, args);
    va_end(args);
}

char *text_format(const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return length < 0 ? NULL : text;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool text_has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (; *(list += strspn(list, " ")); list += strcspn(list, " ")) {
        if (strcspn(list, " ") == length && strncmp(list, word, length) == 0) {
            return true;
        }
    }
    return false;
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        text[--length] = '\0';
    }
    return text;
}

// Levenshtein's distance, ignoring case.
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[LONGEST_WORD + 1];
    size_t length = strnlen(b, LONGEST_WORD);
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            bool differs = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]);
            size_t replaced = diagonal + differs;
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(suggestion->word);
    size_t distance = edit_distance(suggestion->word, candidate);
    bool near = distance <= 1 + length / 4 || (length >= 4 && strstr(candidate, suggestion->word));
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
