// SPDX-License-Identifier: BSD-3-Clause
// Appends events to the journal, a line of JSON each, and applies them.
#include "campaign/sweep/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "campaign/sweep/plan.h"

const char *const task_state_names[TASK_STATES] = {"planned", "waiting",   "running",   "vanished",
                                                   "done",    "failed",    "timed out", "suspended",
                                                   "lost",    "cancelled", "rejected",  "missing"};

enum task_state task_state_named(const char *name)
{
    for (enum task_state state = 0; state < TASK_STATES; state++) {
        if (strcmp(name, task_state_names[state]) == 0) {
            return state;
        }
    }
    return TASK_FAILED;
}

static const char *own_text(struct ledger *ledger, const char *text)
{
    if (!json_object_get(ledger->texts, text)) {
        json_object_set_new(ledger->texts, text, json_text(text));
    }
    return text_of(ledger->texts, text);
}

void ledger_observe(struct ledger *ledger, size_t task, enum task_state state, const char *why)
{
    ledger->tasks[task].state = state;
    ledger->tasks[task].why = own_text(ledger, why);
}

static bool apply_submit(struct ledger *ledger, const json_t *event)
{
    struct job job = {json_object_get(event, "tasks"), "",
                      json_is_true(json_object_get(event, "learnt"))};
    for (size_t i = 0; i < json_array_size(job.tasks); i++) {
        if (job_task(job.tasks, i) >= ledger->task_count) {
            return false;
        }
    }
    if (!ARRAY_PUSH(ledger->jobs, job)) {
        return false;
    }
    json_incref(job.tasks);
    for (size_t i = 0; i < json_array_size(job.tasks); i++) {
        struct task_record *task = &ledger->tasks[job_task(job.tasks, i)];
        ledger_observe(ledger, job_task(job.tasks, i), TASK_WAITING, "");
        task->job = ledger->jobs.count;
        task->index = i;
        task->attempts++;
        task->since_seconds = json_number_value(json_object_get(event, "at"));
    }
    return true;
}

static bool apply_change(struct ledger *ledger, const json_t *event)
{
    size_t number = (size_t)json_integer_value(json_object_get(event, "task"));
    if (number >= ledger->task_count) {
        return false;
    }
    struct task_record *task = &ledger->tasks[number];
    ledger_observe(ledger, number, task_state_named(text_of(event, "state")),
                   text_of(event, "why"));
    task->since_seconds = json_number_value(json_object_get(event, "at"));
    task->seconds = json_number_value(json_object_get(event, "seconds"));
    // A limit that was our own guess is not the task's fault.
    bool outgrew = task->state == TASK_TIMED_OUT && task->job &&
                   ledger->jobs.items[task->job - 1].has_learnt_limit;
    task->has_outgrown_estimate |= outgrew;
    task->attempts -= (task->state == TASK_PLANNED || outgrew) && task->attempts > 0;
    task->attempts = MAX(task->attempts, task->state == TASK_MISSING);
    return task->job || !task_is_submitted(task->state);
}

static bool apply(struct ledger *ledger, const json_t *event)
{
    const char *kind = text_of(event, "event");
    if (strcmp(kind, "submit") == 0) {
        return apply_submit(ledger, event);
    }
    if (strcmp(kind, "change") == 0) {
        return apply_change(ledger, event);
    }
    if (strcmp(kind, "accept") == 0) {
        size_t at = (size_t)json_integer_value(json_object_get(event, "job")) - 1;
        if (at < ledger->jobs.count) {
            ledger->jobs.items[at].id = own_text(ledger, text_of(event, "id"));
        }
        return at < ledger->jobs.count;
    }
    if (strcmp(kind, "resume") == 0) {
        for (size_t i = 0; i < ledger->task_count; i++) {
            ledger->tasks[i].attempts = 0;
        }
        const json_t *under_way = json_object_get(event, "under_way");
        for (size_t i = 0; i < json_array_size(under_way); i++) {
            if (job_task(under_way, i) < ledger->task_count) {
                ledger->tasks[job_task(under_way, i)].attempts = 1;
            }
        }
        ledger->is_cancelled = false;
        return true;
    }
    ledger->is_cancelled |= strcmp(kind, "cancel") == 0;
    return *kind != '\0';
}

static void append(struct ledger *ledger, json_t *event)
{
    if (json_object_set_new(event, "at", json_real(host_date_seconds())) == 0 &&
        apply(ledger, event)) {
        json_write(ledger->file, event, JSON_ONE_LINE);
        fputc('\n', ledger->file);
    } else {
        ledger->is_out_of_memory = true;
    }
    json_decref(event);
}

