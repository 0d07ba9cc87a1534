// SPDX-License-Identifier: BSD-3-Clause
// Compares files by their inodes, so that links do not hide them.
#include "cli/target.h"

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "store/store.h"

static bool is_same_inode(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat about;
    if (stat(path, &about) == 0) {
        return S_ISREG(about.st_mode) && is_same_inode(path, other);
    }
    // One that is yet to be made is known by its name and folder.
    struct path a = path_join("", path);
    struct path b = path_join("", other);
    return strcmp(path, other) == 0 || (strcmp(basename(a.text), basename(b.text)) == 0 &&
                                        is_same_inode(dirname(a.text), dirname(b.text)));
}

wattif_status target_check(const char *flag, const char *path, const char *other, wattif_error *err)
{
    if (path && is_same_file(path, store_path().text)) {
        return error_set(err, WATTIF_EINPUT, "%s is the store itself; choose another %s", path,
                         flag);
    }
    if (path && other && is_same_file(path, other)) {
        return error_set(err, WATTIF_EINPUT,
                         "%s would overwrite %s, which this command uses; name a new file", flag,
                         other);
    }
    return WATTIF_OK;
}
