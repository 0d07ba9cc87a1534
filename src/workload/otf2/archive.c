// SPDX-License-Identifier: BSD-3-Clause
// Finding and opening an OTF2 archive.
#include "workload/otf2/archive.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "workload/otf2/dialect.h"
#include "workload/otf2/errors.h"

static int is_anchor(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && text_ends_with(entry->d_name, ".otf2");
}

static wattif_status find_anchor(const char *path, char **out, wattif_error *err)
{
    struct stat info;
    if (stat(path, &info) != 0) {
        return error_set(err, WATTIF_EINPUT, "%s", strerror(errno));
    }
    if (!S_ISDIR(info.st_mode)) {
        if (!S_ISREG(info.st_mode) || !text_ends_with(path, ".otf2")) {
            return error_set(err, WATTIF_EINPUT,
                             "this is not an OTF2 trace; name a trace's folder or its .otf2 file");
        }
        *out = strdup(path);
        return *out ? WATTIF_OK : error_no_memory(err);
    }
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_anchor, alphasort);
    if (count < 0) {
        return error_set(err, WATTIF_EINPUT, "%s", strerror(errno));
    }
    wattif_status status = WATTIF_OK;
    if (count == 0) {
        status = error_set(err, WATTIF_EINPUT,
                           "this folder has no .otf2 file; record a trace with "
                           "'wattif run --trace DIR -- COMMAND'");
    } else if (count > 1) {
        status = error_set(err, WATTIF_EINPUT, "this folder has several traces (%s, %s); name one",
                           entries[0]->d_name, entries[1]->d_name);
    } else if (!(*out = text_format("%s/%s", path, entries[0]->d_name))) {
        status = error_no_memory(err);
    }
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free(entries);
    return status;
}

// The library believes the anchor's count of properties, and spends gigabytes and many seconds on
// a wrong one. It follows a fixed header and three strings. All else is for the library to judge.
static bool has_wild_count(const char *anchor)
{
    enum { BYTE_ORDER_AT = 1, VERSION_AT = 7, STRINGS_AT = 46, LITTLE_ENDIAN_MARK = 0x42 };
    unsigned char head[4096];
    int file = open(anchor, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    ssize_t size = read(file, head, sizeof head);
    off_t file_bytes = lseek(file, 0, SEEK_END);
    close(file);
    ssize_t at = STRINGS_AT;
    for (int strings = 0; strings < 3 && at < size; at++) {
        strings += head[at] == '\0';
    }
    if (at + 4 > size) {
        return size < (ssize_t)sizeof head && (size <= VERSION_AT || head[VERSION_AT] > 1);
    }
    uint32_t count = 0;
    for (int i = 0; i < 4; i++) {
        count = count << 8 | head[at + (head[BYTE_ORDER_AT] == LITTLE_ENDIAN_MARK ? 3 - i : i)];
    }
    return head[VERSION_AT] > 1 && count > file_bytes;
}

static struct label take_text(char *text)
{
    struct label label = label_format("%s", text ? text : "");
    free(text);
    return label;
}

static struct label property(OTF2_Reader *reader, const char *name)
{
    char *value = NULL;
    OTF2_Reader_GetProperty(reader, name, &value);
    return take_text(value);
}

// The library allocates and frees a chunk of up to 16 MiB for each location. Given back to the
// kernel each time, those pages cost more than reading the events.
static void keep_freed_chunks(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

wattif_status archive_open(const char *path, struct archive *out, wattif_error *err)
{
    char *anchor = NULL;
    wattif_status status = find_anchor(path, &anchor, err);
    if (status != WATTIF_OK) {
        return status;
    }
    keep_freed_chunks();
    otf2_capture_errors();
    OTF2_Reader *reader = has_wild_count(anchor) ? NULL : OTF2_Reader_Open(anchor);
    if (!reader || OTF2_Reader_SetSerialCollectiveCallbacks(reader) != OTF2_SUCCESS) {
        status = error_set(err, WATTIF_EINPUT,
                           "this is not an OTF2 trace, or its anchor file is damaged (%s)",
                           otf2_cause(OTF2_ERROR_INVALID_DATA));
        OTF2_Reader_Close(reader);
        free(anchor);
        return status;
    }
    anchor[strlen(anchor) - strlen(".otf2")] = '\0';
    char *creator = NULL;
    OTF2_Reader_GetCreator(reader, &creator);
    *out = (struct archive){
        .reader = reader,
        .stem = anchor,
        .creator = take_text(creator),
        .incomplete = property(reader, DIALECT_INCOMPLETE),
        .unseen = property(reader, DIALECT_UNSEEN),
        .has_bare_collectives = *property(reader, DIALECT_BARE_COLLECTIVES).text,
        .clock = {.name = property(reader, DIALECT_CLOCK),
                  .per_second = strtod(property(reader, DIALECT_CLOCK_RATE).text, NULL),
                  .origin = property(reader, DIALECT_CLOCK_ORIGIN),
                  .has_untimed_threads = *property(reader, DIALECT_UNTIMED_THREADS).text},
    };
    // Forgets the complaints about absent properties.
    otf2_capture_errors();
    return WATTIF_OK;
}

void archive_close(struct archive *archive)
{
    if (archive->reader) {
        OTF2_Reader_Close(archive->reader);
        free(archive->stem);
        archive->reader = NULL;
    }
}
