// SPDX-License-Identifier: BSD-3-Clause
// Appends blocks to the rank's file, and ends the trace when it cannot.
#include "probe/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/array.h"
#include "probe/clock.h"

atomic_bool output_is_open;
atomic_bool output_lacked_memory;
struct spool_header output_header;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static int failure; // the errno of a block, which no other may follow
static uint64_t file_bytes;
static uint64_t most_bytes; // beyond its limit the kernel would kill the program with SIGXFSZ

// Returns 0 or an errno.
static int write_at(uint64_t offset, struct iovec *parts, int count)
{
    while (count > 0) {
        if (offset + parts[0].iov_len + (count > 1 ? parts[1].iov_len : 0) > most_bytes) {
            return EFBIG;
        }
        ssize_t written = pwritev(file, parts, count, (off_t)offset);
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        size_t done = (size_t)MAX(written, 0);
        offset += done;
        for (; count > 0 && done >= parts->iov_len; parts++, count--) {
            done -= parts->iov_len;
        }
        if (count > 0) {
            *parts = (struct iovec){(char *)parts->iov_base + done, parts->iov_len - done};
        }
    }
    return 0;
}

static int write_header(void)
{
    output_header.last = clock_reading();
    return write_at(0, &(struct iovec){&output_header, sizeof output_header}, 1);
}

static void conclude(enum spool_state state, const char *reason, bool for_good)
{
    if (!output_is_open) {
        return;
    }
    int saved_errno = errno;
    pthread_mutex_lock(&lock);
    if (output_is_open) {
        output_header.state = state;
        snprintf(output_header.reason, sizeof output_header.reason, "%s", reason);
        write_header();
        if (for_good) {
            output_is_open = false;
            close(file);
        }
    }
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

void output_mark(enum spool_state state, const char *reason)
{
    conclude(state, reason, false);
}

void output_close(enum spool_state state, const char *reason)
{
    conclude(state, reason, true);
}

// A child inherits the buffers, but they are the parent's to write.
static void disown(void)
{
    output_is_open = false;
}

void output_open(const char *spool)
{
    int saved_errno = errno;
    struct rlimit limit;
    most_bytes = getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%u-XXXXXX" SPOOL_RANK_SUFFIX, spool, output_header.rank);
    file = mkostemps(path, sizeof SPOOL_RANK_SUFFIX - 1, O_CLOEXEC);
    if (file >= 0 && write_header() == 0) {
        file_bytes = sizeof output_header;
        pthread_atfork(NULL, NULL, disown);
        output_is_open = true;
    } else if (file >= 0) {
        close(file);
    }
    errno = saved_errno;
}

void output_block(enum spool_block_kind kind, uint64_t subject, const void *data, size_t bytes)
{
    if (!output_is_open) {
        return;
    }
    int saved_errno = errno;
    struct spool_block block = {kind, (uint32_t)bytes, subject};
    struct iovec parts[] = {{&block, sizeof block}, {(void *)data, bytes}};
    pthread_mutex_lock(&lock);
    if (output_is_open && !failure) {
        failure = write_at(file_bytes, parts, 2);
        file_bytes += sizeof block + bytes;
    }
    int cause = failure;
    pthread_mutex_unlock(&lock);
    if (cause) {
        char reason[sizeof output_header.reason];
        snprintf(reason, sizeof reason,
                 "stopped recording: cannot write to the spool: %s; make room, or point "
                 "WATTIF_SPOOL at another disk",
                 strerror(cause));
        output_close(SPOOL_STOPPED, reason);
    }
    errno = saved_errno;
}
