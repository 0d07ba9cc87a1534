// SPDX-License-Identifier: BSD-3-Clause
// Opens the table safely, and reads and writes its seats.
#include "cores/roster.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "base/random.h"
#include "energy/journal_file.h"

enum { READ_TRIES = 3 };

static const char *fault_of(int file)
{
    struct stat about;
    if (file < 0 || fstat(file, &about) != 0) {
        return errno == ELOOP ? "it is a link" : strerror(errno);
    }
    return about.st_uid != geteuid()                        ? "it is another user's"
           : !S_ISREG(about.st_mode) || about.st_nlink != 1 ? "it is not a plain file of one name"
           : about.st_mode & (S_IRWXG | S_IRWXO)            ? "others may use it"
                                                            : NULL;
}

static wattif_status open_table(struct roster *roster, int flags, wattif_error *err)
{
    int folder = -1;
    if (journal_open_folder(&folder, err) != WATTIF_OK) {
        error_prefix(err, "no place for the table of cores: ");
        return WATTIF_ESYSTEM;
    }
    struct label name = label_format("wattif-cores-1-%" PRIx64 "-%u",
                                     hash_text(1, host_name().text), (unsigned)geteuid());
    roster->file = openat(folder, name.text, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    bool is_absent = roster->file < 0 && errno == ENOENT && !(flags & O_CREAT);
    const char *fault = is_absent ? NULL : fault_of(roster->file);
    close(folder);
    return fault ? error_set(err, WATTIF_ESYSTEM,
                             "cannot use %s/%s: %s; remove it, or set " STATE_VARIABLE
                             " to a local folder of yours",
                             journal_folder(), name.text, fault)
                 : WATTIF_OK;
}

static off_t offset_of(int index)
{
    return index * (off_t)sizeof(struct seat);
}

static struct flock lock_of(int index)
{
    return (struct flock){.l_type = F_WRLCK, .l_start = offset_of(index), .l_len = 1};
}

static wattif_status table_failure(wattif_error *err)
{
    return error_set(err, WATTIF_ESYSTEM,
                     "cannot keep the table of cores in %s: %s; set " STATE_VARIABLE
                     " to a local folder",
                     journal_folder(), strerror(errno));
}

wattif_status roster_join(struct roster *roster, const struct seat *own, wattif_error *err)
{
    *roster = (struct roster){.file = -1, .own_index = -1};
    mode_t mask = umask(S_IWGRP | S_IWOTH);
    files_make_folders(journal_folder());
    wattif_status status = open_table(roster, O_RDWR | O_CREAT, err);
    umask(mask);
    if (status != WATTIF_OK) {
        return status;
    }
    for (int index = 0; index < ROSTER_MOST_SEATS; index++) {
        struct flock lock = lock_of(index);
        if (fcntl(roster->file, F_SETLK, &lock) == 0) {
            roster->own_index = index;
            return roster_write(roster, own) && roster_refresh(roster) ? WATTIF_OK
                                                                       : table_failure(err);
        }
        if (errno != EAGAIN && errno != EACCES) {
            return table_failure(err);
        }
    }
    return error_set(err, WATTIF_EUNAVAILABLE,
                     "%d programs share this host's cores already; wait for one to end",
                     ROSTER_MOST_SEATS);
}

wattif_status roster_visit(struct roster *roster, wattif_error *err)
{
    *roster = (struct roster){.file = -1, .own_index = -1};
    if (access(journal_folder(), F_OK) != 0 && errno == ENOENT) {
        return WATTIF_OK;
    }
    wattif_status status = open_table(roster, O_RDONLY, err);
    return status != WATTIF_OK || roster->file < 0 || roster_refresh(roster) ? status
                                                                             : table_failure(err);
}

void roster_close(struct roster *roster)
{
    if (roster->own_index >= 0) {
        (void)!pwrite(roster->file, &(struct seat){0}, sizeof(struct seat),
                      offset_of(roster->own_index));
        roster_refresh(roster);
        roster_wake(roster);
    }
    if (roster->file >= 0) {
        close(roster->file);
    }
    free(roster->seats.items);
    *roster = (struct roster){.file = -1, .own_index = -1};
}

static uint64_t checksum_of(const struct seat *seat)
{
    uint64_t sum = 1;
    for (size_t at = 0; at < offsetof(struct seat, checksum); at += sizeof sum) {
        uint64_t word;
        memcpy(&word, (const char *)seat + at, sizeof word);
        sum = hash_mix(sum + word);
    }
    return sum;
}

bool roster_write(const struct roster *roster, const struct seat *own)
{
    struct seat sealed = *own;
    sealed.checksum = checksum_of(&sealed);
    errno = ENOSPC; // which a short write does not say
    return pwrite(roster->file, &sealed, sizeof sealed, offset_of(roster->own_index)) ==
           sizeof sealed;
}

// A read may meet a write halfway.
static bool read_seat(int file, int index, struct seat *seat)
{
    struct flock lock = lock_of(index);
    if (fcntl(file, F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK) {
        return false;
    }
    for (int i = 0; i < READ_TRIES; i++) {
        if (pread(file, seat, sizeof *seat, offset_of(index)) == sizeof *seat &&
            seat->checksum == checksum_of(seat)) {
            seat->wattif_pid = lock.l_pid;
            return true;
        }
    }
    return false;
}

static int by_age(const void *a, const void *b)
{
    double first = ((const struct seat *)a)->joined_seconds;
    double second = ((const struct seat *)b)->joined_seconds;
    return (first > second) - (first < second);
}

bool roster_refresh(struct roster *roster)
{
    struct stat about;
    if (fstat(roster->file, &about) != 0) {
        return false;
    }
    int count = (int)MIN(about.st_size / offset_of(1), ROSTER_MOST_SEATS);
    if (!ARRAY_RESERVE(roster->seats, (size_t)count + 1)) {
        return false;
    }
    roster->seats.count = 0;
    for (int index = 0; index < count; index++) {
        // The kernel does not show a process its own lock.
        roster->seats.count +=
            read_seat(roster->file, index, &roster->seats.items[roster->seats.count]);
    }
    qsort(roster->seats.items, roster->seats.count, sizeof(struct seat), by_age);
    return true;
}

// It is the one signal that ends a wattif's wait without being passed on to its program.
void roster_wake(const struct roster *roster)
{
    for (size_t i = 0; i < roster->seats.count; i++) {
        if (roster->seats.items[i].wattif_pid > 0) {
            kill(roster->seats.items[i].wattif_pid, SIGCHLD);
        }
    }
}
