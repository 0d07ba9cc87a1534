# SPDX-License-Identifier: BSD-3-Clause
"""Writes a NORC experiment of two problem sizes, whose counters' names say how they behave."""
import io
import os
import struct
import tarfile

NAMES = ["visits", "time", "work", "doubles", "zero", "fixed", "wraps"]
ANCHOR = "<cube><metrics>" + "".join(
    f'<metric id="{i}" type="INCLUSIVE"><uniq_name>{name}</uniq_name><dtype>UINT64</dtype></metric>'
    for i, name in enumerate(NAMES)) + """</metrics><program>
<region id="0"><name>main</name></region><cnode id="0" calleeId="0"/></program>
<system><locationgroup Id="0"><rank>0</rank><location Id="0"/></locationgroup></system></cube>"""


def write(folder, values):
    members = {"anchor.xml": ANCHOR.encode()}
    for i, value in enumerate(values):
        members[f"{i}.index"] = b"CUBEX.INDEX" + struct.pack("<IHBII", 1, 0, 1, 1, 0)
        members[f"{i}.data"] = b"CUBEX.DATA" + struct.pack("<Q", value)
    os.makedirs(folder)
    with tarfile.open(f"{folder}/profile.cubex", "w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


for problem, size in ("small", 1000), ("large", 4000):
    for pattern, factor in ("NO_NOISE", 1), ("HEAVY", 2), ("IDLE", 1):
        for run in range(1, 6):
            write(f"result/app/here/n1p1t1/{','.join(NAMES[2:])}/{pattern}.{problem}"
                  f"/measurement.r{run}",
                  [1, size * factor + run, size, size * factor + run, 0, 7,
                   2**64 - 5 if (run, factor) == (1, 2) else size])
