// SPDX-License-Identifier: BSD-3-Clause
// Batcher's bitonic sort, with a rank's sorted block in place of each key.
//
// A network sorts blocks only if they are equally long (Knuth, exercise 5.3.4-38), so the last ones
// are filled up with the largest key. In this form of the network the lower rank always keeps the
// lower keys. Ranks that are missing from a power of two would hold only that filling, and so the
// steps with them are left out.
#include "bench/keys.h"
#include "bench/session.h"

enum { DEFAULT_KEYS = 50000000, PROBES = 64, MOST_KEYS_IN_MESSAGE = 1 << 28 };

struct block {
    uint32_t *keys;
    uint32_t *scratch;
    size_t count;
};

static void exchange(const uint32_t *sent, uint32_t *received, size_t count, int partner)
{
    for (size_t done = 0; done < count; done += MOST_KEYS_IN_MESSAGE) {
        int part = (int)MIN(count - done, MOST_KEYS_IN_MESSAGE);
        MPI_Sendrecv(sent + done, part, MPI_UINT32_T, partner, 0, received + done, part,
                     MPI_UINT32_T, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

// The lower rank's i-th largest key must change sides if it is above the other's i-th smallest,
// and then so must all before it. Both search for the first that need not, many places at a time.
static size_t count_misplaced(const struct block *block, bool is_lower, int partner)
{
    size_t least = 0;
    size_t most = block->count;
    while (least < most) {
        size_t stride = CEIL_DIV(most - least, PROBES);
        size_t probes = 0;
        uint32_t own[PROBES];
        uint32_t other[PROBES];
        for (size_t i = least; i < most; i += stride) {
            own[probes++] = block->keys[is_lower ? block->count - 1 - i : i];
        }
        exchange(own, other, probes, partner);
        size_t crossed = 0;
        for (size_t i = 0; i < probes; i++) {
            crossed += is_lower ? own[i] > other[i] : other[i] > own[i];
        }
        most = MIN(most, least + crossed * stride);
        least = crossed ? least + (crossed - 1) * stride + 1 : least;
    }
    return least;
}

static void merge_split(const struct block *block, bool is_lower, int partner)
{
    size_t misplaced = count_misplaced(block, is_lower, partner);
    if (is_lower) {
        exchange(block->keys + block->count - misplaced, block->scratch, misplaced, partner);
        keys_replace_largest(block->keys, block->count, block->scratch, misplaced);
    } else {
        exchange(block->keys, block->scratch, misplaced, partner);
        keys_replace_smallest(block->keys, block->count, block->scratch, misplaced);
    }
}

static void merge_all(const struct block *block, int rank, int ranks)
{
    for (int half = 1; half < ranks; half *= 2) {
        for (int distance = half; distance > 0; distance /= 2) {
            int partner = rank ^ (distance == half ? 2 * half - 1 : distance);
            if (partner < ranks) {
                merge_split(block, rank < partner, partner);
            }
        }
    }
}

static bool is_right(const struct session *session, const struct block *block, uint64_t checksum)
{
    int next = session->rank + 1 < session->ranks ? session->rank + 1 : MPI_PROC_NULL;
    int previous = session->rank > 0 ? session->rank - 1 : MPI_PROC_NULL;
    uint32_t before = 0;
    MPI_Sendrecv(&block->keys[block->count - 1], 1, MPI_UINT32_T, next, 0, &before, 1, MPI_UINT32_T,
                 previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    uint64_t lost = checksum - keys_checksum(block->keys, block->count);
    MPI_Allreduce(MPI_IN_PLACE, &lost, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return lost == 0 && before <= block->keys[0] && keys_are_sorted(block->keys, block->count);
}

wattif_status sort_run(struct session *session, wattif_error *err)
{
    uint64_t total = session->size = session->size ? session->size : DEFAULT_KEYS;
    size_t count = CEIL_DIV(total, (uint64_t)session->ranks);
    wattif_status status = session_allocate(session, PAGES_HUGE, 2 * count * sizeof(uint32_t), err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct block block = {session->memory, (uint32_t *)session->memory + count, count};
    uint64_t first = count * (uint64_t)session->rank;
    size_t own = first < total ? MIN(count, total - first) : 0;
    for (size_t i = 0; i < count; i++) {
        block.scratch[i] = i < own ? keys_input(first + i) : UINT32_MAX;
    }
    uint64_t checksum = keys_checksum(block.scratch, count);

    session_start(session);
    keys_sort(block.scratch, block.keys, count);
    merge_all(&block, session->rank, session->ranks);
    session_result(session, METRIC_KEYS, (double)total / session_stop(session, (double)own));
    session->is_right = is_right(session, &block, checksum);
    return WATTIF_OK;
}
