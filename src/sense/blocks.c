// SPDX-License-Identifier: BSD-3-Clause
// The compiler's hook, and the table that it counts in.
#include "sense/blocks.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>

#include "base/array.h"

#define OF_THREAD _Thread_local __attribute__((tls_model("initial-exec")))
// The first library's copy of such a function serves all. Else clang would inline each one's own.
#define REPLACEABLE __attribute__((weak))

const char why_no_blocks[] =
    "the program must be built with -fsanitize-coverage=trace-pc and linked with -lwattif";

static _Atomic(struct block_table *) family;
static struct block_count spare;
static atomic_bool has_used_spare;
static OF_THREAD struct block_count *claimed;
static OF_THREAD struct block_count *counting; // the same, from the thread's first block on

static atomic_bool has_begun;
static void (*_Atomic listener)(void);

static void leave_parents_count(void)
{
    claimed = counting = NULL;
}

// It takes no lock and no heap, since the program's own malloc or signal handler may be the caller.
REPLACEABLE struct block_table *wattif_block_table_1(void)
{
    if (family || has_used_spare) {
        return family;
    }
    struct block_table *none = NULL;
    struct block_table *made = mmap(NULL, sizeof *made, PROT_READ | PROT_WRITE,
                                    MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (made != MAP_FAILED && atomic_compare_exchange_strong(&family, &none, made)) {
        madvise(made, sizeof *made, MADV_DONTDUMP);
        pthread_atfork(NULL, NULL, leave_parents_count);
    } else if (made != MAP_FAILED) {
        munmap(made, sizeof *made);
    }
    return family;
}

REPLACEABLE struct block_count *wattif_block_count_1(void)
{
    if (!claimed) {
        struct block_table *table = wattif_block_table_1();
        uint64_t index = table ? table->claims++ : BLOCKS_MOST_THREADS;
        claimed = index < BLOCKS_MOST_THREADS ? &table->counts[index] : &spare;
        has_used_spare |= claimed == &spare;
    }
    return claimed;
}

static void tell_listener(void)
{
    void (*notify)(void) = has_begun ? atomic_exchange(&listener, NULL) : NULL;
    if (notify) {
        notify();
    }
}

void blocks_on_first(void (*notify)(void))
{
    listener = notify;
    tell_listener();
}

__attribute__((noinline, cold)) static void enter_first_block(void)
{
    int saved = errno;
    counting = wattif_block_count_1();
    counting->blocks++;
    if (family) {
        family->is_instrumented = true;
    }
    has_begun = true;
    tell_listener();
    errno = saved;
}

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
WATTIF_API void __sanitizer_cov_trace_pc(void);

void __sanitizer_cov_trace_pc(void)
{
    struct block_count *own = counting;
    if (!own) {
        enter_first_block();
        return;
    }
    // Only this thread writes it, so the addition needs no lock.
    uint64_t blocks = atomic_load_explicit(&own->blocks, memory_order_relaxed);
    atomic_store_explicit(&own->blocks, blocks + 1, memory_order_relaxed);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

const char *blocks_why_unavailable(void)
{
    const struct block_table *table = wattif_block_table_1();
    if (!table) {
        return "out of memory";
    }
    if (table->claims > BLOCKS_MOST_THREADS) {
        return "the program started over 262,144 threads and processes";
    }
    return table->is_instrumented ? NULL : why_no_blocks;
}

uint64_t blocks_threads(void)
{
    const struct block_table *table = wattif_block_table_1();
    uint64_t claims = table ? table->claims : 0;
    return MIN(claims, BLOCKS_MOST_THREADS);
}

uint64_t blocks_after(uint64_t threads)
{
    const struct block_table *table = wattif_block_table_1();
    uint64_t sum = 0;
    for (uint64_t i = threads, end = blocks_threads(); i < end; i++) {
        sum += table->counts[i].blocks;
    }
    return sum;
}

uint64_t blocks_take(void)
{
    struct block_table *table = wattif_block_table_1();
    if (!table) {
        return 0;
    }
    uint64_t taken = table->taken;
    uint64_t sum;
    do {
        sum = blocks_after(0);
    } while (!atomic_compare_exchange_weak(&table->taken, &taken, sum));
    return sum - taken;
}

bool blocks_were_taken(void)
{
    return family && family->taken > 0;
}
