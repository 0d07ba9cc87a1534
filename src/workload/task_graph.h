// SPDX-License-Identifier: BSD-3-Clause
// A workload whose ranks run tasks as messages for them arrive, not in a fixed order.
#ifndef WATTIF_WORKLOAD_TASK_GRAPH_H
#define WATTIF_WORKLOAD_TASK_GRAPH_H

// Every operation of such a workload is OP_TASKS. Tasks wait in scratch space until a replay asks
// for a rank's, so a process keeps only those of its own ranks in memory.

#include "base/spill.h"
#include "workload/workload.h"

// Besides a node's number: every node by a tree, or every node but k, as TO_ALL_BUT - k.
enum { TO_ALL = -1, TO_ALL_BUT = -100 };

struct task_message {
    uint64_t bytes;
    uint64_t key; // that of the task which it starts at a receiver
    uint32_t origin;
    int32_t node;
    int32_t worker; // negative for all of the node's
};

// A task's successors and printed lines follow those of the task before it.
struct task {
    ps_t duration;
    uint32_t first_message; // numbered over the whole graph
    uint32_t message_count;
    uint32_t successors_end;
    uint32_t prints_end;
    uint32_t awaited; // earlier tasks, and its message if it has one
    bool is_mpi_call; // it lasts the machine's overhead instead
    bool ends_loop;   // the next iteration starts after it
};

struct task_start {
    uint64_t key;
    uint64_t task;
};

// One rank's tasks, of which number 0 runs first.
struct rank_tasks {
    ARRAY(struct task) tasks;
    ARRAY(struct task_start) starts; // sorted by key
    ARRAY(uint32_t) successors;
    ARRAY(uint16_t) prints; // for workload_ops.name
};

struct task_graph {
    struct workload workload;
    uint32_t workers; // on each node of the traced machine
    uint32_t iterations;
    uint32_t message_count;
    uint64_t first_message; // an address in `messages`
    struct spill *messages;
    struct spill *timelines;
    uint64_t *timeline_at; // for each rank
    ARRAY(char *) names;
};

// NULL when memory runs out.
struct task_graph *task_graph_create(const char *name, uint32_t ranks);

void task_graph_add_message(struct task_graph *graph, const struct task_message *message);
struct task_message task_graph_message(const struct task_graph *graph, uint32_t number);

void task_graph_store(struct task_graph *graph, uint32_t rank, const struct rank_tasks *timeline);
// Fills a zeroed timeline. False when memory runs out.
bool task_graph_fetch(const struct task_graph *graph, uint32_t rank, struct rank_tasks *out);

// Sorts the starts, and returns one whose key is repeated, or NULL.
const struct task_start *rank_tasks_sort(struct rank_tasks *timeline);
// NULL if no task waits for this key.
const struct task_start *rank_tasks_find(const struct rank_tasks *timeline, uint64_t key);
void rank_tasks_clear(struct rank_tasks *timeline);

#endif
