// SPDX-License-Identifier: BSD-3-Clause
// Turns a BigSim trace into a graph of tasks, with the durations that TraceR gives them.
#include "workload/bigsim/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/map.h"
#include "base/units.h"
#include "workload/bigsim/format.h"
#include "workload/task_graph.h"

static const char SUMMARY_FILE[] = "bgTrace";
static const char LOOP_TASK[] = "AMPI_BgLoopToStart";
static const char END_TASK[] = "AMPI_BgSetEndEvent";

// The runtime's bookkeeping and waiting, which the replay works out for itself.
static const char *const free_tasks[] = {
    "msgep",         "AMPI_START",      "AMPI_generic",    "AMPI_Recv",    "AMPI_Irecv",
    "AMPI_SEND",     "AMPI_WAIT",       "AMPI_SEND_END",   "AMPI_WAITALL", "ATAReq_wait",
    "RECV_RESUME",   "GroupReduce",     "SPLIT_RESUME",    "PROBE_RESUME", "IPROBE_RESUME",
    "end-broadcast", "start-broadcast", "split-broadcast",
};

struct reader {
    const struct trace_options *options;
    struct path folder;
    struct bg_shape shape;
    struct task_graph *graph;
    struct trace_summary summary;
    uint32_t ranks_read;
    bool has_start;
    int32_t start_id; // of rank 0's message that starts the replayed part
    bool has_loop;
    struct map used_times; // the addresses of the E directives' durations that a task or mark took

    // The rank under way.
    struct bg_timeline raw;
    struct rank_tasks timeline;
};

static struct path folder_of(const char *path)
{
    struct stat info;
    const char *slash = strrchr(path, '/');
    bool names_summary = strcmp(slash ? slash + 1 : path, SUMMARY_FILE) == 0 &&
                         stat(path, &info) == 0 && !S_ISDIR(info.st_mode);
    struct path folder = {"."};
    size_t length = !names_summary ? strlen(path) : slash ? (size_t)MAX(slash - path, 1) : 0;
    if (length > 0 && length < sizeof folder.text) {
        memcpy(folder.text, path, length);
    }
    return folder;
}

bool bigsim_recognises(const char *path)
{
    struct path folder = folder_of(path);
    return *path && (access(path_join(folder.text, SUMMARY_FILE).text, F_OK) == 0 ||
                     access(path_join(folder.text, "bgTrace0").text, F_OK) == 0);
}

// Each emulating process wrote one file, and numbered the messages of all its ranks.
static uint64_t message_key(const struct bg_shape *shape, uint32_t sender, int32_t id)
{
    return (uint64_t)(sender / shape->workers % shape->files) << 32 | (uint32_t)id;
}

// Where the items of task `index` begin.
static struct bg_task before(const struct bg_timeline *raw, size_t index)
{
    return index > 0 ? raw->tasks.items[index - 1] : (struct bg_task){0};
}

static void find_start_message(struct reader *reader)
{
    const struct bg_timeline *raw = &reader->raw;
    for (size_t i = 0; i < raw->tasks.count && !reader->has_start; i++) {
        uint32_t message = before(raw, i).messages_end;
        if (raw->tasks.items[i].is_start && message < raw->tasks.items[i].messages_end) {
            reader->has_start = true;
            reader->start_id = raw->messages.items[message].id;
        }
    }
}

static wattif_status find_first_task(const struct reader *reader, uint32_t *out, wattif_error *err)
{
    *out = 0;
    for (; reader->has_start && *out < reader->raw.tasks.count; ++*out) {
        const struct bg_task *task = &reader->raw.tasks.items[*out];
        if (task->sender == 0 && task->message_id == reader->start_id) {
            return WATTIF_OK;
        }
    }
    return !reader->has_start ? WATTIF_OK
                              : error_set(err, WATTIF_EINPUT,
                                          "no task takes message %d, with which rank 0 starts all",
                                          reader->start_id);
}

static bool is_free(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(free_tasks); i++) {
        if (strcmp(name, free_tasks[i]) == 0) {
            return true;
        }
    }
    return false;
}

