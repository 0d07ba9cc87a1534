// SPDX-License-Identifier: BSD-3-Clause
// The kernel's perf_event interface and the instructions that go with it, and nothing more.
#ifndef WATTIF_SENSE_PERF_H
#define WATTIF_SENSE_PERF_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// A descriptor that closes on exec, or -errno. `leader` is -1 for a group of its own.
int perf_open(struct perf_event_attr *attributes, pid_t pid, int leader);
bool perf_enable(int fd);
bool perf_read(int fd, uint64_t *words, size_t count);
uint64_t perf_id(int fd); // 0 if it is no counter
void perf_close(int fd);

// NULL where user space cannot read counters.
struct perf_event_mmap_page *perf_map(int fd);
void perf_unmap(struct perf_event_mmap_page *page);
uint64_t perf_rdpmc(uint32_t counter);
uint64_t perf_rdtsc(void);

#endif
