// SPDX-License-Identifier: BSD-3-Clause
// Writing words so that a shell reads them back unchanged.
#ifndef WATTIF_BASE_SHELL_H
#define WATTIF_BASE_SHELL_H

#include <stdbool.h>
#include <stdio.h>

// Whether neither a shell nor sbatch finds anything in it to act on.
bool is_plain_word(const char *text);

// Writes it in single quotes, unless it is plain. A command's first word is plain less often.
void shell_write(FILE *file, const char *word, bool is_first);

// The same, for a later word, as a string that the caller frees. NULL when memory runs out.
char *shell_quoted(const char *text);

#endif
