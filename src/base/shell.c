// SPDX-License-Identifier: BSD-3-Clause
// Writing words so that a shell reads them back unchanged.
#include "base/shell.h"

#include <stdlib.h>
#include <string.h>

bool is_plain_word(const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/=@%";
    return *text && !text[strspn(text, plain)];
}

void shell_write(FILE *file, const char *word, bool is_first)
{
    // A first word would be taken for an assignment or a job.
    if (is_plain_word(word) && !(is_first && strpbrk(word, "=%"))) {
        fputs(word, file);
        return;
    }
    fputc('\'', file);
    for (; *word; word++) {
        fputs(*word == '\'' ? "'\\''" : (char[]){*word, '\0'}, file);
    }
    fputc('\'', file);
}

char *shell_quoted(const char *text)
{
    char *quoted = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&quoted, &size);
    if (!file) {
        return NULL;
    }
    shell_write(file, text, false);
    bool is_whole = !ferror(file);
    if (fclose(file) != 0 || !is_whole) {
        free(quoted);
        return NULL;
    }
    return quoted;
}
