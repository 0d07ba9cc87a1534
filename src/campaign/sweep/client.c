// SPDX-License-Identifier: BSD-3-Clause
// Runs a command and collects what it prints.
#include "campaign/sweep/client.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"

// With these, a user narrows or reshapes what the commands show.
static bool would_filter(const char *variable)
{
    return text_starts_with(variable, "SQUEUE_") || text_starts_with(variable, "SINFO_") ||
           text_starts_with(variable, "SCANCEL_") || text_starts_with(variable, "SBATCH_WAIT=");
}

// Returns an errno.
static int spawn_and_wait(const char *const *argv, int output, int messages, int *status)
{
    ARRAY(char *) environment = {0};
    bool has_memory = true;
    for (char **variable = environ; *variable; variable++) {
        has_memory &= would_filter(*variable) || ARRAY_PUSH(environment, *variable);
    }
    has_memory &= ARRAY_PUSH(environment, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    pid_t child = 0;
    int cause = has_memory ? posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv,
                                          environment.items)
                           : ENOMEM;
    posix_spawn_file_actions_destroy(&actions);
    free(environment.items);
    return cause == 0 && waitpid(child, status, 0) < 0 ? errno : cause;
}

static char *read_and_close(int file)
{
    off_t bytes = lseek(file, 0, SEEK_END);
    char *text = bytes < 0 ? NULL : calloc(1, (size_t)bytes + 1);
    if (text && pread(file, text, (size_t)bytes, 0) != bytes) {
        free(text);
        text = NULL;
    }
    close(file);
    return text;
}

wattif_status client_ask(const char *const *argv, char **output, wattif_error *err)
{
    int files[] = {memfd_create("output", MFD_CLOEXEC), memfd_create("messages", MFD_CLOEXEC)};
    int end = 0;
    int cause =
        files[0] < 0 || files[1] < 0 ? errno : spawn_and_wait(argv, files[0], files[1], &end);
    char *said = read_and_close(files[0]);
    char *messages = read_and_close(files[1]);
    wattif_status status = WATTIF_OK;
    if (cause || !said || !messages) {
        status = error_set(err, WATTIF_EUNAVAILABLE, "cannot run %s: %s%s", argv[0],
                           strerror(cause ? cause : ENOMEM),
                           cause == ENOENT ? "; without Slurm, use --system local" : "");
    } else if (end != 0) {
        char *text = text_trim(messages);
        for (char *at = text; (at = strchr(at, '\n'));) {
            *at = ' ';
        }
        status = error_set(err, WATTIF_ESYSTEM, "%s%s", *text ? text : argv[0],
                           *text ? "" : " failed without a message");
    } else {
        *output = said;
        said = NULL;
    }
    free(said);
    free(messages);
    return status;
}
