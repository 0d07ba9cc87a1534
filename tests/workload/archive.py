# SPDX-License-Identifier: BSD-3-Clause
"""Writes small archives in Score-P's style. Times are in milliseconds."""
import _otf2 as otf2

WORLD, SELF = 1, 2  # as in Score-P, communicator 0 is not MPI's
NO_ROOT, ROOT_SELF, ROOT_GROUP = 2**32 - 1, 2**32 - 2, 2**32 - 3
NONE = 2**32 - 1
EPOCH_TICKS = 2**56 + 1  # more than a double holds
TICKS_PER_MS = 2_000_000
CHUNK_BYTES = 256 * 1024


def send(peer, size, tag=0, comm=WORLD):
    return "MpiSend", peer, comm, tag, size


def recv(peer, size, tag=0, comm=WORLD):
    return "MpiRecv", peer, comm, tag, size


def isend(request, peer, size, tag=0, comm=WORLD):
    return "MpiIsend", peer, comm, tag, size, request


def sent(request):
    return "MpiIsendComplete", request


def irecv(request):
    return "MpiIrecvRequest", request


def got(request, peer, size, tag=0, comm=WORLD):
    return "MpiIrecv", peer, comm, tag, size, request


def cancelled(request):
    return "MpiRequestCancelled", request


def collective(name, sizes=(0, 0), root=NO_ROOT, comm=WORLD):
    return "MpiCollectiveEnd", getattr(otf2, f"COLLECTIVE_OP_{name.upper()}"), comm, root, *sizes


def started(request):
    return "NonBlockingCollectiveRequest", request


def finished(request, *args, **options):
    return "NonBlockingCollectiveComplete", *collective(*args, **options)[1:], request


class Thread:
    AT_ENTER = ("MpiSend", "MpiIsend", "MpiIrecvRequest", "NonBlockingCollectiveRequest")

    def __init__(self, archive, rank, number):
        self.archive, self.rank, self.id = archive, rank, rank + (number << 32)
        self.writer = otf2.Archive_GetEvtWriter(archive.handle, self.id)
        self.now = EPOCH_TICKS
        self.events = 0

    def write(self, kind, *fields):
        getattr(otf2, f"EvtWriter_{kind}")(self.writer, None, self.now, *fields)
        self.events += 1
        return self

    def work(self, ms):
        self.now += round(ms * TICKS_PER_MS)
        return self

    def enter(self, name):
        return self.write("Enter", self.archive.region(name))

    def leave(self, name):
        return self.write("Leave", self.archive.region(name))

    def call(self, name, *records, ms=0):
        self.enter(f"MPI_{name}")
        for record in records:
            if record[0] in self.AT_ENTER:
                self.write(*record)
            elif record[0] == "MpiCollectiveEnd":
                self.write("MpiCollectiveBegin")
        self.work(ms)
        for record in records:
            if record[0] not in self.AT_ENTER:
                self.write(*record)
        return self.leave(f"MPI_{name}")

    def flush(self, ms):
        return self.write("BufferFlush", self.now + ms * TICKS_PER_MS).work(ms)

    def measure(self, on):
        return self.write("MeasurementOnOff", otf2.MEASUREMENT_ON if on else otf2.MEASUREMENT_OFF)


class Archive:
    """Every rank has a host of its own, and a clock that is 100 ms on when MPI_Init ends."""

    def __init__(self, path, ranks, init=True, finalize=True, creator="Score-P 9.0"):
        self.path, self.finalize = path, finalize
        self.handle = otf2.Archive_Open(path, "traces", otf2.FILEMODE_WRITE, CHUNK_BYTES,
                                        CHUNK_BYTES, otf2.SUBSTRATE_POSIX, otf2.COMPRESSION_NONE)
        self.callbacks = otf2.FlushCallbacks(pre_flush=lambda *_: otf2.FLUSH, post_flush=None)
        otf2.Archive_SetFlushCallbacks(self.handle, self.callbacks, None)
        otf2.Archive_SetSerialCollectiveCallbacks(self.handle)
        otf2.Archive_SetCreator(self.handle, creator)
        otf2.Archive_OpenEvtFiles(self.handle)
        self.regions = {}
        self.communicators = [[range(ranks)], [None]]
        self.ranks = [Thread(self, rank, 0) for rank in range(ranks)]
        self.threads = list(self.ranks)
        for rank in self.ranks if init else ():
            rank.enter("main").work(30).call("Init", collective("create_handle"), ms=70)

    def region(self, name):
        return self.regions.setdefault(name, len(self.regions))

    def worker(self, rank):
        thread = Thread(self, rank, len(self.threads))
        thread.now = self.ranks[rank].now
        self.threads.append(thread)
        return thread

    def communicator(self, *groups):
        """Two groups of world ranks make an intercommunicator."""
        self.communicators.append(groups)
        return len(self.communicators)

    def close(self):
        for rank in self.ranks if self.finalize else ():
            rank.call("Finalize", collective("destroy_handle"), ms=40).work(10).leave("main")
        otf2.Archive_OpenDefFiles(self.handle)
        for thread in self.threads:
            otf2.Archive_CloseEvtWriter(self.handle, thread.writer)
            local = otf2.Archive_GetDefWriter(self.handle, thread.id)
            for ticks in EPOCH_TICKS, thread.now + 1:
                otf2.DefWriter_WriteClockOffset(local, ticks, 0, 0.0)
            otf2.Archive_CloseDefWriter(self.handle, local)
        otf2.Archive_CloseDefFiles(self.handle)
        otf2.Archive_CloseEvtFiles(self.handle)
        self.write_definitions(otf2.Archive_GetGlobalDefWriter(self.handle))
        otf2.Archive_Close(self.handle)
        return self.path

    def write_definitions(self, writer):
        def define(kind, *fields):
            getattr(otf2, f"GlobalDefWriter_Write{kind}")(writer, *fields)

        def define_group(number, kind, members):
            define("Group", number, 0, kind, otf2.PARADIGM_MPI, otf2.GROUP_FLAG_NONE, list(members))
            return number

        define("ClockProperties", 1000 * TICKS_PER_MS, EPOCH_TICKS, 1, 0)
        for number, text in enumerate(["", "node", *self.regions]):
            define("String", number, text)
        for name, number in self.regions.items():
            paradigm = otf2.PARADIGM_MPI if name.startswith("MPI_") else otf2.PARADIGM_USER
            define("Region", number, number + 2, number + 2, 0, otf2.REGION_ROLE_FUNCTION,
                   paradigm, otf2.REGION_FLAG_NONE, 0, 0, 0)
        for rank in range(len(self.ranks)):
            define("SystemTreeNode", rank, 0, 1, NONE)
            define("LocationGroup", rank, 0, otf2.LOCATION_GROUP_TYPE_PROCESS, rank, NONE)
        for thread in self.threads:
            define("Location", thread.id, 0, otf2.LOCATION_TYPE_CPU_THREAD, thread.events,
                   thread.rank)
        define_group(0, otf2.GROUP_TYPE_COMM_LOCATIONS, range(len(self.ranks)))
        for number, sides in enumerate(self.communicators, WORLD):
            groups = [define_group(2 * number + side, otf2.GROUP_TYPE_COMM_GROUP if members
                                   else otf2.GROUP_TYPE_COMM_SELF, members or ())
                      for side, members in enumerate(sides)]
            define("Comm" if len(groups) == 1 else "InterComm", number, 0, *groups, NONE,
                   otf2.COMM_FLAG_NONE)
