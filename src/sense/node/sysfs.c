// SPDX-License-Identifier: BSD-3-Clause
// Reading the kernel's small files.
#include "sense/node/sysfs.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/kernel_file.h"
#include "base/plain_locale.h"

static double leading_number(const char *text)
{
    char *end = NULL;
    double number = plain_strtod(text, &end);
    if (end == text || !isfinite(number)) {
        errno = ENODATA;
        return NAN;
    }
    return number;
}

bool sysfs_has(const char *folder, const char *name)
{
    return access(path_join(folder, name).text, F_OK) == 0;
}

struct label sysfs_text(const char *folder, const char *name)
{
    struct label line;
    kernel_file_read(path_join(folder, name).text, line.text, sizeof line.text);
    line.text[strcspn(line.text, "\n")] = '\0';
    return label_format("%s", text_trim(line.text));
}

double sysfs_number(const char *folder, const char *name)
{
    char text[64];
    return kernel_file_read(path_join(folder, name).text, text, sizeof text) ? leading_number(text)
                                                                             : NAN;
}

double sysfs_reread(int file)
{
    char text[64];
    return kernel_file_reread(file, text, sizeof text) ? leading_number(text) : NAN;
}

struct listing sysfs_list(const char *folder, const char *pattern)
{
    struct listing listing = {0};
    int count = scandir(folder, &listing.entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        if (fnmatch(pattern, listing.entries[i]->d_name, FNM_PERIOD) == 0) {
            listing.entries[listing.count++] = listing.entries[i];
        } else {
            free(listing.entries[i]);
        }
    }
    return listing;
}

void listing_clear(struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++) {
        free(listing->entries[i]);
    }
    free(listing->entries);
    *listing = (struct listing){0};
}

void sysfs_cpus(const char *folder, const char *name, struct cpu_list *list)
{
    char text[4096];
    kernel_file_read(path_join(folder, name).text, text, sizeof text);
    list->count = 0;
    for (char *at = text; isdigit((unsigned char)*at); at += *at == ',' || *at == ' ') {
        unsigned long first = strtoul(at, &at, 10);
        unsigned long last = *at == '-' ? strtoul(at + 1, &at, 10) : first;
        for (; first <= last && first < CPUS_MOST && list->count < CPUS_MOST; first++) {
            list->cpus[list->count++] = (uint16_t)first;
        }
    }
}
