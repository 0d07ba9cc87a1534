// SPDX-License-Identifier: BSD-3-Clause
// The board of waits for a GPU: a shared page that costs a waiting thread two readings of the
// clock.
#include "energy/pilot_waits.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/host.h"
#include "record/size_limit.h"
#include "sense/node/sysfs.h"

static int64_t now_ns(void)
{
    return (int64_t)host_clock_ns(CLOCK_MONOTONIC);
}

struct board *board_open(const char *spool)
{
    struct path path = path_join(spool, label_format("%.140s.waits", host_name().text).text);
    int file = open(path.text, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0) {
        return NULL;
    }
    // With its blocks allocated, a full disk cannot turn a store into SIGBUS.
    struct size_limit_guard guard = size_limit_enter();
    bool has_blocks = posix_fallocate(file, 0, sizeof(struct board)) == 0;
    size_limit_leave(&guard);
    void *board =
        has_blocks ? mmap(NULL, sizeof(struct board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                   : MAP_FAILED;
    close(file);
    return board == MAP_FAILED ? NULL : board;
}

void board_close(struct board *board)
{
    if (board) {
        munmap(board, sizeof *board);
    }
}

struct board_seat *board_take_seat(struct board *board)
{
    int32_t self = (int32_t)syscall(SYS_gettid);
    for (uint32_t i = 0; i < BOARD_SEATS; i++) {
        struct board_seat *seat = &board->seats[i];
        int32_t holder = seat->thread;
        bool is_free = holder == 0 || (kill(holder, 0) != 0 && errno == ESRCH);
        if (is_free && atomic_compare_exchange_strong(&seat->thread, &holder, self)) {
            seat->account = 0;
            board->seats_used += holder == 0;
            return seat;
        }
    }
    return NULL;
}

static void post(struct board_seat *seat, int64_t change)
{
    int64_t account = atomic_load_explicit(&seat->account, memory_order_relaxed);
    atomic_store_explicit(&seat->account, account + change, memory_order_relaxed);
}

void board_begin_wait(struct board_seat *seat)
{
    post(seat, 1 - 2 * now_ns());
}

void board_end_wait(struct board_seat *seat)
{
    post(seat, 2 * now_ns() - 1);
    atomic_fetch_add_explicit(&seat->finished, 1, memory_order_relaxed);
}

// NAN once it has ended.
static double thread_cpu_seconds(int32_t thread)
{
    return sysfs_number(label_format("/proc/%d/task/%d", thread, thread).text, "schedstat") / 1e9;
}

struct board_news board_read(const struct board *board, struct board_reader *reader, double seconds)
{
    uint32_t used = board->seats_used;
    struct board_news news = {.has_threads = used > 0};
    for (uint32_t i = 0; i < MIN(used, BOARD_SEATS); i++) {
        const struct board_seat *seat = &board->seats[i];
        int32_t thread = seat->thread;
        int64_t account = seat->account;
        int64_t waited_ns = account % 2 ? (account - 1) / 2 + now_ns() : account / 2;
        uint64_t finished = seat->finished;
        bool is_known = thread == reader->seats[i].thread;
        double waited = (double)(waited_ns - reader->seats[i].waited_ns) / 1e9;
        // A thread that has not waited is not worth a system call.
        double cpu_seconds = waited > 0 ? thread_cpu_seconds(thread) : NAN;
        if (is_known) {
            news.finished += (double)(finished - reader->seats[i].finished);
        }
        if (is_known && waited > 0 && kill(thread, 0) == 0) {
            waited = fmin(waited, seconds);
            double used_seconds = cpu_seconds - reader->seats[i].cpu_seconds;
            news.waited_seconds += waited;
            news.spun_seconds += fmax(used_seconds - (seconds - waited), 0);
        }
        reader->seats[i].thread = thread;
        reader->seats[i].waited_ns = waited_ns;
        reader->seats[i].finished = finished;
        reader->seats[i].cpu_seconds = cpu_seconds;
    }
    return news;
}
