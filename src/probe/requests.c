// SPDX-License-Identifier: BSD-3-Clause
// The table of live requests.
//
// A handle does not name one request: both libraries give the same handle to all that finish at
// once, and reuse a handle before the thread that ended it has told us. So each handle leads to a
// ring of entries, oldest first.
#include "probe/requests.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/map.h"

enum {
    NO_ENTRY = 0,
    LONGEST_SEARCH = 32,
    // MPI soon hands out the same handle again, so this many stay in the map with no entry.
    HANDLES_KEPT = 4096,
};

struct entry {
    struct operation operation;
    const MPI_Request *variable; // where the program kept the handle
    uint32_t next;               // in the ring, or in the list of free entries
    uint32_t previous;
    uint32_t id;
    uint16_t poster; // the function that is credited with its bytes
    bool is_active;
    bool is_claimed; // by a thread that is inside a wait or test
};

struct watched {
    const MPI_Request *variable;
    MPI_Request handle;
    uint32_t entry;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct entry) entries;
static uint32_t first_free;
static struct map oldest_by_handle;
static uint32_t last_id;
static atomic_bool may_be_cancelled;

static uint32_t new_id(void)
{
    last_id = last_id == UINT32_MAX ? 1 : last_id + 1;
    return last_id;
}

uint32_t request_new_id(void)
{
    threads_lock(&lock);
    uint32_t id = new_id();
    threads_unlock(&lock);
    return id;
}

// NULL when memory runs out.
static struct entry *insert(const struct operation *operation, const MPI_Request *variable)
{
    uint32_t index = first_free ? first_free : (uint32_t)entries.count + 1;
    uint64_t *oldest = map_find(&oldest_by_handle, (uintptr_t)*variable);
    if (!ARRAY_RESERVE(entries, index + 1) ||
        (!oldest && !map_put(&oldest_by_handle, (uintptr_t)*variable, index))) {
        output_no_memory();
        return NULL;
    }
    struct entry *entry = &entries.items[index];
    entries.count += !first_free;
    first_free = entry->next;
    entry->operation = *operation;
    entry->variable = variable;
    entry->is_active = entry->is_claimed = false;
    entry->next = entry->previous = index;
    if (oldest && *oldest == NO_ENTRY) {
        *oldest = index;
    } else if (oldest) {
        entry->next = (uint32_t)*oldest;
        entry->previous = entries.items[entry->next].previous;
        entries.items[entry->next].previous = index;
        entries.items[entry->previous].next = index;
    }
    return entry;
}

// The entry that was stored in this variable if there is one nearby, else the oldest.
static uint32_t find(MPI_Request handle, const MPI_Request *variable)
{
    const uint64_t *oldest = map_find(&oldest_by_handle, (uintptr_t)handle);
    if (!oldest || *oldest == NO_ENTRY) {
        return NO_ENTRY;
    }
    uint32_t first_unclaimed = NO_ENTRY;
    uint32_t index = (uint32_t)*oldest;
    int searched = 0;
    do {
        const struct entry *entry = &entries.items[index];
        if (!entry->is_claimed) {
            if (entry->variable == variable) {
                return index;
            }
            first_unclaimed = searched++ == 0 ? index : first_unclaimed;
        }
        index = entry->next;
    } while (index != *oldest && searched < LONGEST_SEARCH);
    return first_unclaimed;
}

static void erase(MPI_Request handle, uint32_t index)
{
    struct entry *entry = &entries.items[index];
    uint64_t *oldest = map_find(&oldest_by_handle, (uintptr_t)handle);
    if (entry->next != index) {
        *oldest = *oldest == index ? entry->next : *oldest;
        entries.items[entry->next].previous = entry->previous;
        entries.items[entry->previous].next = entry->next;
    } else if (oldest_by_handle.count > HANDLES_KEPT) {
        map_remove(&oldest_by_handle, (uintptr_t)handle);
    } else {
        *oldest = NO_ENTRY;
    }
    entry->next = first_free;
    first_free = index;
}

static bool is_persistent(const struct entry *entry)
{
    return entry->operation.start.flags & FLAG_PERSISTENT;
}

static void activate(struct thread *thread, struct entry *entry)
{
    entry->id = new_id();
    entry->poster = thread->function;
    entry->is_active = true;
    if (entry->operation.start.kind != RECORD_NONE) {
        struct spool_record *start = thread_append(thread);
        *start = entry->operation.start;
        start->request = entry->id;
        thread_sent(thread, entry->operation.start.bytes);
    }
}

void request_post(struct thread *thread, const struct operation *operation,
                  const MPI_Request *handle)
{
    threads_lock(&lock);
    struct entry *entry = insert(operation, handle);
    if (entry && !is_persistent(entry)) {
        activate(thread, entry);
    }
    threads_unlock(&lock);
}

void request_adopt(const struct thread *thread, const struct operation *operation,
                   const MPI_Request *handle)
{
    threads_lock(&lock);
    struct entry *entry = insert(operation, handle);
    if (entry) {
        entry->id = operation->end.request;
        entry->poster = thread->function;
        entry->is_active = true;
    }
    threads_unlock(&lock);
}

void request_forget(const MPI_Request *handle)
{
    threads_lock(&lock);
    uint32_t index = handle ? find(*handle, handle) : NO_ENTRY;
    if (index != NO_ENTRY) {
        erase(*handle, index);
    }
    threads_unlock(&lock);
}

