// SPDX-License-Identifier: BSD-3-Clause
// Choosing and making the folder in which a run's processes write.
#include "campaign/spool_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/host.h"
#include "base/process.h"
#include "base/random.h"
#include "base/text.h"
#include "campaign/trace_folder.h"

// Another rank may have made it, but nobody else.
static bool make_shared(const char *path)
{
    struct stat about;
    if (mkdir(path, 0700) == 0) {
        return true;
    }
    return errno == EEXIST && lstat(path, &about) == 0 && S_ISDIR(about.st_mode) &&
           about.st_uid == geteuid();
}

static bool has_started(const char *spool, uint32_t rank)
{
    return access(path_join(spool, label_format("rank-%u" STARTED_SUFFIX, rank).text).text, F_OK) ==
           0;
}

// A rank's script may run one command after another. They get the same spool, so the next waits
// until rank 0, if that takes part, has collected the last.
static void await_earlier_run(const char *spool, uint32_t rank)
{
    double start = host_steady_seconds();
    while (rank > 0 && has_started(spool, rank) && !process_asked_to_end() &&
           (has_started(spool, 0) || host_steady_seconds() < start + 5)) {
        process_sleep(MIN(0.001 + (host_steady_seconds() - start) / 20, 0.2));
    }
}

static bool make_in(const char *parent, const struct spool_wish *wish, struct path *spool)
{
    struct path absolute;
    if (!files_make_folders(parent) || !realpath(parent, absolute.text)) {
        return false;
    }
    if (wish->place.size == 1) {
        *spool = path_join(absolute.text, TRACE_FOLDER_HIDDEN "spool-XXXXXX");
        return mkdtemp(spool->text) != NULL;
    }
    uint64_t key = hash_text(wish->place.job, wish->trace_folder ? wish->trace_folder : "");
    *spool =
        path_join(absolute.text, label_format(TRACE_FOLDER_HIDDEN "spool-%016" PRIx64, key).text);
    await_earlier_run(spool->text, wish->place.rank);
    return make_shared(spool->text);
}

wattif_status spool_folder_make(const struct spool_wish *wish, struct path *spool,
                                wattif_error *err)
{
    const char *chosen = getenv("WATTIF_SPOOL");
    const char *parent = chosen && *chosen ? chosen : wish->trace_folder;
    // Other hosts are likeliest to see the working folder. But the program sees it too, so it is
    // used only where there is a sign of such hosts.
    const char *const usual[] = {".", wish->spare_folder, host_temporary_folder()};
    bool is_made = parent && make_in(parent, wish, spool);
    for (size_t i = wish->has_launcher || wish->place.size > 1 ? 0 : 1;
         !parent && !is_made && i < COUNT_OF(usual); i++) {
        is_made = make_in(usual[i], wish, spool);
    }
    if (is_made) {
        return WATTIF_OK;
    }
    *spool = (struct path){0};
    return error_set(err, WATTIF_ESYSTEM,
                     "cannot make a spool in '%s': %s; point WATTIF_SPOOL at a folder that all "
                     "hosts can write in",
                     parent ? parent : usual[COUNT_OF(usual) - 1], strerror(errno));
}

// Its name goes first and at once, since the next run may be waiting for that.
void spool_folder_remove(const char *spool)
{
    char *aside = *spool ? text_format("%s-%d", spool, (int)getpid()) : NULL;
    files_remove_tree(aside && rename(spool, aside) == 0 ? aside : spool);
    free(aside);
}
