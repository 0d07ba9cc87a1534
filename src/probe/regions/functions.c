// SPDX-License-Identifier: BSD-3-Clause
// The hooks that a program built with -finstrument-functions calls around each function.
//
// A longjmp skips the exit hooks, and so do exceptions in Clang's code. The functions that were
// abandoned are known afterwards by their place on the stack, which grows downwards.
#include <dlfcn.h>

#include "probe/regions/tracks.h"

typedef void hook(void *function, void *returns_to);

WATTIF_API hook __cyg_profile_func_enter;
WATTIF_API hook __cyg_profile_func_exit;

// The program's own hooks, or else the C library's, which do nothing.
static _Atomic(hook *) next_enter;
static _Atomic(hook *) next_exit;

static void find_next_hooks(void)
{
    static atomic_bool has_looked;
    if (!LOAD(has_looked) && !atomic_exchange(&has_looked, true)) {
        next_exit = (hook *)dlsym(RTLD_NEXT, "__cyg_profile_func_exit");
        next_enter = (hook *)dlsym(RTLD_NEXT, "__cyg_profile_func_enter");
    }
}

// Inlined functions share the frame and the return address of the one around them.
static bool is_below(const struct call *open, const struct call *call)
{
    return open->frame < call->frame ||
           (open->frame == call->frame && (open->returns_to != call->returns_to ||
                                           open->hook_returns_to == call->hook_returns_to));
}

// A new function with a large frame reaches below an abandoned one. But if the open function had
// called it, its return address would lie between the two. This is too slow for every call.
static bool has_been_overwritten(const struct call *open, const struct call *call)
{
#if defined(__x86_64__)
    if (open->returns_to == call->returns_to || open->frame == UINTPTR_MAX) {
        return false;
    }
    // The search ends within the new function's frame, where that address is.
    for (uintptr_t at = call->frame; at <= open->frame + sizeof at; at += sizeof at) {
        if (*(const uintptr_t *)at == call->returns_to) { // NOLINT(performance-no-int-to-ptr)
            return false;
        }
    }
    return true;
#else
    (void)open, (void)call;
    return false;
#endif
}

static void leave_abandoned(struct track *track, const struct call *call,
                            bool (*is_abandoned)(const struct call *, const struct call *))
{
    for (struct node *node = track->current; node->parent; node = node->parent) {
        if (node->key.kind == NODE_FUNCTION) {
            if (!is_abandoned(&node->call, call)) {
                return;
            }
            track_unwind_to(track, node->parent);
        }
    }
}

static void enter(struct track *track, uintptr_t function, const struct call *call)
{
    if (track->skipped > 0 && call->frame <= track->skipped_frame) {
        track->skipped++;
        return;
    }
    track->skipped = 0;
    track_read_if_counting(track);
    leave_abandoned(track, call, is_below);
    struct node_key key = {.kind = NODE_FUNCTION, .function = function};
    struct node *node = track_find(track, track->current, &key);
    if (!node) {
        leave_abandoned(track, call, has_been_overwritten);
        node = track_find(track, track->current, &key);
        node = node ? node : track_make(track, track->current, &key);
    }
    if (node) {
        node->call = *call;
        track_enter(track, node);
    } else {
        track->skipped = 1;
        track->skipped_frame = track->current->call.frame;
    }
}

static void leave(struct track *track, uintptr_t function, const struct call *call)
{
    if (track->skipped > 0 && call->frame <= track->skipped_frame) {
        track->skipped--;
        return;
    }
    // Frames cannot be matched here, since a compiler may jump to this hook after dropping its own.
    struct node *node = track->current;
    while (node && (node->key.function != function || node->call.returns_to != call->returns_to)) {
        node = node->parent;
    }
    if (node) {
        track_read_if_counting(track);
        track_unwind_to(track, node);
        track_leave(track);
    }
}

#define THIS_CALL(returns_to) \
    (&(struct call){(uintptr_t)__builtin_frame_address(0), (uintptr_t)(returns_to), \
                    (uintptr_t)__builtin_return_address(0)})

void __cyg_profile_func_enter(void *function, void *returns_to)
{
    find_next_hooks();
    struct track *track = tracks_take();
    if (track) {
        enter(track, (uintptr_t)function, THIS_CALL(returns_to));
        tracks_release(track);
    }
    hook *next = LOAD(next_enter);
    if (next) {
        next(function, returns_to);
    }
}

void __cyg_profile_func_exit(void *function, void *returns_to)
{
    struct track *track = tracks_take();
    if (track) {
        leave(track, (uintptr_t)function, THIS_CALL(returns_to));
        tracks_release(track);
    }
    hook *next = LOAD(next_exit);
    if (next) {
        next(function, returns_to);
    }
}
