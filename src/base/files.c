// SPDX-License-Identifier: BSD-3-Clause
// Paths, folders and descriptors.
#include "base/files.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/array.h"

struct path path_join(const char *folder, const char *name)
{
    struct path path;
    size_t length = strlen(folder);
    const char *slash = length == 0 || folder[length - 1] == '/' ? "" : "/";
    if (snprintf(path.text, sizeof path.text, "%s%s%s", folder, slash, name) >= PATH_MAX) {
        path.text[0] = '\0';
    }
    return path;
}

bool files_is_planted(const char *path)
{
    struct path parent = path_join("", path);
    struct stat link;
    struct stat folder;
    return lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && link.st_uid != geteuid() &&
           link.st_uid != 0 && stat(dirname(parent.text), &folder) == 0 &&
           folder.st_mode & S_IWOTH && link.st_uid != folder.st_uid;
}

bool files_make_folders(const char *path)
{
    struct path partial = path_join(path, "");
    if (!*partial.text) {
        errno = *path ? ENAMETOOLONG : ENOENT;
        return false;
    }
    for (char *slash = partial.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial.text, 0777) != 0 && errno != EEXIST) {
            return false;
        }
        if (files_is_planted(partial.text)) {
            errno = EACCES;
            return false;
        }
        *slash = '/';
    }
    // With its final slash, the path cannot name a plain file.
    struct stat about;
    return stat(partial.text, &about) == 0;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *where)
{
    (void)about, (void)kind, (void)where;
    return remove(path);
}

bool files_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
}

struct path files_program_folder(void)
{
    struct path self;
    char *slash = realpath("/proc/self/exe", self.text) ? strrchr(self.text, '/') : self.text;
    *slash = '\0';
    return self;
}

// The C library has closefrom only since glibc 2.34, and the kernel close_range since 5.9.
void files_close_from(int first)
{
#ifdef SYS_close_range
    if (syscall(SYS_close_range, first, ~0U, 0) == 0) {
        return;
    }
#endif
    long limit = MIN(sysconf(_SC_OPEN_MAX), 65536);
    for (int file = first; file < limit; file++) {
        close(file);
    }
}