void ledger_submit(struct ledger *ledger, json_t *tasks, bool has_learnt_limit)
{
    append(ledger,
           json_pack("{ss sO sb}", "event", "submit", "tasks", tasks, "learnt", has_learnt_limit));
}

void ledger_accept(struct ledger *ledger, size_t job, const char *id)
{
    append(ledger,
           json_pack("{ss si so}", "event", "accept", "job", (int)job, "id", json_text(id)));
}

void ledger_change(struct ledger *ledger, size_t task, enum task_state state, const char *why,
                   double seconds)
{
    append(ledger, json_pack("{ss si ss so sf}", "event", "change", "task", (int)task, "state",
                             task_state_names[state], "why", json_text(why), "seconds", seconds));
}

void ledger_resume(struct ledger *ledger)
{
    // One that is still alive is on its first attempt, so that cancelling it later holds.
    json_t *under_way = json_array();
    for (size_t i = 0; i < ledger->task_count; i++) {
        const struct task_record *task = &ledger->tasks[i];
        if (task->state == TASK_WAITING || (task->state == TASK_RUNNING && !*task->why)) {
            json_array_append_new(under_way, json_integer((json_int_t)i));
        }
    }
    append(ledger, json_pack("{ss so}", "event", "resume", "under_way", under_way));
}

void ledger_cancel(struct ledger *ledger)
{
    append(ledger, json_pack("{ss}", "event", "cancel"));
}

wattif_status ledger_open(struct ledger *ledger, const char *folder, size_t task_count,
                          wattif_error *err)
{
    *ledger = (struct ledger){.tasks = calloc(task_count, sizeof *ledger->tasks),
                              .path = path_join(folder, "journal"),
                              .texts = json_object()};
    if (!ledger->tasks || !ledger->texts) {
        return error_no_memory(err);
    }
    for (; ledger->task_count < task_count; ledger->task_count++) {
        ledger->tasks[ledger->task_count].why = "";
    }
    return WATTIF_OK;
}

void ledger_close(struct ledger *ledger)
{
    if (ledger->file) {
        fclose(ledger->file);
    }
    for (size_t i = 0; i < ledger->jobs.count; i++) {
        json_decref(ledger->jobs.items[i].tasks);
    }
    free(ledger->jobs.items);
    free(ledger->tasks);
    json_decref(ledger->texts);
    *ledger = (struct ledger){0};
}

static wattif_status unwritable(const struct ledger *ledger, wattif_error *err)
{
    return error_set(err, WATTIF_ESYSTEM, "cannot write %s: %s", ledger->path.text,
                     strerror(errno));
}

wattif_status ledger_read(struct ledger *ledger, wattif_error *err)
{
    // Only opening it makes NFS show what other hosts have written.
    if (ledger->file) {
        fclose(ledger->file);
    }
    int mode = ledger->is_read_only ? O_RDONLY : O_RDWR | O_CREAT | O_APPEND;
    int file = open(ledger->path.text, mode | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (!(ledger->file = file < 0 ? NULL : fdopen(file, ledger->is_read_only ? "r" : "a+"))) {
        wattif_status failure = unwritable(ledger, err);
        close(file);
        return failure;
    }
    fseeko(ledger->file, ledger->read_bytes, SEEK_SET);
    wattif_status status = WATTIF_OK;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t bytes;
         status == WATTIF_OK && (bytes = getline(&line, &capacity, ledger->file)) > 0;) {
        json_t *event = json_loads(line, 0, NULL);
        if (line[bytes - 1] != '\n') { // its writer was killed
            status =
                ledger->is_read_only || ftruncate(fileno(ledger->file), ledger->read_bytes) == 0
                    ? WATTIF_OK
                    : unwritable(ledger, err);
        } else if (apply(ledger, event)) {
            ledger->read_bytes += bytes;
        } else {
            status =
                error_set(err, WATTIF_ESYSTEM, "%s is damaged; remove its folder to start afresh",
                          ledger->path.text);
        }
        json_decref(event);
    }
    // Else what is appended next would be taken for the end of what has been read.
    if (status == WATTIF_OK && !feof(ledger->file)) {
        status = error_set(err, WATTIF_ESYSTEM, "cannot read %s: %s", ledger->path.text,
                           strerror(errno));
    }
    free(line);
    fseeko(ledger->file, 0, SEEK_END);
    return status;
}

wattif_status ledger_commit(struct ledger *ledger, wattif_error *err)
{
    if (fflush(ledger->file) != 0 || ferror(ledger->file)) {
        return unwritable(ledger, err);
    }
    if (ftello(ledger->file) != ledger->read_bytes) {
        fdatasync(fileno(ledger->file));
        ledger->read_bytes = ftello(ledger->file);
    }
    return ledger->is_out_of_memory ? error_no_memory(err) : WATTIF_OK;
}
