// SPDX-License-Identifier: BSD-3-Clause
// Guards the trace folder. Nothing is removed from it but archives that wattif wrote.
#include "campaign/trace_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "workload/otf2/write_archive.h"

#define INCOMPLETE "incomplete"

// The anchor comes last, so that an archive is whole by the time that it has one.
static const char *const parts[] = {ARCHIVE_NAME, ARCHIVE_NAME ".def", ARCHIVE_NAME ".otf2"};

static bool is_content(const char *name)
{
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
           !text_starts_with(name, TRACE_FOLDER_HIDDEN);
}

wattif_status trace_folder_prepare(const char *folder, bool *created, wattif_error *err)
{
    *created = access(folder, F_OK) != 0;
    DIR *entries = files_make_folders(folder) ? opendir(folder) : NULL;
    if (!entries) {
        return error_set(err, WATTIF_EINPUT,
                         "cannot use '%s' as the trace folder: %s; give --trace another", folder,
                         strerror(errno));
    }
    const struct dirent *entry = readdir(entries);
    while (entry && !is_content(entry->d_name)) {
        entry = readdir(entries);
    }
    wattif_status status = WATTIF_OK;
    if (entry && !archive_is_ours(folder)) {
        status = error_set(err, WATTIF_EINPUT,
                           "'%s' is neither empty nor a trace of wattif's (it holds '%s'); give "
                           "--trace a new or empty folder",
                           folder, entry->d_name);
    } else if (access(folder, W_OK) != 0) {
        status =
            error_set(err, WATTIF_EINPUT, "cannot write in '%s': %s; give --trace another folder",
                      folder, strerror(errno));
    }
    closedir(entries);
    return status;
}

struct path trace_folder_of_job(const char *folder, size_t job)
{
    return job == 0 ? path_join("", folder)
                    : path_join(folder, label_format("job-%zu", job + 1).text);
}

static bool remove_run(const char *folder)
{
    for (size_t job = 0;; job++) {
        struct path place = trace_folder_of_job(folder, job);
        if (!archive_is_ours(place.text)) {
            return true;
        }
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            if (!files_remove_tree(path_join(place.text, parts[i]).text)) {
                return false;
            }
        }
        if (job > 0) {
            rmdir(place.text);
        }
    }
}

static bool move_run(const char *from, const char *to, size_t job_count)
{
    for (size_t job = 0; job < job_count; job++) {
        struct path source = trace_folder_of_job(from, job);
        struct path target = trace_folder_of_job(to, job);
        if (!files_make_folders(target.text)) {
            return false;
        }
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            struct path part = path_join(target.text, parts[i]);
            if (access(part.text, F_OK) == 0) {
                errno = EEXIST;
                return false;
            }
            if (rename(path_join(source.text, parts[i]).text, part.text) != 0) {
                return false;
            }
        }
    }
    return true;
}

wattif_status trace_folder_install(const char *folder, const char *staged, size_t job_count,
                                   bool is_complete, struct path *place, wattif_error *err)
{
    struct path aside = path_join(folder, INCOMPLETE);
    bool steps_aside = !is_complete && archive_is_ours(folder);
    *place = steps_aside ? aside : path_join("", folder);
    if (!remove_run(aside.text) || !remove_run(place->text) ||
        !move_run(staged, place->text, job_count)) {
        return error_set(err, WATTIF_ESYSTEM, "cannot move the trace into %s: %s; it remains in %s",
                         place->text, strerror(errno), staged);
    }
    if (!steps_aside) {
        rmdir(aside.text);
    }
    return WATTIF_OK;
}

struct label trace_folder_stamp(const char *folder)
{
    struct stat about;
    return stat(path_join(folder, ARCHIVE_NAME ".otf2").text, &about) == 0
               ? label_format("%lld.%09ld", (long long)about.st_mtim.tv_sec, about.st_mtim.tv_nsec)
               : (struct label){0};
}
