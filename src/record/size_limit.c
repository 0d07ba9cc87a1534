// SPDX-License-Identifier: BSD-3-Clause
// Holds SIGXFSZ back, and drops the one that our write has raised.
#include "record/size_limit.h"

#include <errno.h>
#include <time.h>

static sigset_t only_too_large(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGXFSZ);
    return set;
}

struct size_limit_guard size_limit_enter(void)
{
    struct size_limit_guard guard;
    sigset_t set = only_too_large();
    pthread_sigmask(SIG_BLOCK, &set, &guard.usual_mask);
    guard.was_pending = sigpending(&set) == 0 && sigismember(&set, SIGXFSZ);
    return guard;
}

void size_limit_leave(const struct size_limit_guard *guard)
{
    int saved = errno;
    if (!guard->was_pending) {
        sigset_t set = only_too_large();
        sigtimedwait(&set, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &guard->usual_mask, NULL);
    errno = saved;
}
