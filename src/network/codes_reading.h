// SPDX-License-Identifier: BSD-3-Clause
// What the readers of CODES' network models share.
#ifndef WATTIF_NETWORK_CODES_READING_H
#define WATTIF_NETWORK_CODES_READING_H

#include "network/codes_file.h"
#include "network/machine.h"

#define REQUIRED NAN

// The first failure sticks and later steps do nothing, so a model reads as a list.
struct codes_reading {
    const char *origin;
    struct codes_file file;
    struct machine *machine;
    struct notes *notes;
    wattif_status status;
    wattif_error *err;
    ARRAY(const char *) asked; // for spelling suggestions
    wattif_error idle_keys;
};

void codes_refuse(struct codes_reading *reading, const char *key, const char *format, ...)
    PRINTF_LIKE(3, 4);

// A key is required if `otherwise` is NULL or REQUIRED.
const char *codes_word(struct codes_reading *reading, const char *key, const char *otherwise);
double codes_number(struct codes_reading *reading, const char *key, double otherwise);
uint32_t codes_count(struct codes_reading *reading, const char *key, double otherwise);

// These set one of our settings, and blame the file's `key` if the value is out of range.
void codes_set(struct codes_reading *reading, const char *key, const char *setting,
               const char *format, ...) PRINTF_LIKE(4, 5);
void codes_copy(struct codes_reading *reading, const char *key, const char *setting,
                double otherwise, const char *unit);

// Refuses a key that is there with another value.
void codes_expect(struct codes_reading *reading, const char *key, double expected, const char *why);

// These warn if the file has the key. Idle keys, which nearly every file has, share one warning.
void codes_note_no_effect(struct codes_reading *reading, const char *key, const char *why);
void codes_note_idle(struct codes_reading *reading, const char *key);

void codes_read_torus(struct codes_reading *reading);
void codes_read_express_mesh(struct codes_reading *reading);
void codes_read_dragonfly(struct codes_reading *reading);
void codes_read_slimfly(struct codes_reading *reading);
void codes_read_fattree(struct codes_reading *reading);

#endif
