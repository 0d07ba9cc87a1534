# SPDX-License-Identifier: BSD-3-Clause
"""transcript.py ANCHOR: prints an archive's calls, a line each, and checks that it hangs together.

A line is the rank, the call and its records. A communicator is written as its members' world
ranks. Polls that found nothing are left out, and counted on stderr.
"""
import collections
import sys

import otf2

POLLS = ("Test", "Iprobe", "Improbe")
ROOTS = {2**32 - 1: "-", 2**32 - 2: "self", 2**32 - 3: "group"}


def repair_intercomm():
    """The bindings of OTF2 3.0 give InterComm the fields of Comm too, and so cannot read one."""
    inter = otf2.definitions.InterComm
    if len(inter._fields) > 5:
        inter._fields = inter._fields[:1] + inter._fields[-4:]


def sides(comm):
    groups = [comm.groupA, comm.groupB] if hasattr(comm, "groupA") else [comm.group]
    return sorted([rank_of(member) for member in group.members] for group in groups)


def rank_of(location):
    return int(location.group.name.removeprefix("MPI Rank "))


def spell(comm):
    return "|".join("".join(map(str, side)) for side in sides(comm))


def attributes(event):
    pairs = (event.attributes or {}).items()
    return {key.name.removeprefix("wattif:"): value for key, value in pairs}


class Transcript:
    def __init__(self):
        self.lines = collections.defaultdict(list)
        self.open_calls = {}
        self.requests = {}
        self.sent = collections.defaultdict(list)
        self.received = collections.defaultdict(list)
        self.collectives = collections.defaultdict(lambda: collections.defaultdict(list))
        self.polls = self.poll_regions = 0

    def message(self, rank, event, is_send):
        peer = event.receiver if is_send else event.sender
        groups = sides(event.communicator)
        other = next((group for group in groups if rank not in group), groups[0])[peer]
        ends = (rank, other) if is_send else (other, rank)
        table = self.sent if is_send else self.received
        table[id(event.communicator), ends, event.msg_tag].append(event.msg_length)
        return f"({spell(event.communicator)} {peer} {event.msg_tag} {event.msg_length})"

    def collective(self, rank, event):
        name = str(event.collective_op).split(".")[-1]
        self.collectives[event.communicator][rank].append(name)
        root = ROOTS.get(event.root, event.root)
        return f"{name}({spell(event.communicator)} {root} {event.size_sent} {event.size_received})"

    def start(self, rank, event):
        assert (rank, event.request_id) not in self.requests, "a live request's id was reused"
        self.requests[rank, event.request_id] = event

    def end(self, rank, event, started_by):
        start = self.requests.pop((rank, event.request_id))
        assert type(start).__name__ == started_by, "a request ended as another kind"
        return start

    def record(self, rank, event):
        kind = type(event).__name__
        if kind in ("MpiIsend", "MpiIrecvRequest", "NonBlockingCollectiveRequest"):
            self.start(rank, event)
        if kind in ("MpiSend", "MpiIsend"):
            return kind[3:].lower() + self.message(rank, event, True)
        if kind == "MpiRecv":
            return "recv" + self.message(rank, event, False)
        if kind == "MpiIrecv":
            self.end(rank, event, "MpiIrecvRequest")
            return "got" + self.message(rank, event, False)
        if kind == "MpiIsendComplete":
            return f"sent({self.end(rank, event, 'MpiIsend').msg_tag})"
        if kind == "MpiRequestCancelled":
            self.end(rank, event, "MpiIrecvRequest")
            return "cancelled"
        if kind == "NonBlockingCollectiveComplete":
            self.end(rank, event, "NonBlockingCollectiveRequest")
        if kind in ("MpiCollectiveEnd", "NonBlockingCollectiveComplete"):
            return self.collective(rank, event)
        return {"MpiIrecvRequest": "post", "NonBlockingCollectiveRequest": "start"}[kind]

    def add(self, location, event):
        rank, kind, extra = rank_of(location), type(event).__name__, attributes(event)
        if kind == "Enter":
            assert location not in self.open_calls, "a call inside a call"
            assert event.region.paradigm == otf2.Paradigm.MPI
            self.open_calls[location] = [event.region.name.removeprefix("MPI_")]
        elif kind == "Leave":
            words = self.open_calls.pop(location)
            if len(words) == 1 and words[0].startswith(POLLS):
                self.polls += extra.get("polls", 1)
                self.poll_regions += 1
            else:
                self.lines[rank].append(" ".join(words))
        elif kind == "ParameterUnsignedInt":
            direction = event.parameter.name.removeprefix("wattif:bytes_")
            self.open_calls[location].append(f"{direction}{extra['peer']}={event.value}")
        elif kind not in ("BufferFlush", "MpiCollectiveBegin"):
            flags = "".join(f"[{name}={value}]" for name, value in extra.items())
            self.open_calls[location].append(self.record(rank, event) + flags)

    def check(self):
        assert not self.open_calls and not self.requests, "a call or request never ends"
        assert self.sent.keys() == self.received.keys(), "a message has only one end"
        for channel, lengths in self.sent.items():
            assert sorted(lengths) == sorted(self.received[channel]), "lengths differ"
        for comm, calls in self.collectives.items():
            members = sum(sides(comm), [])
            assert all(calls[rank] == calls[members[0]] for rank in members), "collectives differ"


def main():
    repair_intercomm()
    transcript = Transcript()
    counts = collections.Counter()
    with otf2.reader.open(sys.argv[1]) as trace:
        for location, event in trace.events:
            counts[location] += 1
            transcript.add(location, event)
        for location in trace.definitions.locations:
            assert counts[location] == location.number_of_events, "an event count is wrong"
    transcript.check()
    for rank, lines in sorted(transcript.lines.items()):
        print("\n".join(f"{rank} {line}" for line in lines))
    print(f"locations={len(counts)} polls={transcript.polls} regions={transcript.poll_regions}",
          file=sys.stderr)


main()
