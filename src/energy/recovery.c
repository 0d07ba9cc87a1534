// SPDX-License-Identifier: BSD-3-Clause
// Puts back what a journal has, and finds the journals that have been abandoned.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host.h"
#include "energy/journal_file.h"

enum { RESTORE_ATTEMPTS = 3 };

static wattif_status restore_entry(const struct journal *journal, const struct journal_entry *entry,
                                   const dials *all, wattif_error *err)
{
    const struct dial *dial = NULL;
    for (size_t i = 0; !dial && i < all->count; i++) {
        dial = strcmp(all->items[i].name.text, entry->dial) == 0 ? &all->items[i] : NULL;
    }
    if (!dial) {
        return error_set(err, WATTIF_EUNAVAILABLE, "%s is out of reach", entry->dial);
    }
    if (journal->is_adopted && !journal_take(journal, entry->knob, entry->dial)) {
        journal_mark(journal, entry->knob, entry->dial, F_UNLCK);
        return error_set(err, WATTIF_EUNAVAILABLE, "another wattif holds it now");
    }
    wattif_status status = WATTIF_ESYSTEM;
    for (int i = 0; status != WATTIF_OK && i < RESTORE_ATTEMPTS; i++) {
        status = dial->drive->restore(dial, entry->first, err);
    }
    return status;
}

static void replay_knob(const struct journal *journal, const struct knob *knob,
                        const struct node *node, const dials *known, struct recovery *recovery)
{
    dials listed = {0};
    size_t restored = 0;
    bool has_failed = false;
    struct journal_entry entry;
    for (size_t i = 0; journal_read(journal, i, &entry); i++) {
        if (strcmp(entry.knob, knob->name) != 0) {
            continue;
        }
        if (!known) {
            listed = dials_list(knob, node);
            known = &listed;
        }
        wattif_error err;
        if (restore_entry(journal, &entry, known, &err) == WATTIF_OK) {
            (void)!pwrite(journal->file, "", 1, (off_t)(i * sizeof entry));
            restored++;
        } else if (!has_failed) {
            has_failed = true;
            notes_add(&recovery->failures, "%s was not put back: %s; try 'wattif restore' on %s",
                      knob->name, err.text, host_name().text);
        }
    }
    if (restored > 0) {
        notes_add(&recovery->restored, "%s on %zu device%s", knob->name, restored,
                  plural(restored));
    }
    free(listed.items);
}

void journal_replay(const struct journal *journal, const struct node *node, const dials *known,
                    struct recovery *recovery)
{
    for (size_t i = 0; knobs[i]; i++) {
        replay_knob(journal, knobs[i], node, known ? &known[i] : NULL, recovery);
    }
}

static bool is_private(const struct stat *about)
{
    return S_ISREG(about->st_mode) && about->st_uid == geteuid() && about->st_nlink == 1 &&
           !(about->st_mode & (S_IRWXG | S_IRWXO));
}

// Opens it if it is this user's and abandoned.
static bool adopt(struct journal *journal, struct recovery *recovery)
{
    const char *name = journal->name.text;
    struct stat about;
    if (journal_has_rival(journal, "", name) || !journal_take(journal, "", name)) {
        recovery->in_use++;
        return false;
    }
    if (fstatat(journal->folder, name, &about, AT_SYMLINK_NOFOLLOW) != 0) {
        return false;
    }
    if (!is_private(&about)) {
        notes_add(&recovery->strangers,
                  "%s/%s is no private file of yours, and is ignored; if user %u left it, they "
                  "should run 'wattif restore'",
                  journal_folder(), name, about.st_uid);
        return false;
    }
    journal->file = openat(journal->folder, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (journal->file >= 0 && (fstat(journal->file, &about) != 0 || !is_private(&about))) {
        close(journal->file);
        return false;
    }
    return journal->file >= 0;
}

void journals_recover(const char *sysfs, struct recovery *recovery)
{
    struct listing names = sysfs_list(journal_folder(), JOURNAL_PREFIX "*");
    struct journal_identity own =
        names.count > 0 ? journal_identify(sysfs) : (struct journal_identity){0};
    struct node *node = NULL;
    // The oldest has the first values, and so comes last.
    for (size_t i = names.count; i-- > 0;) {
        struct journal journal = {.name = label_format("%s", names.entries[i]->d_name),
                                  .is_adopted = true,
                                  .machine = own.machine};
        bool is_current = text_starts_with(journal.name.text, own.sysfs.text);
        bool is_stale = text_starts_with(journal.name.text, own.host.text) &&
                        !text_starts_with(journal.name.text, own.boot.text);
        wattif_error err;
        if (!is_current && !is_stale) {
            continue;
        }
        if (journal_open_folder(&journal.folder, &err) != WATTIF_OK) {
            notes_add(&recovery->failures, "%s", err.text);
            break;
        }
        if (!adopt(&journal, recovery)) {
            close(journal.folder);
            continue;
        }
        if (is_stale) {
            (void)!ftruncate(journal.file, 0); // the reboot has put it all back
        } else if (node || (node = node_open(sysfs))) {
            journal_replay(&journal, node, NULL, recovery);
        }
        journal_close(&journal);
    }
    node_close(node);
    listing_clear(&names);
}

void recovery_clear(struct recovery *recovery)
{
    notes_clear(&recovery->restored);
    notes_clear(&recovery->failures);
    notes_clear(&recovery->strangers);
}
