// SPDX-License-Identifier: BSD-3-Clause
// Keeps a graph of tasks in scratch space.
#include "workload/task_graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Followed by the four arrays.
struct timeline_header {
    size_t tasks;
    size_t starts;
    size_t successors;
    size_t prints;
};

static struct op next(struct workload *workload, uint32_t rank, uint64_t *position)
{
    (void)workload, (void)rank, (void)position;
    return (struct op){.kind = OP_TASKS};
}

static uint32_t request_slots(const struct workload *workload, uint32_t rank)
{
    (void)workload, (void)rank;
    return 0;
}

static const char *name(const struct workload *workload, uint16_t call)
{
    return ((const struct task_graph *)workload)->names.items[call];
}

static wattif_status check(const struct workload *workload, wattif_error *err)
{
    const struct task_graph *graph = (const struct task_graph *)workload;
    wattif_status status = spill_check(graph->messages, err);
    return status == WATTIF_OK ? spill_check(graph->timelines, err) : status;
}

static void destroy(struct workload *workload)
{
    struct task_graph *graph = (struct task_graph *)workload;
    for (size_t i = 0; i < graph->names.count; i++) {
        free(graph->names.items[i]);
    }
    free(graph->names.items);
    spill_destroy(graph->messages);
    spill_destroy(graph->timelines);
    free(graph->timeline_at);
    free(workload->name);
    free(graph);
}

struct task_graph *task_graph_create(const char *graph_name, uint32_t ranks)
{
    static const struct workload_ops ops = {.next = next,
                                            .request_slots = request_slots,
                                            .name = name,
                                            .check = check,
                                            .destroy = destroy};
    struct task_graph *graph = malloc(sizeof *graph);
    if (!graph) {
        return NULL;
    }
    *graph = (struct task_graph){
        .workload = {.ops = &ops,
                     .name = strdup(graph_name),
                     .ranks = ranks,
                     .recorded_seconds = NAN},
        .messages = spill_create(),
        .timelines = spill_create(),
        .timeline_at = calloc(ranks, sizeof *graph->timeline_at),
    };
    if (!graph->workload.name || !graph->messages || !graph->timelines || !graph->timeline_at) {
        destroy(&graph->workload);
        return NULL;
    }
    graph->first_message = spill_allocate(graph->messages, 0);
    return graph;
}

void task_graph_add_message(struct task_graph *graph, const struct task_message *message)
{
    spill_append(graph->messages, message, sizeof *message);
    graph->message_count++;
}

struct task_message task_graph_message(const struct task_graph *graph, uint32_t number)
{
    struct task_message message;
    spill_read(graph->messages, graph->first_message + number * sizeof message, &message,
               sizeof message);
    return message;
}

#define BYTES_OF(array) ((array).count * sizeof *(array).items)

void task_graph_store(struct task_graph *graph, uint32_t rank, const struct rank_tasks *timeline)
{
    struct timeline_header header = {timeline->tasks.count, timeline->starts.count,
                                     timeline->successors.count, timeline->prints.count};
    graph->timeline_at[rank] = spill_append(graph->timelines, &header, sizeof header);
    spill_append(graph->timelines, timeline->tasks.items, BYTES_OF(timeline->tasks));
    spill_append(graph->timelines, timeline->starts.items, BYTES_OF(timeline->starts));
    spill_append(graph->timelines, timeline->successors.items, BYTES_OF(timeline->successors));
    spill_append(graph->timelines, timeline->prints.items, BYTES_OF(timeline->prints));
}

static void *fetch_items(struct spill *spill, uint64_t *address, size_t bytes)
{
    void *items = malloc(bytes + 1);
    if (items) {
        spill_read(spill, *address, items, bytes);
    }
    *address += bytes;
    return items;
}

bool task_graph_fetch(const struct task_graph *graph, uint32_t rank, struct rank_tasks *out)
{
    struct timeline_header header;
    spill_read(graph->timelines, graph->timeline_at[rank], &header, sizeof header);
    out->tasks.count = header.tasks;
    out->starts.count = header.starts;
    out->successors.count = header.successors;
    out->prints.count = header.prints;
    uint64_t address = graph->timeline_at[rank] + sizeof header;
    out->tasks.items = fetch_items(graph->timelines, &address, BYTES_OF(out->tasks));
    out->starts.items = fetch_items(graph->timelines, &address, BYTES_OF(out->starts));
    out->successors.items = fetch_items(graph->timelines, &address, BYTES_OF(out->successors));
    out->prints.items = fetch_items(graph->timelines, &address, BYTES_OF(out->prints));
    return out->tasks.items && out->starts.items && out->successors.items && out->prints.items;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t first = ((const struct task_start *)a)->key;
    uint64_t second = ((const struct task_start *)b)->key;
    return (first > second) - (first < second);
}

const struct task_start *rank_tasks_sort(struct rank_tasks *timeline)
{
    struct task_start *starts = timeline->starts.items;
    if (timeline->starts.count > 1) {
        qsort(starts, timeline->starts.count, sizeof *starts, compare_keys);
    }
    for (size_t i = 1; i < timeline->starts.count; i++) {
        if (starts[i].key == starts[i - 1].key) {
            return &starts[i];
        }
    }
    return NULL;
}

const struct task_start *rank_tasks_find(const struct rank_tasks *timeline, uint64_t key)
{
    struct task_start wanted = {.key = key};
    return bsearch(&wanted, timeline->starts.items, timeline->starts.count, sizeof wanted,
                   compare_keys);
}

void rank_tasks_clear(struct rank_tasks *timeline)
{
    free(timeline->tasks.items);
    free(timeline->starts.items);
    free(timeline->successors.items);
    free(timeline->prints.items);
}
