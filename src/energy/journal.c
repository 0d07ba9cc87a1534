// SPDX-License-Identifier: BSD-3-Clause
// Writes journals, and claims dials.
#include "energy/journal_file.h"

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

// For a guardian that is at work, or a rival that asked at the same moment.
static const double CLAIM_PATIENCE_SECONDS = 0.5;

const char *journal_folder(void)
{
    static const char *const shared[] = {"/run/wattif", "/run/lock", "/dev/shm"};
    const char *chosen = getenv(STATE_VARIABLE);
    for (size_t i = 0; !(chosen && *chosen) && i < COUNT_OF(shared); i++) {
        struct stat about;
        if (lstat(shared[i], &about) == 0 && about.st_mode & S_ISVTX && about.st_mode & S_IWOTH) {
            chosen = shared[i];
        }
    }
    return chosen && *chosen ? chosen : "/tmp";
}

struct journal_identity journal_identify(const char *sysfs)
{
    struct path real;
    uint64_t boot = hash_text(1, sysfs_text("/proc/sys/kernel/random", "boot_id").text);
    struct journal_identity own = {
        .machine = hash_text(boot, realpath(sysfs, real.text) ? real.text : sysfs)};
    own.host = label_format(JOURNAL_PREFIX "%" PRIx64 "-", hash_text(1, host_name().text));
    own.boot = label_format("%s%" PRIx64 "-", own.host.text, boot);
    own.sysfs = label_format("%s%" PRIx64 "-", own.boot.text, own.machine);
    return own;
}

// Whoever may rename the files of a folder could make a journal vanish.
wattif_status journal_open_folder(int *out, wattif_error *err)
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

bool journal_mark(const struct journal *journal, const char *knob, const char *dial, short type)
{
    struct flock claim = claim_of(journal->machine, knob, dial, type);
    return fcntl(journal->folder, F_OFD_SETLK, &claim) == 0;
}

bool journal_has_rival(const struct journal *journal, const char *knob, const char *dial)
{
    struct flock claim = claim_of(journal->machine, knob, dial, F_WRLCK);
    return fcntl(journal->folder, F_OFD_GETLK, &claim) != 0 || claim.l_type != F_UNLCK;
}

bool journal_take(const struct journal *journal, const char *knob, const char *dial)
{
    return journal_mark(journal, knob, dial, F_RDLCK) && !journal_has_rival(journal, knob, dial);
}

wattif_status journal_create(struct journal *journal, const char *sysfs, wattif_error *err)
{
    mode_t mask = umask(S_IWGRP | S_IWOTH);
    files_make_folders(journal_folder());
    umask(mask);
    wattif_status status = journal_open_folder(&journal->folder, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct journal_identity own = journal_identify(sysfs);
    journal->machine = own.machine;
    journal->name =
        label_format("%s%.0f-%d", own.sysfs.text, host_steady_seconds() * 1e9, getpid());
    // The claim on its name tells others that it is in use.
    journal->file = journal_take(journal, "", journal->name.text)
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
bool journal_read(const struct journal *journal, size_t index, struct journal_entry *entry)
{
    ssize_t length = pread(journal->file, entry, sizeof *entry, (off_t)(index * sizeof *entry));
    entry->knob[sizeof entry->knob - 1] = '\0';
    entry->dial[sizeof entry->dial - 1] = '\0';
    return length == sizeof *entry;
}

void journal_close(struct journal *journal)
{
    struct journal_entry entry;
    bool is_due = false;
    for (size_t i = 0; !is_due && journal_read(journal, i, &entry); i++) {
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
    double deadline = host_steady_seconds() + CLAIM_PATIENCE_SECONDS;
    for (;;) {
        size_t at = 0;
        while (at < wanted->count &&
               journal_take(journal, knob->name, wanted->items[at].name.text)) {
            at++;
        }
        if (at == wanted->count) {
            return WATTIF_OK;
        }
        for (size_t i = 0; i <= at; i++) {
            journal_mark(journal, knob->name, wanted->items[i].name.text, F_UNLCK);
        }
        if (host_steady_seconds() > deadline) {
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
        struct journal_entry entry = {.first = saved->items[i].first};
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
