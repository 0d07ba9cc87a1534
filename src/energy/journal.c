// SPDX-License-Identifier: BSD-3-Clause
// Writes journals, claims dials, and puts back what a journal has.
#include "energy/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "base/random.h"
#include "record/launcher.h"

// PREFIX HOST-BOOT-SYSFS-TIME-PID, of which the first three are hashes.
#define PREFIX "wattif-journal-1-"
// For a guardian that is at work, or a rival that asked at the same moment.
static const double CLAIM_PATIENCE_SECONDS = 0.5;
enum { RESTORE_ATTEMPTS = 3 };

struct entry {
    char knob[32]; // "" once it is put back
    char dial[sizeof(struct label)];
    struct dial_state first;
};

const char *journal_folder(void)
{
    static const char *const shared[] = {"/run/wattif", "/run/lock", "/dev/shm"};
    const char *chosen = getenv(STATE_VARIABLE);
    for (size_t i = 0; !(chosen && *chosen) && i < COUNT_OF(shared); i++) {
        struct stat about;
        if (stat(shared[i], &about) == 0 && about.st_mode & S_ISVTX && about.st_mode & S_IWOTH) {
            chosen = shared[i];
        }
    }
    return chosen && *chosen ? chosen : "/tmp";
}

struct identity {
    struct label host; // each starts the next, and the last starts a journal's name
    struct label boot;
    struct label sysfs;
    uint64_t machine;
};

static struct identity identify(const char *sysfs)
{
    struct path real;
    uint64_t boot = hash_text(1, sysfs_text("/proc/sys/kernel/random", "boot_id").text);
    struct identity own = {.machine =
                               hash_text(boot, realpath(sysfs, real.text) ? real.text : sysfs)};
    own.host = label_format(PREFIX "%" PRIx64 "-", hash_text(1, host_name().text));
    own.boot = label_format("%s%" PRIx64 "-", own.host.text, boot);
    own.sysfs = label_format("%s%" PRIx64 "-", own.boot.text, own.machine);
    return own;
}

// Whoever may rename the files of a folder could make a journal vanish.
static wattif_status open_folder(int *out, wattif_error *err)
{
    const char *path = journal_folder();
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat about;
    const char *fault = NULL;
    if (folder < 0 || fstat(folder, &about) != 0) {
        fault = errno == ENOTDIR || errno == ELOOP ? "it is a link or a file" : strerror(errno);
    } else if (about.st_uid != 0 && about.st_uid != geteuid()) {
        fault = "it is another user's";
    } else if (about.st_mode & (S_IWGRP | S_IWOTH) && !(about.st_mode & S_ISVTX)) {
        fault = "others may write it, and it lacks the sticky bit";
    }
    if (!fault) {
        *out = folder;
        return WATTIF_OK;
    }
    if (folder >= 0) {
        close(folder);
    }
    return error_set(err, WATTIF_ESYSTEM,
                     "cannot keep the journal in %s: %s; set " STATE_VARIABLE
                     " to a folder of yours or root's",
                     path, fault);
}

// A claim is a lock on one byte of the folder itself, so there is no file to plant or remove.
// A folder takes only shared locks: each takes one, and then looks for another's.
static struct flock claim_of(uint64_t machine, const char *knob, const char *dial, short type)
{
    uint64_t hash = hash_mix(hash_text(hash_text(machine, knob), dial));
    return (struct flock){.l_type = type, .l_start = (off_t)(hash >> 2), .l_len = 1};
}

static bool mark(const struct journal *journal, const char *knob, const char *dial, short type)
{
    struct flock claim = claim_of(journal->machine, knob, dial, type);
    return fcntl(journal->folder, F_OFD_SETLK, &claim) == 0;
}

static bool has_rival(const struct journal *journal, const char *knob, const char *dial)
{
    struct flock claim = claim_of(journal->machine, knob, dial, F_WRLCK);
    return fcntl(journal->folder, F_OFD_GETLK, &claim) != 0 || claim.l_type != F_UNLCK;
}

static bool take(const struct journal *journal, const char *knob, const char *dial)
{
    return mark(journal, knob, dial, F_RDLCK) && !has_rival(journal, knob, dial);
}

