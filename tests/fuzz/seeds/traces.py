# SPDX-License-Identifier: BSD-3-Clause
"""Seeds that are traces: OTF2, BigSim, and the spool of src/record/spool.h."""
import pathlib
import shutil
import struct
import tempfile

import archive
import bigsim
from archive import collective, finished, got, irecv, isend, recv, send, sent, started
from bigsim import Task

DIVIDER = b"\n@@\n"
SAME_REGIONS = bytes([5, 9, 3, 1, 3, 0, 0, 1, 1, 1, 2])  # a mapping table of three regions
ATTRIBUTES = bytes([6, 11, 1, 2, 0, 4, 1, 5, 1, 1, 3, 1, 7])  # a list of two


def otf2(creator, **properties):
    with tempfile.TemporaryDirectory(dir=".") as folder:
        trace = archive.Archive(folder, 3, init=False, creator=creator)
        for name, value in properties.items():
            archive.otf2.Archive_SetProperty(trace.handle, f"WATTIF::{name}", value, True)
        trace.ranks[0].write("ProgramBegin", 1, [0, 1])
        pair = trace.communicator([0, 2])
        for number, rank in enumerate(trace.ranks):
            after, before = (number + 1) % 3, (number - 1) % 3
            rank.enter("main").call("Init", ms=70)
            rank.enter("TRACER_Loop").enter("solve").work(1).leave("solve")
            rank.call("Irecv", irecv(1)).call("Isend", isend(2, after, 70000, 5))
            rank.call("Waitall", got(1, before, 70000, 5), sent(2), ms=1).leave("TRACER_Loop")
            rank.call("Bcast", collective("bcast", (24 * (number == 1), 8), 1)).flush(1)
            rank.call("Alltoallv", collective("alltoallv", (300, 300)))
            rank.call("Iallreduce", started(3)).call("Wait", finished(3, "allreduce", (24, 24)))
        trace.ranks[0].call("Send", send(1, 64, comm=pair))
        trace.ranks[2].call("Recv", recv(0, 64, comm=pair))
        trace.close()
        names = [".otf2", ".def"] + [f"/{i}.{kind}" for i in range(3) for kind in ("def", "evt")]
        parts = [pathlib.Path(f"{folder}/traces{name}").read_bytes() for name in names]
    parts[2] = parts[2][:18] + SAME_REGIONS + parts[2][18:]
    parts[5] = parts[5][:27] + ATTRIBUTES + parts[5][27:]
    # The anchor has a random id, and seeds should be the same each time.
    return DIVIDER.join([parts[0][:-19] + bytes(8) + parts[0][-11:], *parts[1:]])


def bigsim_trace(workers=1, **options):
    first = [Task(1, sends=[(0, 1 // workers, 1 % workers, 900), (1, bigsim.TO_ALL_BUT, -1, 8)],
                  notes=[(bigsim.PRINT, "at %f"), (bigsim.PROJECTION, "")]),
             Task(2, "AMPI_BgSetStartEvent", after=[0], is_start=True),
             Task(1, "AMPI_BgLoopToStart", after=[1], notes=[(bigsim.MARK, "end")])]
    others = [Task(1, "msgep", takes=(0, 0)), Task(3, "AMPI_Recv", after=[0])]
    folder = bigsim.write([first, others] + (2 * workers - 2) * [[Task(1)]], workers, **options)
    parts = [path.read_bytes() for path in sorted(folder.iterdir())]
    shutil.rmtree(folder)
    return DIVIDER.join(parts)


def spool_rank(rank, job):
    def block(kind, content, subject=0):
        return struct.pack("=IIQ", kind, len(content), subject) + content

    def record(kind, first=0, second=0, code=0, peer=0, request=0):
        return struct.pack("=BBBBHIiIQQ", kind, 0xff, kind, 0, code, 0, peer, request, first,
                           second)

    def call(function, at):
        return record(17, 300, 900) + record(1, at, at + 100, function)

    peer = 1 - rank
    functions = [(0, "Init"), (2, "Isend"), (2, "Recv"), (2, "Wait"), (3, "Allreduce"),
                 (1, "Finalize")]
    records = [call(0, 1000), record(18, 1500, 77),
               call(1, 2000), record(6, 64, 5, peer=peer, request=1),
               call(2, 3000), record(5, 64, 5, peer=peer), record(2, 3200, 3300),
               call(3, 4000), record(7, request=1), record(19, 4500, 77),
               call(4, 5000), record(11), record(12, 16, 16, code=11, peer=-1), call(5, 6000)]
    header = struct.pack("=QQ4I9Q496x72s320x", 0x0004666974746177, job, rank, 2, 1, 1, 1000, 500,
                         7000, 3500, 10**18, 0, 1, 1000, 1100, b"host%d" % rank)
    return b"".join([
        header,
        block(0, b"".join(struct.pack("B39s", role, b"MPI_" + name.encode())
                          for role, name in functions)),
        block(1, struct.pack("=2I", 0, 1), 9), block(2, struct.pack("=4Q", 1, 0, 9, 0)),
        block(4, b"solve", 77), block(3, b"".join(records))])


def seeds():
    directives = b"M 0 1000 500\nS 0 64 128\nT 100 0.001\nE 0 scale_all 2\nE 0 solve 0.5\n"
    plain = bigsim_trace()
    trace = otf2("Score-P 9.0")
    return {
        "bigsim": [plain, bigsim_trace(2, order=">", version=2), bigsim_trace(version=0)],
        "otf2": [trace, otf2("wattif 0.1", CLOCK="cycles", CLOCK_RATE="2e9"), otf2("other")],
        "spool": [spool_rank(0, job) + DIVIDER + spool_rank(1, job) for job in (2, 3)],
        "tracer_config": [b"NA\n1\notf2 NA 3 2\n" + directives + DIVIDER + trace,
                          b"map\n2\nbigsim job0 2 2\nb job1 4 1\n" + directives + DIVIDER + plain],
    }
