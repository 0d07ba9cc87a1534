// SPDX-License-Identifier: BSD-3-Clause
// Waits for the end of its parent, and then widens the masks that this had narrowed.
#include "cores/rescuer.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

enum { ROLL_MOST = 1 << 16 };

struct roll {
    size_t count;
    struct relative processes[ROLL_MOST];
};

static _Noreturn void stand_by(int line, const struct roll *roll, const struct cpus *allocation)
{
    setsid();
    prctl(PR_SET_NAME, "mask-rescuer"); // so that killall wattif spares it
    dup2(line, STDIN_FILENO);
    files_close_from(STDOUT_FILENO); // it must keep no pipe or terminal of its parent's open
    (void)!TEMP_FAILURE_RETRY(read(STDIN_FILENO, &(char){0}, 1));
    pids roots = {0};
    for (size_t i = 0; i < roll->count; i++) {
        struct relative relative = roll->processes[i];
        if (family_birth_ticks(relative.pid) == relative.birth_ticks) {
            (void)ARRAY_PUSH(roots, relative.pid);
        }
    }
    // The second pass finds those who were born with the narrow mask during the first.
    struct family family = {0};
    for (int pass = 0; pass < 2; pass++) {
        family_find(&family, &roots);
        family_bind(&family, allocation);
    }
    _exit(EXIT_SUCCESS);
}

wattif_status rescuer_post(struct rescuer *rescuer, const struct cpus *allocation,
                           wattif_error *err)
{
    struct roll *roll =
        mmap(NULL, sizeof *roll, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2];
    if (roll != MAP_FAILED && pipe2(ends, O_CLOEXEC) == 0) {
        *rescuer = (struct rescuer){fork(), ends[1], roll};
        if (rescuer->pid == 0) {
            stand_by(ends[0], roll, allocation);
        }
        close(ends[0]);
    } else if (roll != MAP_FAILED) {
        munmap(roll, sizeof *roll);
    }
    return rescuer->pid > 0
               ? WATTIF_OK
               : error_set(err, WATTIF_ESYSTEM, "cannot start a process: %s", strerror(errno));
}

void rescuer_brief(const struct rescuer *rescuer, const struct family *family)
{
    size_t count = MIN(family->processes.count, ROLL_MOST);
    for (size_t i = 0; i < count; i++) {
        rescuer->roll->processes[i] = family->processes.items[i];
    }
    rescuer->roll->count = count;
}

void rescuer_dismiss(struct rescuer *rescuer)
{
    if (rescuer->pid > 0) {
        kill(rescuer->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(rescuer->pid, NULL, 0));
    }
    if (rescuer->roll) {
        close(rescuer->line);
        munmap(rescuer->roll, sizeof *rescuer->roll);
    }
    *rescuer = (struct rescuer){0};
}
