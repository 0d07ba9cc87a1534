// SPDX-License-Identifier: BSD-3-Clause
// The library that the CUDA driver loads, as it starts, from CUDA_INJECTION64_PATH.
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "probe/cuda/live_waits.h"
#include "probe/cuda/totals.h"
#include "record/launcher.h"
#include "record/piece.h"
#include "record/spool.h"

enum { BUFFER_BYTES = 1 << 20 };

WATTIF_API int InitializeInjection(void);

static struct cupti cupti;
static const char *spool;
static pid_t pid;
static struct label host;
static struct label piece_name;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct totals totals;

static struct scope own_scope(void)
{
    struct launcher_place place = launcher_place();
    return scope_of_rank(host.text, place.size > 1 ? (int32_t)place.rank : SCOPE_ALL);
}

static void leave_piece(struct run *piece)
{
    piece_write(piece, spool, piece_name.text);
    run_clear(piece);
}

static void lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = malloc(BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0; // as many as fit
}

static void take_buffer(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used)
{
    (void)size;
    size_t dropped = 0;
    cupti.count_dropped(context, stream, &dropped);
    pthread_mutex_lock(&lock);
    totals.lost_records += dropped;
    for (void *record = NULL; used > 0 && cupti.next_record(buffer, used, &record) == STATUS_OK;) {
        totals_add_record(&totals, record);
    }
    pthread_mutex_unlock(&lock);
    free(buffer);
}

static void finish(void)
{
    // A forked child has inherited this handler, but not CUDA.
    if (getpid() != pid) {
        return;
    }
    struct run piece = {0};
    uint64_t now_ns = 0;
    if (cupti.flush_all(FLUSH_FORCED) != STATUS_OK || cupti.timestamp(&now_ns) != STATUS_OK) {
        totals_report_unavailable(&piece, own_scope(), "CUPTI did not hand over its last records");
    } else {
        pthread_mutex_lock(&lock);
        totals_report(&totals, &piece, own_scope(), host_date_seconds(), now_ns);
        pthread_mutex_unlock(&lock);
    }
    leave_piece(&piece);
}

// Recording every call would slow each launch, so that is the last resort.
static bool enable_only_waits(void)
{
    if (!cupti.enable_runtime_call || !cupti.enable_driver_call) {
        return false;
    }
    int (*const enable[])(uint32_t, uint8_t) = {[RECORD_RUNTIME_CALL] = cupti.enable_runtime_call,
                                                [RECORD_DRIVER_CALL] = cupti.enable_driver_call};
    bool has_failed = false;
#define ROW(interface, number, name, variant) \
    has_failed |= enable[RECORD_##interface##_CALL](number, true) != STATUS_OK;
    WAITING_CALLS(ROW)
#undef ROW
#define ROW(interface, number, name, variant) enable[RECORD_##interface##_CALL](number, true);
    WAITING_CALLS_SINCE_CUDA_13(ROW)
#undef ROW
    return !has_failed;
}

static int start_recording(void)
{
    static const uint32_t kinds[] = {RECORD_KERNEL, RECORD_COPY, RECORD_PEER_COPY,
                                     RECORD_RUNTIME_CALL, RECORD_DRIVER_CALL};
    int status = cupti.register_callbacks(lend_buffer, take_buffer);
    size_t enabled = 0;
    while (status == STATUS_OK && enabled < COUNT_OF(kinds) &&
           !(kinds[enabled] == RECORD_RUNTIME_CALL && enable_only_waits())) {
        status = cupti.enable(kinds[enabled]);
        enabled += status == STATUS_OK;
    }
    while (status != STATUS_OK && enabled > 0) {
        cupti.disable(kinds[--enabled]);
    }
    return status;
}

static struct label explain(int status)
{
    if (status == STATUS_NO_PRIVILEGE) {
        return label_format("the driver lets only administrators profile; ask for "
                            "NVreg_RestrictProfilingToAdminUsers=0");
    }
    if (status == STATUS_OTHER_PROFILER) {
        return label_format("another profiler is using CUPTI");
    }
    const char *text = NULL;
    cupti.describe(status, &text);
    return label_format("CUPTI failed with %s (%d); it may not fit this driver or GPU",
                        text ? text : "an unknown error", status);
}

static void arrive(void)
{
    const char *folder = getenv(SPOOL_VARIABLE);
    spool = folder ? strdup(folder) : NULL;
    if (!spool) {
        return;
    }
    pid = getpid();
    host = host_name();
    piece_name = piece_own_name("cuda");

    struct run piece = {0};
    wattif_error err;
    if (cupti_load(&cupti, &err) != WATTIF_OK) {
        totals_report_unavailable(&piece, own_scope(), err.text);
    } else {
        int status = start_recording();
        if (status == STATUS_OK) {
            // This stands unless `finish` replaces it.
            notes_add(&piece.notes, "a process that used CUDA ended without calling exit, so its "
                                    "kernels, copies and waits are missing");
            atexit(finish);
            live_waits_start(&cupti, spool);
        } else {
            totals_report_unavailable(&piece, own_scope(), explain(status).text);
        }
    }
    leave_piece(&piece);
}

// The driver may call this more than once. It must not call CUDA.
int InitializeInjection(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = errno;
    pthread_once(&once, arrive);
    errno = saved;
    return 1;
}