static const ps_t *time_of(struct reader *reader, const char *name)
{
    const ps_t *time = edits_time_of(reader->options->edits, name);
    if (time) {
        map_put(&reader->used_times, (uintptr_t)time, 1);
    }
    return time;
}

// Later rules win.
static void set_duration(struct reader *reader, size_t index, struct task *task)
{
    static const ps_t none = 0;
    const struct job_edits *edits = reader->options->edits;
    const struct bg_task *raw = &reader->raw.tasks.items[index];
    double seconds = MAX(raw->seconds, 0);
    bool is_capped = edits->caps_times && seconds >= edits->time_limit;
    ps_t recorded = edits->speedup > 0 ? ps_from_seconds(seconds / edits->speedup)
                    : is_capped        ? edits->capped_ps
                                       : ps_from_seconds(seconds);
    const ps_t *given = time_of(reader, raw->name);
    if ((!given && is_free(raw->name)) || task->ends_loop || strcmp(raw->name, END_TASK) == 0) {
        given = &none;
    }
    for (uint32_t i = before(&reader->raw, index).notes_end; i < raw->notes_end; i++) {
        const struct bg_note *note = &reader->raw.notes.items[i];
        const ps_t *marked = note->kind == BG_MARK ? time_of(reader, note->text) : NULL;
        given = marked && edits->speedup == 0 ? marked : given;
    }
    task->is_mpi_call = !given && text_starts_with(raw->name, "AMPI_");
    task->duration = given ? *given : recorded;
}

// A line's name is the task's, a newline, and the text. Lines past the table's end are lost.
static bool add_print(struct reader *reader, const char *task_name, const char *text)
{
    struct task_graph *graph = reader->graph;
    char *name = text_format("%s\n%s", task_name, text);
    size_t at = 0;
    while (name && at < graph->names.count && strcmp(graph->names.items[at], name) != 0) {
        at++;
    }
    bool is_new = at == graph->names.count && at <= UINT16_MAX;
    bool ok = name && (!is_new || ARRAY_PUSH(graph->names, name));
    if (!is_new || !ok) {
        free(name);
    }
    return ok && (at > UINT16_MAX || ARRAY_PUSH(reader->timeline.prints, (uint16_t)at));
}

static bool add_task(struct reader *reader, uint32_t rank, size_t index)
{
    struct rank_tasks *timeline = &reader->timeline;
    const struct bg_task *raw = &reader->raw.tasks.items[index];
    struct bg_task previous = before(&reader->raw, index);
    struct task task = {
        .first_message = reader->graph->message_count,
        .message_count = raw->messages_end - previous.messages_end,
        .awaited = raw->sender >= 0 && timeline->tasks.count > 0,
        .ends_loop = strcmp(raw->name, LOOP_TASK) == 0,
    };
    reader->has_loop |= task.ends_loop;
    set_duration(reader, index, &task);
    for (uint32_t i = previous.messages_end; i < raw->messages_end; i++) {
        const struct bg_message *sent = &reader->raw.messages.items[i];
        struct task_message message = {
            .bytes = edits_capped_size(reader->options->edits, sent->bytes),
            .key = message_key(&reader->shape, rank, sent->id),
            .origin = rank,
            .node = sent->node,
            .worker = reader->shape.workers == 1 ? MIN(sent->worker, 0) : sent->worker,
        };
        task_graph_add_message(reader->graph, &message);
    }
    bool ok = true;
    for (uint32_t i = previous.notes_end; ok && i < raw->notes_end; i++) {
        const struct bg_note *note = &reader->raw.notes.items[i];
        ok = note->kind != BG_PRINT || add_print(reader, raw->name, note->text);
    }
    task.prints_end = (uint32_t)timeline->prints.count;
    if (ok && task.awaited) {
        uint64_t key = message_key(&reader->shape, (uint32_t)raw->sender, raw->message_id);
        ok = ARRAY_PUSH(timeline->starts, (struct task_start){key, timeline->tasks.count});
    }
    return ok && ARRAY_PUSH(timeline->tasks, task);
}

