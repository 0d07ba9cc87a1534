// SPDX-License-Identifier: BSD-3-Clause
// The right to write a store.
#include "store/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"

static const double retry_seconds = 0.002;
static const double renewal_seconds = 1;

static struct label holder(const struct claim *claim)
{
    struct label host = {0};
    return readlink(claim->link.text, host.text, sizeof host.text - 1) > 0 ? host
                                                                           : (struct label){0};
}

bool claim_is_ours(const struct claim *claim)
{
    return strcmp(holder(claim).text, host_name().text) == 0;
}

struct label claim_rival(const struct claim *claim)
{
    struct stat about;
    bool is_live = lstat(claim->link.text, &about) == 0 &&
                   host_date_seconds() - (double)about.st_mtime < CLAIM_LAPSE_SECONDS;
    return is_live && !claim_is_ours(claim) ? holder(claim) : (struct label){0};
}

static bool try_to_take(struct claim *claim)
{
    // Where there are no locks at all, SQLite will say so.
    if (flock(claim->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return false;
    }
    if (symlink(host_name().text, claim->link.text) == 0) {
        return true;
    }
    if (errno != EEXIST) {
        return false;
    }
    struct stat about;
    bool is_left_over = lstat(claim->link.text, &about) == 0 &&
                        (host_date_seconds() - (double)about.st_mtime >= CLAIM_LAPSE_SECONDS ||
                         claim_is_ours(claim));
    if (is_left_over) {
        return unlink(claim->link.text) == 0 && try_to_take(claim);
    }
    errno = EWOULDBLOCK;
    return false;
}

bool claim_take(struct claim *claim, const char *folder, double wait_seconds)
{
    claim->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (claim->folder < 0) {
        return false;
    }
    double deadline_seconds = host_steady_seconds() + wait_seconds;
    while (!try_to_take(claim)) {
        int cause = errno;
        if (cause != EWOULDBLOCK || host_steady_seconds() >= deadline_seconds) {
            close(claim->folder);
            errno = cause;
            return false;
        }
        process_sleep(retry_seconds);
    }
    claim->renewed_seconds = host_steady_seconds();
    claim->is_held = true;
    return true;
}

bool claim_renew(struct claim *claim)
{
    if (host_steady_seconds() - claim->renewed_seconds < renewal_seconds) {
        return true;
    }
    claim->renewed_seconds = host_steady_seconds();
    return claim_is_ours(claim) &&
           utimensat(AT_FDCWD, claim->link.text, NULL, AT_SYMLINK_NOFOLLOW) == 0;
}

void claim_release(struct claim *claim)
{
    if (claim->is_held) {
        if (claim_is_ours(claim)) {
            unlink(claim->link.text);
        }
        close(claim->folder);
        claim->is_held = false;
    }
}
