// SPDX-License-Identifier: BSD-3-Clause
// Writing from inside a program, which the kernel would kill for a file past `ulimit -f`.
#ifndef WATTIF_RECORD_SIZE_LIMIT_H
#define WATTIF_RECORD_SIZE_LIMIT_H

#include <signal.h>
#include <stdbool.h>

struct size_limit_guard {
    sigset_t usual_mask;
    bool was_pending; // the program's own SIGXFSZ, which it must still get
};

// Between these two, such a write by this thread only fails, with EFBIG. They keep errno.
struct size_limit_guard size_limit_enter(void);
void size_limit_leave(const struct size_limit_guard *guard);

#endif