wattif_status journal_create(struct journal *journal, const char *sysfs, wattif_error *err)
{
    mode_t mask = umask(S_IWGRP | S_IWOTH);
    files_make_folders(journal_folder());
    umask(mask);
    wattif_status status = open_folder(&journal->folder, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct identity own = identify(sysfs);
    journal->machine = own.machine;
    journal->name =
        label_format("%s%.0f-%d", own.sysfs.text, process_clock_seconds() * 1e9, getpid());
    // The claim on its name tells others that it is in use.
    journal->file = take(journal, "", journal->name.text)
                        ? openat(journal->folder, journal->name.text,
                                 O_RDWR | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0600)
                        : -1;
    if (journal->file >= 0) {
        return WATTIF_OK;
    }
    error_format(err, "cannot keep the journal in %s: %s; set " STATE_VARIABLE " to a local folder",
                 journal_folder(), strerror(errno));
    close(journal->folder);
    return WATTIF_ESYSTEM;
}

// One that was cut short was never acted on.
static bool read_entry(const struct journal *journal, size_t index, struct entry *entry)
{
    ssize_t length = pread(journal->file, entry, sizeof *entry, (off_t)(index * sizeof *entry));
    entry->knob[sizeof entry->knob - 1] = '\0';
    entry->dial[sizeof entry->dial - 1] = '\0';
    return length == sizeof *entry;
}

void journal_close(struct journal *journal)
{
    struct entry entry;
    bool is_due = false;
    for (size_t i = 0; !is_due && read_entry(journal, i, &entry); i++) {
        is_due = *entry.knob;
    }
    if (!is_due) {
        unlinkat(journal->folder, journal->name.text, 0);
    }
    // A child that has not called exec may still have the descriptors.
    fcntl(journal->folder, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    close(journal->file);
    close(journal->folder);
}

wattif_status journal_claim(const struct journal *journal, const struct knob *knob,
                            const dials *wanted, wattif_error *err)
{
    struct random random = random_stream((uint64_t)getpid(), 0);
    double deadline = process_clock_seconds() + CLAIM_PATIENCE_SECONDS;
    for (;;) {
        size_t at = 0;
        while (at < wanted->count && take(journal, knob->name, wanted->items[at].name.text)) {
            at++;
        }
        if (at == wanted->count) {
            return WATTIF_OK;
        }
        for (size_t i = 0; i <= at; i++) {
            mark(journal, knob->name, wanted->items[i].name.text, F_UNLCK);
        }
        if (process_clock_seconds() > deadline) {
            return error_set(err, WATTIF_EUNAVAILABLE,
                             "another wattif holds it on %s; wait for that one to end, or give "
                             "each job CPUs and GPUs of its own",
                             wanted->items[at].name.text);
        }
        process_sleep(random_below(&random, 20) * 1e-3);
    }
}

wattif_status journal_add(const struct journal *journal, const struct knob *knob,
                          const dials *saved, wattif_error *err)
{
    off_t start = lseek(journal->file, 0, SEEK_END);
    for (size_t i = 0; i < saved->count; i++) {
        struct entry entry = {.first = saved->items[i].first};
        snprintf(entry.knob, sizeof entry.knob, "%s", knob->name);
        snprintf(entry.dial, sizeof entry.dial, "%s", saved->items[i].name.text);
        errno = ENOSPC; // which a short write does not say
        if (write(journal->file, &entry, sizeof entry) != sizeof entry) {
            error_format(err,
                         "cannot write the journal in %s: %s; make room, or set " STATE_VARIABLE,
                         journal_folder(), strerror(errno));
            (void)!ftruncate(journal->file, start);
            return WATTIF_ESYSTEM;
        }
    }
    return WATTIF_OK;
}

static wattif_status restore_entry(const struct journal *journal, const struct entry *entry,
                                   const dials *all, wattif_error *err)
{
    const struct dial *dial = NULL;
    for (size_t i = 0; !dial && i < all->count; i++) {
        dial = strcmp(all->items[i].name.text, entry->dial) == 0 ? &all->items[i] : NULL;
    }
    if (!dial) {
        return error_set(err, WATTIF_EUNAVAILABLE, "%s is out of reach", entry->dial);
    }
    if (!take(journal, entry->knob, entry->dial)) {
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
    struct entry entry;
    for (size_t i = 0; read_entry(journal, i, &entry); i++) {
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
    if (has_rival(journal, "", name) || !take(journal, "", name)) {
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
    struct listing names = sysfs_list(journal_folder(), PREFIX "*");
    struct identity own = names.count > 0 ? identify(sysfs) : (struct identity){0};
    struct node *node = NULL;
    // The oldest has the first values, and so comes last.
    for (size_t i = names.count; i-- > 0;) {
        struct journal journal = {.name = label_format("%s", names.entries[i]->d_name),
                                  .machine = own.machine};
        bool is_current = text_starts_with(journal.name.text, own.sysfs.text);
        bool is_stale = text_starts_with(journal.name.text, own.host.text) &&
                        !text_starts_with(journal.name.text, own.boot.text);
        wattif_error err;
        if (!is_current && !is_stale) {
            continue;
        }
        if (open_folder(&journal.folder, &err) != WATTIF_OK) {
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
