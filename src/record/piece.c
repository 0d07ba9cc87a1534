// SPDX-License-Identifier: BSD-3-Clause
// A piece's file: entries of a letter, numbers in the host's byte order, and C strings.
#include "record/piece.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "base/text.h"
#include "record/size_limit.h"

enum entry_kind {
    ENTRY_VALUE = 'v',
    ENTRY_FACT = 'f',
    ENTRY_SERIES = 's',
    ENTRY_SPAN = 'p',
    ENTRY_NOTE = 'n',
    ENTRY_END = 'e'
};
enum { TEXTS = 4 };

// Its texts follow it, and then a series' points.
struct entry {
    uint32_t kind;
    uint32_t part_kind;
    uint32_t source;
    uint32_t point_count;
    int32_t rank;
    int32_t thread;
    double numbers[2];
};

static struct entry entry_of(enum entry_kind kind, struct scope scope)
{
    return (struct entry){
        .kind = kind, .part_kind = scope.kind, .rank = scope.rank, .thread = scope.thread};
}

static void write_entry(FILE *file, struct entry entry, const char *const texts[TEXTS])
{
    fwrite(&entry, sizeof entry, 1, file);
    for (size_t i = 0; i < TEXTS; i++) {
        fputs(texts[i] ? texts[i] : "", file);
        fputc('\0', file);
    }
}

static void write_entries(FILE *file, const struct run *piece)
{
    for (size_t i = 0; i < piece->values.count; i++) {
        const struct value *value = &piece->values.items[i];
        struct entry entry = entry_of(ENTRY_VALUE, value->scope);
        entry.source = value->source;
        entry.numbers[0] = value->number;
        write_entry(
            file, entry,
            (const char *[TEXTS]){value->scope.host, value->scope.part, value->name, value->note});
    }
    for (size_t i = 0; i < piece->facts.count; i++) {
        const struct fact *fact = &piece->facts.items[i];
        write_entry(file, (struct entry){.kind = ENTRY_FACT},
                    (const char *[TEXTS]){fact->host, fact->key, fact->text});
    }
    for (size_t i = 0; i < piece->series.count; i++) {
        const struct run_series *series = &piece->series.items[i];
        write_entry(
            file,
            (struct entry){.kind = ENTRY_SERIES, .point_count = (uint32_t)series->points.count},
            (const char *[TEXTS]){series->host, series->device, series->name});
        fwrite(series->points.items, sizeof(struct point), series->points.count, file);
    }
    for (size_t i = 0; i < piece->spans.count; i++) {
        const struct span *span = &piece->spans.items[i];
        struct entry entry = entry_of(ENTRY_SPAN, span->scope);
        entry.numbers[0] = span->start_seconds;
        entry.numbers[1] = span->end_seconds;
        write_entry(file, entry, (const char *[TEXTS]){span->scope.host, span->scope.part});
    }
    for (size_t i = 0; i < piece->notes.lines.count; i++) {
        write_entry(file, (struct entry){.kind = ENTRY_NOTE},
                    (const char *[TEXTS]){piece->notes.lines.items[i]});
    }
    write_entry(file, (struct entry){.kind = ENTRY_END}, (const char *[TEXTS]){0});
}

// A pid comes again, in a long run or after an exec.
struct label piece_own_name(const char *kind)
{
    return label_format("%s-%.64s-%d-%.0f", kind, host_name().text, (int)getpid(),
                        host_date_seconds() * 1e6);
}

bool piece_write(const struct run *piece, const char *folder, const char *name)
{
    struct path staged = path_join(folder, label_format("%.140s.new", name).text);
    struct path final = path_join(folder, label_format("%.140s" PIECE_SUFFIX, name).text);
    unlink(staged.text);
    FILE *file = fopen(staged.text, "wxe");
    if (!file) {
        return false;
    }
    struct size_limit_guard guard = size_limit_enter();
    write_entries(file, piece);
    bool is_whole = !ferror(file);
    is_whole &= fclose(file) == 0;
    size_limit_leave(&guard);
    if (is_whole && rename(staged.text, final.text) == 0) {
        return true;
    }
    int cause = errno;
    unlink(staged.text);
    errno = cause;
    return false;
}

struct reader {
    FILE *file;
    char *texts[TEXTS];
    size_t capacities[TEXTS];
    struct point points[SERIES_MOST_POINTS];
};

static bool read_entry(struct reader *reader, struct entry *entry)
{
    if (fread(entry, sizeof *entry, 1, reader->file) != 1 || entry->part_kind >= PART_KINDS ||
        entry->source >= SOURCES || entry->point_count > SERIES_MOST_POINTS) {
        return false;
    }
    for (size_t i = 0; i < TEXTS; i++) {
        if (getdelim(&reader->texts[i], &reader->capacities[i], '\0', reader->file) < 0) {
            return false;
        }
    }
    return fread(reader->points, sizeof(struct point), entry->point_count, reader->file) ==
           entry->point_count;
}

static void add_entry(struct run *run, struct reader *reader, const struct entry *entry)
{
    char *const *texts = reader->texts;
    struct scope scope = {texts[0], entry->rank, entry->thread, entry->part_kind, texts[1]};
    if (entry->kind == ENTRY_VALUE) {
        run_add(run, (struct value){scope, texts[2], entry->numbers[0], entry->source, texts[3]});
    } else if (entry->kind == ENTRY_FACT) {
        run_set_fact(run, texts[0], texts[1], texts[2]);
    } else if (entry->kind == ENTRY_SERIES) {
        for (size_t i = 0; i < entry->point_count; i++) {
            reader->points[i].seconds -= run->started_seconds;
        }
        run_add_series(run, texts[0], texts[1], texts[2], reader->points, entry->point_count);
    } else if (entry->kind == ENTRY_SPAN) {
        run_add_span(run, (struct span){scope, entry->numbers[0] - run->started_seconds,
                                        entry->numbers[1] - run->started_seconds});
    } else if (entry->kind == ENTRY_NOTE) {
        notes_add(&run->notes, "%s", texts[0]);
    }
}

wattif_status piece_read(const char *path, struct run *run, wattif_error *err)
{
    struct reader reader = {.file = fopen(path, "re")};
    if (!reader.file) {
        return error_set(err, WATTIF_ESYSTEM, "cannot read %s: %s", path, strerror(errno));
    }
    bool is_whole = false;
    for (struct entry entry; !is_whole && read_entry(&reader, &entry);) {
        add_entry(run, &reader, &entry);
        is_whole = entry.kind == ENTRY_END;
    }
    for (size_t i = 0; i < TEXTS; i++) {
        free(reader.texts[i]);
    }
    fclose(reader.file);
    return is_whole ? WATTIF_OK
                    : error_set(err, WATTIF_EINPUT,
                                "%s is damaged, so some of its measurements are lost", path);
}
