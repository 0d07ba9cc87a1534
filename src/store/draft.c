// SPDX-License-Identifier: BSD-3-Clause
// A file that is written under a hidden name, and takes its own only when it is whole.
#include "store/draft.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host.h"
#include "base/random.h"

bool draft_open(struct draft *draft, const char *path)
{
    draft->path = path_join("", path);
    struct path folder = draft->path;
    // Not mkstemp, whose files ignore the umask and so are closed to a group that shares a store.
    uint64_t unique = hash_mix(hash_text((uint64_t)getpid(), host_name().text)) ^
                      (uint64_t)(host_date_seconds() * 1e6);
    draft->hidden =
        path_join(dirname(folder.text), label_format(DRAFT_PREFIX "%" PRIx64, unique).text);
    draft->file = fopen(*draft->path.text ? draft->hidden.text : "", "wxe");
    struct stat replaced;
    if (draft->file && stat(path, &replaced) == 0) {
        fchmod(fileno(draft->file), replaced.st_mode & 0777);
    }
    return draft->file;
}

void draft_discard(struct draft *draft)
{
    int cause = errno;
    if (draft->file) {
        fclose(draft->file);
        draft->file = NULL;
    }
    unlink(draft->hidden.text);
    errno = cause;
}

bool draft_finish(struct draft *draft, bool is_durable)
{
    bool is_whole = fflush(draft->file) == 0 && !ferror(draft->file) &&
                    (!is_durable || fsync(fileno(draft->file)) == 0);
    if (is_whole) {
        is_whole = fclose(draft->file) == 0 && rename(draft->hidden.text, draft->path.text) == 0;
        draft->file = NULL;
    }
    if (!is_whole) {
        draft_discard(draft);
    }
    return is_whole;
}
