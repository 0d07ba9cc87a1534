// SPDX-License-Identifier: BSD-3-Clause
// The part of NVIDIA's CUPTI that we use, declared here so that building needs no CUDA.
#ifndef WATTIF_PROBE_CUDA_CUPTI_H
#define WATTIF_PROBE_CUDA_CUPTI_H

// tests/gpu/declarations.c checks all of it against the vendor's headers.

#include <stddef.h>
#include <stdint.h>

#include <wattif/status.h>

enum { STATUS_OK = 0, STATUS_NO_PRIVILEGE = 35, STATUS_OTHER_PROFILER = 39 };
enum { FLUSH_FORCED = 1 };

enum record_kind {
    RECORD_COPY = 1,
    RECORD_DRIVER_CALL = 4,
    RECORD_RUNTIME_CALL = 5,
    RECORD_KERNEL = 10, // the kind that leaves kernels concurrent
    RECORD_PEER_COPY = 22,
};

// Each is the start of a longer record, and the same in all its versions since CUDA 9.
struct kernel_record {
    uint32_t kind;
    uint8_t unused[12];
    uint64_t start_ns;
    uint64_t end_ns;
    uint8_t more_unused[72];
    const char *name;
};

struct copy_record {
    uint32_t kind;
    uint8_t direction;
    uint8_t unused[3];
    uint64_t bytes;
    uint64_t start_ns;
    uint64_t end_ns;
};

struct call_record {
    uint32_t kind;
    uint32_t function;
    uint64_t start_ns;
    uint64_t end_ns;
    uint32_t process;
    uint32_t thread;
};

// ROW(number, the vendor's name, ours). A CUDA array is in the device's memory.
#define COPY_DIRECTIONS(ROW) \
    ROW(1, HTOD, "host-to-device") \
    ROW(2, DTOH, "device-to-host") \
    ROW(3, HTOA, "host-to-device") \
    ROW(4, ATOH, "device-to-host") \
    ROW(5, ATOA, "device-to-device") \
    ROW(6, ATOD, "device-to-device") \
    ROW(7, DTOA, "device-to-device") \
    ROW(8, DTOD, "device-to-device") \
    ROW(9, HTOH, "host-to-host") \
    ROW(10, PTOP, "peer-to-peer")

// The calls in which a thread waits for a GPU: ROW(interface, number, function, its variant).
#define WAITING_CALLS(ROW) \
    ROW(RUNTIME, 165, cudaDeviceSynchronize, _v3020) \
    ROW(RUNTIME, 126, cudaThreadSynchronize, _v3020) \
    ROW(RUNTIME, 131, cudaStreamSynchronize, _v3020) \
    ROW(RUNTIME, 239, cudaStreamSynchronize, _ptsz_v7000) \
    ROW(RUNTIME, 137, cudaEventSynchronize, _v3020) \
    ROW(RUNTIME, 31, cudaMemcpy, _v3020) \
    ROW(RUNTIME, 215, cudaMemcpy, _ptds_v7000) \
    ROW(RUNTIME, 32, cudaMemcpy2D, _v3020) \
    ROW(RUNTIME, 216, cudaMemcpy2D, _ptds_v7000) \
    ROW(RUNTIME, 144, cudaMemcpy3D, _v3020) \
    ROW(RUNTIME, 245, cudaMemcpy3D, _ptds_v7000) \
    ROW(RUNTIME, 39, cudaMemcpyToSymbol, _v3020) \
    ROW(RUNTIME, 223, cudaMemcpyToSymbol, _ptds_v7000) \
    ROW(RUNTIME, 40, cudaMemcpyFromSymbol, _v3020) \
    ROW(RUNTIME, 224, cudaMemcpyFromSymbol, _ptds_v7000) \
    ROW(DRIVER, 17, cuCtxSynchronize, ) \
    ROW(DRIVER, 126, cuStreamSynchronize, ) \
    ROW(DRIVER, 440, cuStreamSynchronize, _ptsz) \
    ROW(DRIVER, 121, cuEventSynchronize, ) \
    ROW(DRIVER, 305, cuMemcpy, ) \
    ROW(DRIVER, 408, cuMemcpy, _ptds) \
    ROW(DRIVER, 276, cuMemcpyHtoD, _v2) \
    ROW(DRIVER, 397, cuMemcpyHtoD, _v2_ptds) \
    ROW(DRIVER, 278, cuMemcpyDtoH, _v2) \
    ROW(DRIVER, 398, cuMemcpyDtoH, _v2_ptds)
#define WAITING_CALLS_SINCE_CUDA_13(ROW) ROW(DRIVER, 800, cuCtxSynchronize, _v2)

typedef void buffer_request(uint8_t **buffer, size_t *size, size_t *most_records);
typedef void buffer_return(void *context, uint32_t stream, uint8_t *buffer, size_t size,
                           size_t used);

// Callbacks come in the calling thread, as a call begins and as it ends.
enum { DOMAIN_DRIVER = 1, DOMAIN_RUNTIME = 2, SITE_ENTER = 0 };
typedef void call_notice(void *context, uint32_t domain, uint32_t function, const void *details);

// The start of `details`.
struct call_details {
    uint32_t site;
};

// Each returns a status.
struct cupti {
    int (*register_callbacks)(buffer_request *request, buffer_return *complete);
    int (*enable)(uint32_t kind);
    int (*disable)(uint32_t kind);
    int (*next_record)(uint8_t *buffer, size_t used, void **record);
    int (*count_dropped)(void *context, uint32_t stream, size_t *dropped);
    int (*flush_all)(uint32_t flags);
    int (*timestamp)(uint64_t *ns);
    int (*describe)(int status, const char **text);
    // NULL in older releases, which record all calls or none.
    int (*enable_runtime_call)(uint32_t function, uint8_t is_on);
    int (*enable_driver_call)(uint32_t function, uint8_t is_on);
    // Only a live policy needs these, so they may be NULL too.
    int (*subscribe)(void **subscriber, call_notice *notice, void *context);
    int (*enable_notice)(uint32_t is_on, void *subscriber, uint32_t domain, uint32_t function);
};

// Loads the library for good, and calls nothing in it. Fails with WATTIF_EUNAVAILABLE.
wattif_status cupti_load(struct cupti *cupti, wattif_error *err);

#endif
