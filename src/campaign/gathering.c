// SPDX-License-Identifier: BSD-3-Clause
// Bringing the pieces of a run together.
#include "campaign/gathering.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/host.h"
#include "campaign/spool_folder.h"
#include "record/jobs.h"
#include "record/piece.h"

// How long the others may take: to start at all, to end after us, and to end once one has failed.
static const double START_PATIENCE_S = 5;
static const double LEAST_END_PATIENCE_S = 60;
static const double FAILURE_PATIENCE_S = 0.3;
// How long they may take to start their noise.
static const double JOIN_PATIENCE_S = 60;
// How long one that has failed holds off the launcher for the collector.
static const double HOLD_OFF_S = 2;

static struct path file_of_rank(const struct gathering *gathering, uint32_t rank,
                                const char *suffix)
{
    return path_join(gathering->spool, label_format("rank-%u%s", rank, suffix).text);
}

// True for the first to ask.
static bool claim(const char *path, const void *content, size_t bytes)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool is_first = file >= 0 && write(file, content, bytes) >= 0;
    return file >= 0 && close(file) == 0 && is_first;
}

static bool read_failure(struct gathering *gathering)
{
    struct process_end end;
    int file = open(path_join(gathering->spool, "failure").text, O_RDONLY | O_CLOEXEC);
    bool has_failed = file >= 0 && read(file, &end, sizeof end) == sizeof end;
    if (file >= 0) {
        close(file);
    }
    gathering->end = has_failed ? end : gathering->end;
    return has_failed;
}

struct path gathering_store(const struct gathering *gathering)
{
    struct path store = {0};
    ssize_t length =
        readlink(path_join(gathering->spool, "store").text, store.text, sizeof store.text - 1);
    return length > 0 ? store : (struct path){0};
}

void gathering_join(struct gathering *gathering, const char *store)
{
    struct path here = {0};
    if (gathering->place.rank == 0 && (*store == '/' || getcwd(here.text, sizeof here.text))) {
        (void)!symlink(path_join(here.text, store).text, path_join(gathering->spool, "store").text);
    }
    gathering->joined_seconds = host_steady_seconds();
    claim(file_of_rank(gathering, gathering->place.rank, STARTED_SUFFIX).text, "", 0);
    struct path lock =
        path_join(gathering->spool, label_format("%.140s.busy", host_name().text).text);
    gathering->host_lock = open(lock.text, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    flock(gathering->host_lock, LOCK_SH | LOCK_NB);
}

wattif_status gathering_agree(const struct gathering *gathering, wattif_status status,
                              wattif_error *err)
{
    struct path refusal = path_join(gathering->spool, "refusal");
    if (status != WATTIF_OK) {
        (void)!symlink(err->text, refusal.text); // written whole or not at all
    }
    claim(file_of_rank(gathering, gathering->place.rank, ".ready").text, "", 0);
    double start = host_steady_seconds();
    for (uint32_t rank = 0; rank < gathering->place.size && !process_asked_to_end();) {
        double waited = host_steady_seconds() - start;
        if (waited > JOIN_PATIENCE_S || access(gathering->spool, F_OK) != 0 ||
            access(file_of_rank(gathering, rank, ".ready").text, F_OK) == 0) {
            rank++;
        } else {
            process_sleep(0.001 + waited / 200);
        }
    }
    wattif_error reason = {""};
    if (status == WATTIF_OK && (readlink(refusal.text, reason.text, sizeof reason.text - 1) > 0 ||
                                access(gathering->spool, F_OK) != 0)) {
        return error_set(err, WATTIF_ESYSTEM, "%s",
                         *reason.text ? reason.text : "another rank could not start");
    }
    return status;
}

void gathering_await_host(struct gathering *gathering, double (*tick)(void *context), void *context)
{
    struct gathering seen = *gathering;
    double start = host_steady_seconds();
    flock(gathering->host_lock, LOCK_UN);
    for (double due; gathering->end.exit_status == 0 && isfinite(due = tick(context));) {
        if (flock(gathering->host_lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
            process_asked_to_end() || read_failure(&seen)) {
            break;
        }
        double pause = 0.001 + (host_steady_seconds() - start) / 20;
        process_sleep(MIN(due, MIN(pause, 0.1)));
    }
    close(gathering->host_lock);
}

static void await_pieces(struct gathering *gathering)
{
    double start = host_steady_seconds();
    double deadline = start + MAX(LEAST_END_PATIENCE_S, gathering->end.wall_seconds);
    for (uint32_t rank = 0; rank < gathering->place.size;) {
        double now = host_steady_seconds();
        if (access(file_of_rank(gathering, rank, PIECE_SUFFIX).text, F_OK) == 0 || now > deadline ||
            (now > gathering->joined_seconds + START_PATIENCE_S &&
             access(file_of_rank(gathering, rank, STARTED_SUFFIX).text, F_OK) != 0)) {
            rank++;
            continue;
        }
        if (read_failure(gathering) || process_asked_to_end()) {
            deadline = MIN(deadline, now + FAILURE_PATIENCE_S);
        }
        process_sleep(MIN(0.001 + (now - start) / 4, 0.1));
    }
    read_failure(gathering);
}

bool gathering_meet(struct gathering *gathering, const struct run *piece)
{
    bool has_failed = gathering->end.exit_status != 0;
    bool failed_first = has_failed && claim(path_join(gathering->spool, "failure").text,
                                            &gathering->end, sizeof gathering->end);
    piece_write(piece, gathering->spool, label_format("rank-%u", gathering->place.rank).text);
    if ((failed_first || gathering->place.rank == 0) &&
        claim(path_join(gathering->spool, "collector").text, "", 0)) {
        await_pieces(gathering);
        return true;
    }
    double deadline = host_steady_seconds() + HOLD_OFF_S;
    while (has_failed && access(gathering->spool, F_OK) == 0 && host_steady_seconds() < deadline) {
        process_sleep(0.01);
    }
    return false;
}

static int is_piece(const struct dirent *entry)
{
    return text_ends_with(entry->d_name, PIECE_SUFFIX);
}

void gathering_read(const char *spool, bool with_notes, struct run *pieces)
{
    wattif_error err;
    struct dirent **entries = NULL;
    int count = scandir(spool, &entries, is_piece, versionsort);
    if (count < 0) {
        notes_add(&pieces->notes, "the spool %s has gone, and with it the probes' measurements",
                  spool);
    }
    for (int i = 0; i < count; i++) {
        if (piece_read(path_join(spool, entries[i]->d_name).text, pieces, &err) != WATTIF_OK) {
            notes_add(&pieces->notes, "%s", err.text);
        }
        free(entries[i]);
    }
    free(entries);

    struct spool rest = {0};
    if (with_notes && spool_read(spool, &rest, &err) == WATTIF_OK) {
        for (size_t i = 0; i < rest.notes.lines.count; i++) {
            notes_add(&pieces->notes, "%s", rest.notes.lines.items[i]);
        }
    }
    spool_clear(&rest);
}
