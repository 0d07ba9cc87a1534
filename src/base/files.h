// SPDX-License-Identifier: BSD-3-Clause
// Paths, folders and descriptors. Functions that return false leave the cause in errno.
#ifndef WATTIF_BASE_FILES_H
#define WATTIF_BASE_FILES_H

#include <limits.h>
#include <stdbool.h>

// Returned by value, like a label. One that would be too long is empty, and so names no file.
struct path {
    char text[PATH_MAX];
};

struct path path_join(const char *folder, const char *name);

// The folder of the running executable; empty if that cannot be found.
struct path files_program_folder(void);

// Whether it is a link that another user has put in a folder that all may write, such as /tmp.
bool files_is_planted(const char *path);

// Like mkdir -p, but it follows no planted link.
bool files_make_folders(const char *path);

// Like rm -rf.
bool files_remove_tree(const char *path);

// Closes this descriptor and all above it. It allocates nothing, so any child may call it.
void files_close_from(int first);

#endif