void requests_start(struct thread *thread, int length, const MPI_Request *handles)
{
    threads_lock(&lock);
    for (int i = 0; i < length; i++) {
        uint32_t index = find(handles[i], &handles[i]);
        if (index == NO_ENTRY) {
            thread_unmodelled(thread);
        } else {
            activate(thread, &entries.items[index]);
        }
    }
    threads_unlock(&lock);
}

void requests_expect_cancellation(void)
{
    may_be_cancelled = true;
}

static bool reserve_scratch(struct thread *thread, size_t bytes)
{
    if (bytes <= thread->scratch_bytes ||
        array_grow(&thread->scratch, &thread->scratch_bytes, bytes, 1)) {
        return true;
    }
    output_no_memory();
    return false;
}

void requests_watch(struct thread *thread, int length, const MPI_Request *handles,
                    MPI_Status **statuses)
{
    if (length <= 0 || !handles ||
        !reserve_scratch(thread, (size_t)length * (sizeof(struct watched) + sizeof(MPI_Status)))) {
        return;
    }
    struct watched *watched = thread->scratch;
    thread->watched_count = length;
    for (int i = 0; i < length; i++) {
        watched[i] = (struct watched){&handles[i], handles[i], NO_ENTRY};
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (statuses && *statuses == MPI_STATUSES_IGNORE) {
        *statuses = (MPI_Status *)(watched + length);
    }
    // A lone thread can leave the search to the few requests that end.
    if (threads_are_concurrent) {
        pthread_mutex_lock(&lock);
        for (int i = 0; i < length; i++) {
            watched[i].entry = find(handles[i], &handles[i]);
            if (watched[i].entry != NO_ENTRY) {
                entries.items[watched[i].entry].is_claimed = true;
            }
        }
        pthread_mutex_unlock(&lock);
    }
}

void receive_resolve(struct spool_record *receive, const MPI_Status *status)
{
    int count = 0;
    PMPI_Get_count(status, MPI_BYTE, &count);
    MPI_Count bytes = count;
    if (count == MPI_UNDEFINED) {
        PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
    }
    receive->peer = status->MPI_SOURCE;
    receive->tag = (uint32_t)status->MPI_TAG;
    receive->bytes = (uint64_t)bytes;
}

static void write_end(struct thread *thread, const struct entry *entry, const MPI_Status *status)
{
    const struct spool_record *posted = &entry->operation.end;
    if (posted->kind == RECORD_NONE) {
        return;
    }
    struct spool_record *end = thread_append(thread);
    *end = *posted;
    end->request = entry->id;
    if (posted->kind != RECORD_RECEIVE_END) {
        return;
    }
    if (status) {
        receive_resolve(end, status);
    } else if (posted->flags & FLAG_WILDCARD) {
        *end = (struct spool_record){.kind = RECORD_UNMODELLED}; // its sender is unknown
    }
    thread->tallies[entry->poster].bytes_received += end->bytes;
}

static bool was_cancelled(const struct spool_record *end, const MPI_Status *status)
{
    int cancelled = 0;
    if (status && (end->kind == RECORD_SEND_END || end->kind == RECORD_RECEIVE_END) &&
        atomic_load_explicit(&may_be_cancelled, memory_order_relaxed)) {
        PMPI_Test_cancelled(status, &cancelled);
    }
    return cancelled;
}

static void write_ends(struct thread *thread, const struct entry *entry, const MPI_Status *status)
{
    const struct operation *operation = &entry->operation;
    if (operation->send_half) {
        *thread_append(thread) =
            (struct spool_record){.kind = RECORD_SEND_END, .request = operation->send_half};
    }
    status = operation->ignores_status ? NULL : status;
    if (was_cancelled(&operation->end, status)) {
        *thread_append(thread) =
            (struct spool_record){.kind = RECORD_CANCELLED, .request = entry->id};
    } else {
        write_end(thread, entry, status);
    }
}

static void finish(struct thread *thread, struct watched *watched, const MPI_Status *status)
{
    if (watched->handle == MPI_REQUEST_NULL) {
        return;
    }
    uint32_t index =
        threads_are_concurrent ? watched->entry : find(watched->handle, watched->variable);
    if (index == NO_ENTRY) {
        thread_unmodelled(thread);
        return;
    }
    struct entry *entry = &entries.items[index];
    if (entry->is_active) {
        write_ends(thread, entry, status);
    }
    entry->is_active = false;
    if (!is_persistent(entry)) {
        erase(watched->handle, index);
        watched->entry = NO_ENTRY;
    }
}

static void stop_watching(struct thread *thread)
{
    const struct watched *watched = thread->scratch;
    for (int i = 0; threads_are_concurrent && i < thread->watched_count; i++) {
        if (watched[i].entry != NO_ENTRY) {
            entries.items[watched[i].entry].is_claimed = false;
        }
    }
    thread->watched_count = 0;
}

void requests_ended(struct thread *thread, int count, const int *indices,
                    const MPI_Status *statuses)
{
    struct watched *watched = thread->scratch;
    threads_lock(&lock);
    for (int i = 0; i < count; i++) {
        int which = indices ? indices[i] : i;
        if (which >= 0 && which < thread->watched_count) {
            finish(thread, &watched[which], &statuses[i]);
        }
    }
    stop_watching(thread);
    threads_unlock(&lock);
}

// After an error the statuses cannot be trusted, so a receive ends as it was posted.
void requests_failed(struct thread *thread)
{
    struct watched *watched = thread->scratch;
    threads_lock(&lock);
    for (int i = 0; i < thread->watched_count; i++) {
        if (*watched[i].variable == MPI_REQUEST_NULL) {
            finish(thread, &watched[i], NULL);
        }
    }
    stop_watching(thread);
    threads_unlock(&lock);
}
