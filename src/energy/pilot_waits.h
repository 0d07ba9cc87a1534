// SPDX-License-Identifier: BSD-3-Clause
// The board on which a host's threads post their waits for a GPU, for the pilot to read live.
#ifndef WATTIF_ENERGY_PILOT_WAITS_H
#define WATTIF_ENERGY_PILOT_WAITS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { BOARD_SEATS = 255 };

// One thread writes it, and it has a cache line to itself.
struct board_seat {
    // Twice the nanoseconds waited so far. During a wait it is odd, and counts from the clock's 0.
    _Alignas(64) _Atomic int64_t account;
    _Atomic uint64_t finished; // waits
    _Atomic int32_t thread;    // 0 while the seat is free
};

struct board {
    _Atomic uint32_t seats_used; // the rest have never been taken
    struct board_seat seats[BOARD_SEATS];
};

// Maps this host's file in the spool, which whoever comes first makes. NULL if it cannot.
struct board *board_open(const char *spool);
void board_close(struct board *board); // accepts NULL

// For the calling thread. NULL if all are taken by threads that are alive.
struct board_seat *board_take_seat(struct board *board);
void board_begin_wait(struct board_seat *seat);
void board_end_wait(struct board_seat *seat);

// Zeroed, it has read nothing.
struct board_reader {
    struct {
        int32_t thread;
        int64_t waited_ns;
        uint64_t finished;
        double cpu_seconds;
    } seats[BOARD_SEATS];
};

// Sums over the threads.
struct board_news {
    bool has_threads;
    double waited_seconds;
    double spun_seconds; // the least that their CPU time allows
    double finished;
};

// What happened in the `seconds` since the last reading.
struct board_news board_read(const struct board *board, struct board_reader *reader,
                             double seconds);

#endif
