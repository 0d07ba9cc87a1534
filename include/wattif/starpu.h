// SPDX-License-Identifier: BSD-3-Clause
// StarPU contexts whose workers the hypervisor moves. Link with -lwattif-starpu -lwattif.
#ifndef WATTIF_STARPU_H
#define WATTIF_STARPU_H

// A task's work is its `flops`, or 1 if it declares none. One thread at a time makes these calls,
// and not from a task. A call that fails changes nothing, and `options` and `err` may be NULL.

#include <wattif/share.h>

#ifdef __cplusplus
extern "C" {
#endif

// Call it after starpu_init. All workers start parked, and keep StarPU's numbers.
WATTIF_API wattif_status wattif_starpu_start(const wattif_share_options *options,
                                             wattif_error *err);
// Waits for the tasks and deletes the contexts. Call it before starpu_shutdown.
WATTIF_API void wattif_starpu_stop(void);

// Makes a StarPU context, to which tasks are submitted as usual.
WATTIF_API wattif_status wattif_starpu_add_context(const wattif_context_options *options,
                                                   unsigned *sched_ctx, wattif_error *err);
// Waits for its tasks first.
WATTIF_API wattif_status wattif_starpu_remove_context(unsigned sched_ctx, wattif_error *err);

// For the calls of <wattif/share.h>: the hypervisor, or NULL, and its number for a context, or -2,
// which every call refuses.
WATTIF_API wattif_share *wattif_starpu_share(void);
WATTIF_API int wattif_starpu_context(unsigned sched_ctx);

#ifdef __cplusplus
}
#endif

#endif