// Turns the links to earlier tasks round, by a counting sort. Those before `first` are done.
static bool link_successors(const struct bg_timeline *raw, uint32_t first, struct rank_tasks *out)
{
    struct task *tasks = out->tasks.items;
    for (size_t i = before(raw, first).dependencies_end; i < raw->dependencies.count; i++) {
        if (raw->dependencies.items[i] >= first) {
            tasks[raw->dependencies.items[i] - first].successors_end++;
        }
    }
    uint32_t total = 0;
    for (size_t t = 0; t < out->tasks.count; t++) {
        uint32_t count = tasks[t].successors_end;
        tasks[t].successors_end = total;
        total += count;
    }
    if (!ARRAY_RESERVE(out->successors, total)) {
        return false;
    }
    out->successors.count = total;
    for (uint32_t t = first, i = before(raw, first).dependencies_end; t < raw->tasks.count; t++) {
        for (; i < raw->tasks.items[t].dependencies_end; i++) {
            uint32_t earlier = raw->dependencies.items[i];
            if (earlier >= first) {
                out->successors.items[tasks[earlier - first].successors_end++] = t - first;
                tasks[t - first].awaited++;
            }
        }
    }
    return true;
}

static void add_to_summary(const struct bg_timeline *raw, struct trace_summary *summary)
{
    summary->events += raw->tasks.count;
    summary->sends += raw->messages.count;
    for (size_t i = 0; i < raw->messages.count; i++) {
        summary->bytes_sent += raw->messages.items[i].bytes;
    }
    for (size_t i = 0; i < raw->tasks.count; i++) {
        const struct bg_task *task = &raw->tasks.items[i];
        bool is_mpi = text_starts_with(task->name, "AMPI_");
        *(is_mpi ? &summary->mpi_seconds : &summary->compute_seconds) += task->seconds;
        summary->receives += task->sender >= 0;
        summary->span_seconds = MAX(summary->span_seconds, task->end_seconds);
    }
}

