// SPDX-License-Identifier: BSD-3-Clause
// A stand-in for libcupti. Its records are the vendor's own structures where those are installed.
//
// STAND_IN_REFUSAL is a status with which to refuse copies, STAND_IN_DROPPED a number of records to
// have lost, and STAND_IN_ALL_OR_NONE refuses to enable single calls.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "probe/cuda/cupti.h"
#include "stand_in.h"

#ifdef HAS_VENDOR_HEADERS
#include <cupti_version.h>
#endif

#if defined(CUPTI_API_VERSION) && CUPTI_API_VERSION >= 130000
#include <cupti_activity.h>
typedef CUpti_ActivityKernel10 kernel_layout;
typedef CUpti_ActivityMemcpy6 copy_layout;
typedef CUpti_ActivityAPI call_layout;
#else
typedef struct kernel_record kernel_layout;
typedef struct copy_record copy_layout;
typedef struct call_record call_layout;
#define start start_ns
#define end end_ns
#define copyKind direction
#define cbid function
#define threadId thread
#endif

enum { NOT_SUPPORTED = 27, NO_MORE_RECORDS = 12, KINDS = 64, FUNCTIONS = 1024 };

// Under the vendor's name, whatever types its header gives it.
#define DEFINE(name, ...) \
    WATTIF_API int stand_in_##name(__VA_ARGS__) __asm__(#name); \
    int stand_in_##name(__VA_ARGS__)

static buffer_request *request;
static buffer_return *complete;
static bool is_enabled[KINDS];
static bool is_call_enabled[KINDS][FUNCTIONS];
static uint8_t *buffer;
static size_t buffer_size;
static size_t used;

static int setting(const char *variable)
{
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

static size_t size_of(uint32_t kind)
{
    size_t size = kind == KERNEL                        ? sizeof(kernel_layout)
                  : (kind == COPY || kind == PEER_COPY) ? sizeof(copy_layout)
                                                        : sizeof(call_layout);
    return (size + 7) / 8 * 8;
}

static void hand_over(void)
{
    if (buffer) {
        complete(NULL, 0, buffer, buffer_size, used);
    }
    buffer = NULL;
    used = 0;
}

void stand_in_record(struct happening happening)
{
    uint32_t kind = happening.kind;
    if (!is_enabled[kind] && !is_call_enabled[kind][happening.which]) {
        return;
    }
    if (used + size_of(kind) > buffer_size) {
        hand_over();
    }
    if (!buffer) {
        size_t most_records = 0;
        request(&buffer, &buffer_size, &most_records);
    }
    void *place = buffer + used;
    used += size_of(kind);
#define TIMES \
    .kind = kind, .start = happening.start_ns, .end = happening.start_ns + happening.length_ns
    if (kind == KERNEL) {
        *(kernel_layout *)place = (kernel_layout){TIMES, .name = happening.name};
    } else if (kind == COPY || kind == PEER_COPY) {
        *(copy_layout *)place =
            (copy_layout){TIMES, .copyKind = (uint8_t)happening.which, .bytes = happening.bytes};
    } else {
        *(call_layout *)place =
            (call_layout){TIMES, .cbid = happening.which, .threadId = happening.thread};
    }
}

DEFINE(cuptiActivityRegisterCallbacks, buffer_request *requested, buffer_return *completed)
{
    if (request) {
        abort();
    }
    request = requested;
    complete = completed;
    return 0;
}

DEFINE(cuptiActivityEnable, uint32_t kind)
{
    int status = kind == COPY ? setting("STAND_IN_REFUSAL") : 0;
    is_enabled[kind] = status == 0;
    return status;
}

DEFINE(cuptiActivityDisable, uint32_t kind)
{
    is_enabled[kind] = false;
    return 0;
}

static int enable_call(uint32_t kind, uint32_t which, bool is_on)
{
    if (setting("STAND_IN_ALL_OR_NONE")) {
        return NOT_SUPPORTED;
    }
    is_call_enabled[kind][which] = is_on;
    return 0;
}

DEFINE(cuptiActivityEnableRuntimeApi, uint32_t which, uint8_t is_on)
{
    return enable_call(RUNTIME, which, is_on);
}

DEFINE(cuptiActivityEnableDriverApi, uint32_t which, uint8_t is_on)
{
    return enable_call(DRIVER, which, is_on);
}

DEFINE(cuptiActivityGetNextRecord, uint8_t *records, size_t size, void **record)
{
    uint8_t *next = *record ? (uint8_t *)*record + size_of(*(uint32_t *)*record) : records;
    *record = next;
    return next < records + size ? 0 : NO_MORE_RECORDS;
}

DEFINE(cuptiActivityGetNumDroppedRecords, void *context, uint32_t stream, size_t *dropped)
{
    static bool has_told;
    (void)context, (void)stream;
    *dropped = has_told ? 0 : (size_t)setting("STAND_IN_DROPPED");
    has_told = true;
    return 0;
}

DEFINE(cuptiActivityFlushAll, uint32_t flags)
{
    // Without the flag, a buffer that is not full may stay behind.
    if (flags & 1) {
        hand_over();
    }
    return 0;
}

static call_notice *subscribed;
static bool is_noticed[3][FUNCTIONS];

DEFINE(cuptiSubscribe, void **subscriber, call_notice *notice, void *context)
{
    *subscriber = context;
    subscribed = notice;
    return 0;
}

DEFINE(cuptiEnableCallback, uint32_t is_on, void *subscriber, uint32_t domain, uint32_t function)
{
    (void)subscriber;
    is_noticed[domain][function] = is_on;
    return 0;
}

void stand_in_call(uint32_t domain, uint32_t function, uint32_t site)
{
    if (is_noticed[domain][function]) {
        subscribed(NULL, domain, function, &(struct call_details){site});
    }
}

DEFINE(cuptiGetTimestamp, uint64_t *ns)
{
    *ns = STAND_IN_NOW_NS;
    return 0;
}

DEFINE(cuptiGetResultString, int status, const char **text)
{
    *text = status == NOT_SUPPORTED ? "CUPTI_ERROR_NOT_SUPPORTED" : NULL;
    return 0;
}
