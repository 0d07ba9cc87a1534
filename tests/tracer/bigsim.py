# SPDX-License-Identifier: BSD-3-Clause
"""Writes small BigSim traces. Times are in milliseconds."""
import dataclasses
import pathlib
import struct
import tempfile

TO_ALL, TO_ALL_BUT = -1, -100
PROJECTION, PRINT, MARK = 1, 2, 3


@dataclasses.dataclass
class Task:
    ms: float = 0
    name: str = "user_code"
    takes: tuple = (-1, -1)  # the sender, and its message's id
    sends: tuple = ()  # of (id, node, worker, bytes)
    after: tuple = ()
    notes: tuple = ()  # of (kind, text)
    is_start: bool = False


def pack_task(task, number, order, version):
    def pack(form, *values):
        return struct.pack(order + form, *values)

    out = pack("4i", 0, number, *task.takes) + b"\xee" * (6 * (version >= 6) + 2 * (version >= 4))
    out += pack("5dB20s", 0, 0, 0, task.ms / 1000, 1, task.is_start, task.name.encode())
    out += bytes({0: 0, 1: 0, 2: 12}.get(version, 16)) + pack("i", len(task.sends))
    for message_id, node, worker, size in task.sends:
        out += pack("2i2dhi", message_id, node, 0, 0, worker, size) + bytes(4 * (version > 0))
    out += pack("i", len(task.notes))
    for kind, text in task.notes:
        out += pack("Bdi", kind, 0, len(text) + 1) + (text.encode() + b"\0") * (kind != PROJECTION)
    return out + pack(f"i{len(task.after)}ii", len(task.after), *task.after, 0)


def write(ranks, workers=1, files=2, order="<", version=6):
    """`ranks` has a list of tasks for each. Returns the new folder."""
    folder = pathlib.Path(tempfile.mkdtemp(dir="."))
    little = order == "<"
    sizes = [1, 2, 4, 8, 16, little, 4, 8, little, 1, 8]
    header = b"\x10\xea\xbd\xf9\x01" + bytes(sizes if version == 6 else sizes[:4] + sizes[5:] + [0])
    shape = [len(ranks), len(ranks) // workers, 1, 1, 1, workers, 0, 2, files]
    shape += [version, 1] if version else []
    (folder / "bgTrace").write_bytes(header + struct.pack(f"{order}{len(shape)}i", *shape))
    for number in range(files):
        own = [tasks for rank, tasks in enumerate(ranks) if rank // workers % files == number]
        index, body = header + struct.pack(order + "i", len(own)), b""
        for tasks in own:
            index += struct.pack(order + "i", len(header) + 4 + 4 * len(own) + len(body))
            body += struct.pack(order + "i", len(tasks))
            body += b"".join(pack_task(task, i, order, version) for i, task in enumerate(tasks))
        (folder / f"bgTrace{number}").write_bytes(index + body)
    return folder
