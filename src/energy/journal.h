// SPDX-License-Identifier: BSD-3-Clause
// What a process is about to change on this host, written where it outlives that process.
#ifndef WATTIF_ENERGY_JOURNAL_H
#define WATTIF_ENERGY_JOURNAL_H

// A journal is a private file in a folder that the host's users share. It names knobs and dials
// but no files, and only its owner's processes believe it. It is in use while its writer or that
// one's guardian lives.

#include "energy/dial.h"

#define STATE_VARIABLE "WATTIF_STATE"

struct journal {
    int folder; // which also bears the claims on dials
    int file;
    struct label name;
    bool is_adopted;  // from a writer whose claims have lapsed
    uint64_t machine; // a hash of this boot and of sysfs
};

// WATTIF_STATE, or else a folder in memory that all users may write.
const char *journal_folder(void);

wattif_status journal_create(struct journal *journal, const char *sysfs, wattif_error *err);
// Gives up the claims, and removes the file unless something is still to be put back.
void journal_close(struct journal *journal);

// Takes the dials from all other wattifs, or none of them.
wattif_status journal_claim(const struct journal *journal, const struct knob *knob,
                            const dials *wanted, wattif_error *err);
// Writes down their `first` states.
wattif_status journal_add(const struct journal *journal, const struct knob *knob,
                          const dials *saved, wattif_error *err);

struct recovery {
    struct notes restored; // "cpu.frequency on 32 devices"
    struct notes failures;
    struct notes strangers; // journals that only another user can use
    size_t in_use;
};

// Puts back what the journal has and strikes it out. `known`, if not NULL, has the dials of each
// knob in the order of `knobs`.
void journal_replay(const struct journal *journal, const struct node *node, const dials *known,
                    struct recovery *recovery);

// Replays this user's journals whose writers are gone. Without any, it only reads the folder.
void journals_recover(const char *sysfs, struct recovery *recovery);
void recovery_clear(struct recovery *recovery);

#endif
