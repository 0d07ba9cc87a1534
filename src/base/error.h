// SPDX-License-Identifier: BSD-3-Clause
// Writing the sentence that goes with a failure.
#ifndef WATTIF_BASE_ERROR_H
#define WATTIF_BASE_ERROR_H

#include <wattif/status.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

void error_format(wattif_error *err, const char *format, ...) PRINTF_LIKE(2, 3);

// Puts the place of a failure, such as "file:12: ", before its text.
void error_prefix(wattif_error *err, const char *format, ...) PRINTF_LIKE(2, 3);
void error_append(wattif_error *err, const char *format, ...) PRINTF_LIKE(2, 3);

// Writes the text and yields `status`. A macro, so that analysers see which status comes back.
#define error_set(err, status, ...) (error_format(err, __VA_ARGS__), (status))
#define error_no_memory(err) error_set(err, WATTIF_ENOMEM, "out of memory")

#endif
