// SPDX-License-Identifier: BSD-3-Clause
// Compiles only if our declarations of CUPTI agree with the vendor's.
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>
#include <cupti_runtime_cbid.h>
#include <cupti_version.h>

#include "probe/cuda/cupti.h"

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #theirs);
#define SAME_FIELD(ours, field, theirs, their_field) \
    SAME(offsetof(struct ours, field), offsetof(theirs, their_field)) \
    SAME(sizeof(((struct ours *)0)->field), sizeof(((theirs *)0)->their_field))
#define SAME_TIMES(ours, theirs) \
    SAME_FIELD(ours, kind, theirs, kind) \
    SAME_FIELD(ours, start_ns, theirs, start) \
    SAME_FIELD(ours, end_ns, theirs, end)
#define SAME_KERNEL(theirs) \
    SAME_TIMES(kernel_record, theirs) \
    SAME_FIELD(kernel_record, name, theirs, name)
#define SAME_COPY(theirs) \
    SAME_TIMES(copy_record, theirs) \
    SAME_FIELD(copy_record, direction, theirs, copyKind) \
    SAME_FIELD(copy_record, bytes, theirs, bytes)

SAME(STATUS_OK, CUPTI_SUCCESS)
SAME(STATUS_NO_PRIVILEGE, CUPTI_ERROR_INSUFFICIENT_PRIVILEGES)
SAME(STATUS_OTHER_PROFILER, CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
SAME(FLUSH_FORCED, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED)
SAME(RECORD_COPY, CUPTI_ACTIVITY_KIND_MEMCPY)
SAME(RECORD_DRIVER_CALL, CUPTI_ACTIVITY_KIND_DRIVER)
SAME(RECORD_RUNTIME_CALL, CUPTI_ACTIVITY_KIND_RUNTIME)
SAME(RECORD_KERNEL, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
SAME(RECORD_PEER_COPY, CUPTI_ACTIVITY_KIND_MEMCPY2)
SAME(DOMAIN_DRIVER, CUPTI_CB_DOMAIN_DRIVER_API)
SAME(DOMAIN_RUNTIME, CUPTI_CB_DOMAIN_RUNTIME_API)
SAME(SITE_ENTER, CUPTI_API_ENTER)
SAME_FIELD(call_details, site, CUpti_CallbackData, callbackSite)

SAME_KERNEL(CUpti_ActivityKernel4)
SAME_COPY(CUpti_ActivityMemcpy)
SAME_TIMES(call_record, CUpti_ActivityAPI)
SAME_FIELD(call_record, function, CUpti_ActivityAPI, cbid)
SAME_FIELD(call_record, thread, CUpti_ActivityAPI, threadId)

#define DIRECTION(number, theirs, ours) SAME(number, CUPTI_ACTIVITY_MEMCPY_KIND_##theirs)
COPY_DIRECTIONS(DIRECTION)
#define CALL(interface, number, name, variant) \
    SAME(number, CUPTI_##interface##_TRACE_CBID_##name##variant)
WAITING_CALLS(CALL)

// Their enumerations stand where we have 32-bit integers, and their pointers where we have void's.
#define HAS_TYPE(function, ...) \
    _Static_assert(__builtin_types_compatible_p(__typeof__(function), CUptiResult(__VA_ARGS__)), \
                   #function);
SAME(sizeof(int), sizeof(CUptiResult))
HAS_TYPE(cuptiActivityRegisterCallbacks, buffer_request *,
         void (*)(CUcontext, uint32_t, uint8_t *, size_t, size_t))
HAS_TYPE(cuptiActivityEnable, CUpti_ActivityKind)
HAS_TYPE(cuptiActivityDisable, CUpti_ActivityKind)
HAS_TYPE(cuptiActivityGetNextRecord, uint8_t *, size_t, CUpti_Activity **)
HAS_TYPE(cuptiActivityGetNumDroppedRecords, CUcontext, uint32_t, size_t *)
HAS_TYPE(cuptiActivityFlushAll, uint32_t)
HAS_TYPE(cuptiGetTimestamp, uint64_t *)
HAS_TYPE(cuptiGetResultString, CUptiResult, const char **)
HAS_TYPE(cuptiSubscribe, CUpti_SubscriberHandle *, call_notice *, void *)
HAS_TYPE(cuptiEnableCallback, uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain, uint32_t)

#if CUPTI_API_VERSION >= 130000
SAME_KERNEL(CUpti_ActivityKernel9)
SAME_KERNEL(CUpti_ActivityKernel10)
SAME_COPY(CUpti_ActivityMemcpy6)
SAME_COPY(CUpti_ActivityMemcpyPtoP4)
WAITING_CALLS_SINCE_CUDA_13(CALL)
HAS_TYPE(cuptiActivityEnableRuntimeApi, uint32_t, uint8_t)
HAS_TYPE(cuptiActivityEnableDriverApi, uint32_t, uint8_t)
#endif
