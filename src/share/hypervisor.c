// SPDX-License-Identifier: BSD-3-Clause
// Making and ending a hypervisor, its clock and its lock.
#include "share/hypervisor.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/host.h"
#include "share/choice.h"
#include "share/futex.h"

static const double DEFAULT_PERIOD_SECONDS = 0.01;

double share_seconds(const wattif_share *share)
{
    const wattif_share_options *options = &share->options;
    return (options->clock_seconds ? options->clock_seconds(options->user)
                                   : host_steady_seconds()) -
           share->start_seconds;
}

wattif_status share_refuse(wattif_error *err, const char *format, ...)
{
    if (err) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(err->text, sizeof err->text, format, arguments);
        va_end(arguments);
    }
    return WATTIF_EINPUT;
}

wattif_status share_no_context(int context, wattif_error *err)
{
    return share_refuse(err, "there is no context %d: it was never added, or is removed", context);
}

wattif_status share_no_worker(int worker, wattif_error *err)
{
    return share_refuse(err, "there is no worker %d: it was never added", worker);
}

wattif_status share_copy_options(void *copy, size_t size, const void *options, wattif_error *err)
{
    memset(copy, 0, size);
    if (options) {
        size_t given = *(const size_t *)options;
        if (given < sizeof given) {
            return share_refuse(err, "the options lack their size: set .size = sizeof options");
        }
        memcpy(copy, options, given < size ? given : size);
    }
    memcpy(copy, &size, sizeof size);
    return WATTIF_OK;
}

wattif_status share_lock(wattif_share *share, wattif_error *err)
{
    return pthread_mutex_lock(&share->lock) == 0
               ? WATTIF_OK
               : share_refuse(err, "a callback or policy may only make calls that take no lock");
}

wattif_status share_lock_context(wattif_share *share, int context, wattif_error *err)
{
    wattif_status status = share_lock(share, err);
    if (status == WATTIF_OK && !share_has_context(share, context)) {
        return share_unlock(share, share_no_context(context, err));
    }
    return status;
}

wattif_status share_unlock(wattif_share *share, wattif_status status)
{
    pthread_mutex_unlock(&share->lock);
    if (status == WATTIF_OK) {
        share_ring(share);
    }
    return status;
}

static wattif_status configure(wattif_share *share, const wattif_share_options *given,
                               wattif_error *err)
{
    wattif_share_options *options = &share->options;
    wattif_status status = share_copy_options(options, sizeof *options, given, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (!(isfinite(options->period_seconds) && options->period_seconds >= 0 &&
          options->acknowledge_seconds >= 0)) {
        return share_refuse(err, "period_seconds and acknowledge_seconds must be numbers from 0");
    }
    if (options->period_seconds == 0) {
        options->period_seconds = DEFAULT_PERIOD_SECONDS;
    }
    share->now = (wattif_share_snapshot){.size = sizeof share->now,
                                         .period_seconds = options->period_seconds,
                                         .contexts = share->context_views,
                                         .workers = share->worker_views};
    const char *text = options->policy ? options->policy : getenv("WATTIF_SHARE_POLICY");
    status =
        share_choose(text ? text : "", options->policies, &share->policy, share->now.settings, err);
    if (status != WATTIF_OK && text && !options->policy) {
        error_prefix(err, "WATTIF_SHARE_POLICY: ");
    }
    return status;
}

wattif_status wattif_share_create(const wattif_share_options *options, wattif_share **out,
                                  wattif_error *err)
{
    wattif_error ignored;
    err = err ? err : &ignored;
    // Unlike an aligned allocation that we clear, this leaves unused workers' pages untouched.
    char *memory = calloc(1, sizeof(wattif_share) + SHARE_LINE_BYTES);
    if (!memory) {
        return error_no_memory(err);
    }
    wattif_share *share = (wattif_share *)(memory + -(uintptr_t)memory % SHARE_LINE_BYTES);
    share->memory = memory;
    share->last_context = -1;
    pthread_mutexattr_t checked;
    pthread_mutexattr_init(&checked);
    pthread_mutexattr_settype(&checked, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&share->lock, &checked);
    pthread_mutexattr_destroy(&checked);

    wattif_status status = configure(share, options, err);
    if (status == WATTIF_OK) {
        share->start_seconds = share_seconds(share);
        share_timeline_open(share);
        status = share->options.clock_seconds ? WATTIF_OK : share_start_thread(share, err);
    }
    if (status != WATTIF_OK) {
        wattif_share_destroy(share);
        return status;
    }
    *out = share;
    return WATTIF_OK;
}

void wattif_share_destroy(wattif_share *share)
{
    if (share) {
        share_end_thread(share);
        share_timeline_close(share);
        pthread_mutex_destroy(&share->lock);
        free(share->memory);
    }
}
