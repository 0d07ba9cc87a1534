// SPDX-License-Identifier: BSD-3-Clause
// Reading a small text file that a person wrote.
#ifndef WATTIF_BASE_TEXTFILE_H
#define WATTIF_BASE_TEXTFILE_H

#include <stddef.h>

#include "base/error.h"

enum { TEXTFILE_MOST_BYTES = 64 << 20 };

// Gives the whole text, which the caller frees, as UTF-8 without a byte order mark and with
// lines that end in LF. Refuses binary files and those over TEXTFILE_MOST_BYTES.
wattif_status textfile_read(const char *path, char **out, wattif_error *err);

// The same, with a lower limit.
wattif_status textfile_read_up_to(const char *path, size_t most_mib, char **out, wattif_error *err);

// The number, from 1, of the line that has that byte.
size_t textfile_line_at(const unsigned char *text, size_t offset);

#endif
