// SPDX-License-Identifier: BSD-3-Clause
// The right to write a store, which one process of one host has at a time.
#ifndef WATTIF_STORE_CLAIM_H
#define WATTIF_STORE_CLAIM_H

// SQLite's locks hold only within a host on NFS without locks and on Lustre with `localflock`.
// Making a symbolic link is atomic everywhere, so hosts take turns through STORE.writer, which
// names the one that writes. A host's own processes take turns through a lock on the inbox first:
// whoever has that, and finds its own host named, knows that the claim's maker is dead.

#include "base/files.h"
#include "base/text.h"

// Another host's claim lapses when it has not been renewed for this long.
enum { CLAIM_LAPSE_SECONDS = 120 };

struct claim {
    struct path link;
    bool is_held;
    int folder;
    double renewed_seconds;
};

// False with errno, which is EWOULDBLOCK if others had it for all of that time.
bool claim_take(struct claim *claim, const char *folder, double wait_seconds);

// Cheap enough to call often. False if the claim is no longer ours.
bool claim_renew(struct claim *claim);
bool claim_is_ours(const struct claim *claim);
void claim_release(struct claim *claim); // does nothing if it is not held

// The other host that has it now, or "".
struct label claim_rival(const struct claim *claim);

#endif
