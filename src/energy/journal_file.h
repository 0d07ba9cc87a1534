// SPDX-License-Identifier: BSD-3-Clause
// What a journal's writer shares with those who read it.
#ifndef WATTIF_ENERGY_JOURNAL_FILE_H
#define WATTIF_ENERGY_JOURNAL_FILE_H

#include "energy/journal.h"

// A name goes on with HOST-BOOT-SYSFS-TIME-PID, of which the first three are hashes.
#define JOURNAL_PREFIX "wattif-journal-1-"

struct journal_entry {
    char knob[32]; // "" once it is put back
    char dial[sizeof(struct label)];
    struct dial_state first;
};

struct journal_identity {
    struct label host; // each starts the next, and the last starts a journal's name
    struct label boot;
    struct label sysfs;
    uint64_t machine;
};

struct journal_identity journal_identify(const char *sysfs);
wattif_status journal_open_folder(int *out, wattif_error *err);
bool journal_read(const struct journal *journal, size_t index, struct journal_entry *entry);

// A claim on a dial; or, with "" for the knob, on the journal of that name. `type` is F_RDLCK or
// F_UNLCK. To take it is to mark it and find no rival.
bool journal_mark(const struct journal *journal, const char *knob, const char *dial, short type);
bool journal_has_rival(const struct journal *journal, const char *knob, const char *dial);
bool journal_take(const struct journal *journal, const char *knob, const char *dial);

#endif
