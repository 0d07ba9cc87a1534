// SPDX-License-Identifier: BSD-3-Clause
// What wattif's archives add to Score-P's use of OTF2. The writer and the reader share these
// names; docs/trace-format.md explains them.
#ifndef WATTIF_WORKLOAD_OTF2_DIALECT_H
#define WATTIF_WORKLOAD_OTF2_DIALECT_H

// The anchor's Creator is this word, a space and the version.
#define DIALECT_CREATOR "wattif"

// ParameterUnsignedInt events inside the call that starts a collective, before its
// MpiCollectiveEnd or NonBlockingCollectiveRequest: the bytes for one peer each.
#define DIALECT_BYTES_TO "wattif:bytes_to"
#define DIALECT_BYTES_FROM "wattif:bytes_from"
// Their attribute (uint32): the peer, numbered as in a point-to-point record.
#define DIALECT_PEER "wattif:peer"

// Attributes that describe a call without changing its replay.
#define DIALECT_IN_PLACE "wattif:in_place"
#define DIALECT_WILDCARD "wattif:wildcard"
// On the Leave of a region that stands for several failed polls in a row: their number (uint64).
#define DIALECT_POLLS "wattif:polls"

// An attribute (uint8) on the MpiIsend of a persistent request, whose region does not show it.
#define DIALECT_SEND_MODE "wattif:send_mode"
enum { DIALECT_STANDARD, DIALECT_SYNCHRONOUS, DIALECT_BUFFERED, DIALECT_READY };

// An attribute (uint64) of a call's Enter, and of a TRACER_ region's Enter and Leave: what the
// thread's clock counted since the last of those, outside MPI. These archive properties name that
// clock, and give its counts a second and where that rate is from. The last is present if threads
// without MPI calls computed too.
#define DIALECT_WORK "wattif:work"
#define DIALECT_CLOCK "WATTIF::CLOCK"
#define DIALECT_CLOCK_RATE "WATTIF::CLOCK_RATE"
#define DIALECT_CLOCK_ORIGIN "WATTIF::CLOCK_RATE_ORIGIN"
#define DIALECT_UNTIMED_THREADS "WATTIF::UNTIMED_THREADS"
// In such a trace, an attribute (uint64) of a named region's Enter or Leave, and of the next call's
// Enter: the nanoseconds that the thread was off the CPU since the last of those.
#define DIALECT_OFF_CPU "wattif:off_cpu"

// An archive property, present if the program had a library loaded whose traffic is unseen.
#define DIALECT_UNSEEN "WATTIF::UNSEEN_TRAFFIC"

// An archive property, present if some rank was not recorded to the end. Its value is the reason.
#define DIALECT_INCOMPLETE "WATTIF::INCOMPLETE"

// An archive property, present in a replay's timeline if it has collectives, which lack records.
#define DIALECT_BARE_COLLECTIVES "WATTIF::BARE_COLLECTIVES"

#endif
