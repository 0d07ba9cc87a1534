// SPDX-License-Identifier: BSD-3-Clause
// Waits for the end of a journal's writer, and then puts back what that has not.
#include "energy/guardian.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "sense/monitor.h"

enum { LINE = STDERR_FILENO + 1, FOLDER, JOURNAL, FIRST_UNUSED };

int guardian_act(char *const *words)
{
    struct journal journal = {FOLDER, JOURNAL, label_format("%s", words[1]),
                              .machine = strtoull(words[2], NULL, 16)};
    struct recovery recovery = {0};
    struct node *node = node_open(words[0]);
    if (node) {
        journal_replay(&journal, node, NULL, &recovery);
        journal_close(&journal);
    }
    bool is_done = node && recovery.failures.lines.count == 0;
    recovery_clear(&recovery);
    node_close(node);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}

// It must keep no pipe or terminal of its parent's open.
static void keep_only(int line, const struct journal *journal)
{
    int null = open("/dev/null", O_RDWR);
    int kept[FIRST_UNUSED] = {null, null, null, line, journal->folder, journal->file};
    for (int i = 0; i < FIRST_UNUSED; i++) {
        kept[i] = fcntl(kept[i], F_DUPFD, FIRST_UNUSED);
    }
    for (int i = 0; i < FIRST_UNUSED; i++) {
        dup2(kept[i], i);
    }
    files_close_from(FIRST_UNUSED);
}

static _Noreturn void stand_guard(int line, const struct journal *journal, const char *sysfs)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    prctl(PR_SET_NAME, "knob-guardian"); // so that killall wattif spares it
    keep_only(line, journal);
    char byte = 0;
    if (send(LINE, &byte, 1, MSG_NOSIGNAL) == 1 && read(LINE, &byte, 1) == 1) {
        _exit(EXIT_SUCCESS);
    }
    struct label machine = label_format("%" PRIx64, journal->machine);
    char *words[] = {MONITOR_PROGRAM, GUARDIAN_FLAG, (char *)sysfs, (char *)journal->name.text,
                     machine.text,    NULL};
    struct path own = files_program_folder();
    execv(path_join(own.text, PROBE_FOLDER "/" MONITOR_PROGRAM).text, words);
    execv(path_join(own.text, MONITOR_PROGRAM).text, words);
    _exit(guardian_act(words + 2));
}

wattif_status guardian_post(struct guardian *guardian, const struct journal *journal,
                            const char *sysfs, wattif_error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return error_set(err, WATTIF_ESYSTEM, "cannot start the guardian: %s", strerror(errno));
    }
    *guardian = (struct guardian){fork(), ends[0]};
    int cause = guardian->pid < 0 ? errno : ECHILD;
    if (guardian->pid == 0) {
        close(ends[0]);
        stand_guard(ends[1], journal, sysfs);
    }
    close(ends[1]);
    char byte;
    if (TEMP_FAILURE_RETRY(read(guardian->line, &byte, 1)) == 1) {
        return WATTIF_OK;
    }
    guardian_dismiss(guardian);
    return error_set(err, WATTIF_ESYSTEM, "cannot start the guardian: %s", strerror(cause));
}

void guardian_dismiss(struct guardian *guardian)
{
    send(guardian->line, "", 1, MSG_NOSIGNAL);
    close(guardian->line);
    if (guardian->pid > 0) {
        TEMP_FAILURE_RETRY(waitpid(guardian->pid, NULL, 0));
    }
}