static wattif_status add_rank(struct reader *reader, uint32_t rank, wattif_error *err)
{
    add_to_summary(&reader->raw, &reader->summary);
    if (rank == 0) {
        find_start_message(reader);
    }
    uint32_t first = 0;
    wattif_status status = find_first_task(reader, &first, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct rank_tasks *timeline = &reader->timeline;
    timeline->tasks.count = timeline->starts.count = timeline->prints.count = 0;
    bool ok = true;
    for (size_t i = first; ok && i < reader->raw.tasks.count; i++) {
        ok = add_task(reader, rank, i);
    }
    if (!ok || !link_successors(&reader->raw, first, timeline)) {
        return error_no_memory(err);
    }
    const struct task_start *repeated = rank_tasks_sort(timeline);
    if (repeated) {
        return error_set(err, WATTIF_EINPUT, "task %u: another task takes the same message",
                         first + (uint32_t)repeated->task);
    }
    task_graph_store(reader->graph, rank, timeline);
    reader->graph->workload.first_rank_operations += rank == 0 ? timeline->tasks.count : 0;
    reader->graph->workload.operations += timeline->tasks.count;
    return WATTIF_OK;
}

// Nodes are dealt over the files.
static wattif_status read_ranks(struct reader *reader, struct bg_file *file, uint32_t number,
                                wattif_error *err)
{
    const struct bg_shape *shape = &reader->shape;
    uint32_t nodes = CEIL_DIV(shape->ranks / shape->workers - number, shape->files);
    wattif_status status = bg_read_index(file, nodes * shape->workers, err);
    for (uint32_t i = 0; status == WATTIF_OK && i < nodes * shape->workers; i++) {
        uint32_t node = i / shape->workers * shape->files + number;
        uint32_t rank = node * shape->workers + i % shape->workers;
        status = bg_read_timeline(file, shape, i, &reader->raw, err);
        if (status != WATTIF_OK || (status = add_rank(reader, rank, err)) != WATTIF_OK) {
            error_prefix(err, "rank %u: ", rank);
        }
        if (reader->options->progress) {
            reader->options->progress(reader->options->context,
                                      (double)++reader->ranks_read / shape->ranks);
        }
    }
    return status;
}

// A negative number is the summary file.
static wattif_status read_file(struct reader *reader, int32_t number, wattif_error *err)
{
    struct label name = label_format("%s", SUMMARY_FILE);
    if (number >= 0) {
        label_append(&name, "%d", number);
    }
    struct path path = path_join(reader->folder.text, name.text);
    struct bg_file file;
    wattif_status status = bg_open(path.text, &file, err);
    if (status == WATTIF_OK) {
        status = number < 0 ? bg_read_shape(&file, &reader->shape, err)
                            : read_ranks(reader, &file, (uint32_t)number, err);
    }
    bg_close(&file);
    if (status != WATTIF_OK) {
        error_prefix(err, "%s: ", path.text);
    }
    if (status == WATTIF_EINPUT) {
        error_append(err, "; the trace is damaged, so copy or record it again");
    }
    return status;
}

static wattif_status settle_iterations(struct reader *reader, const char *path, struct notes *notes,
                                       wattif_error *err)
{
    struct task_graph *graph = reader->graph;
    const struct job_edits *edits = reader->options->edits;
    if (edits->iterations > 1 && !reader->has_loop) {
        notes_add(notes, "%s has no %s task, so it runs once, not %u times", path, LOOP_TASK,
                  edits->iterations);
    }
    if (edits->size_swaps.count > 0) {
        notes_add(notes, "%s: an S directive has no effect on a BigSim trace", path);
    }
    graph->workers = reader->shape.workers;
    graph->iterations = reader->has_loop ? MAX(edits->iterations, 1) : 1;
    graph->workload.operations *= graph->iterations;
    graph->workload.first_rank_operations *= graph->iterations;
    // A parcel names its message and iteration in 32 bits.
    if (reader->summary.sends > UINT32_MAX / graph->iterations) {
        return error_set(err, WATTIF_EINPUT,
                         "%s: %u iterations of %s messages pass the limit of %s; use fewer", path,
                         graph->iterations, format_count(reader->summary.sends).text,
                         format_count(UINT32_MAX).text);
    }
    return graph->workload.ops->check(&graph->workload, err);
}

static wattif_status read_trace(struct reader *reader, const char *path, struct notes *notes,
                                wattif_error *err)
{
    reader->folder = folder_of(path);
    wattif_status status = read_file(reader, -1, err);
    if (status != WATTIF_OK) {
        return status;
    }
    const struct bg_shape *shape = &reader->shape;
    reader->summary = (struct trace_summary){
        .format = "bigsim",
        .producer = label_format("Charm++, log version %u", shape->version),
        .ranks = shape->ranks,
        .locations = shape->ranks,
        .recorded_seconds = NAN,
    };
    if (!(reader->graph = task_graph_create(path, shape->ranks))) {
        return error_no_memory(err);
    }
    uint32_t files = MIN(shape->files, shape->ranks / shape->workers);
    for (uint32_t i = 0; status == WATTIF_OK && i < files; i++) {
        status = read_file(reader, (int32_t)i, err);
    }
    bg_timeline_clear(&reader->raw);
    rank_tasks_clear(&reader->timeline);
    return status == WATTIF_OK ? settle_iterations(reader, path, notes, err) : status;
}

wattif_status bigsim_summarise(const char *path, const struct trace_options *options,
                               struct trace_summary *out, struct notes *notes, wattif_error *err)
{
    struct reader reader = {.options = options};
    wattif_status status = read_trace(&reader, path, notes, err);
    if (status == WATTIF_OK) {
        *out = reader.summary;
    }
    map_clear(&reader.used_times);
    workload_destroy((struct workload *)reader.graph);
    return status;
}

wattif_status bigsim_load(const char *path, const struct trace_options *options,
                          struct workload **out, struct notes *notes, wattif_error *err)
{
    struct reader reader = {.options = options};
    wattif_status status = read_trace(&reader, path, notes, err);
    for (size_t i = 0; status == WATTIF_OK && i < options->edits->times.count; i++) {
        const char *name = options->edits->times.items[i].name;
        if (!map_find(&reader.used_times, (uintptr_t)edits_time_of(options->edits, name))) {
            notes_add(notes, "%s: no task or mark is named %s, so its E directive has no effect",
                      path, name);
        }
    }
    map_clear(&reader.used_times);
    if (status == WATTIF_OK) {
        *out = (struct workload *)reader.graph;
    } else {
        workload_destroy((struct workload *)reader.graph);
    }
    return status;
}
