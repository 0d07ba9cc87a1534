# SPDX-License-Identifier: BSD-3-Clause
"""Seeds in the other binary formats: profiles, maps, journals and pieces."""
import gzip
import io
import struct
import tarfile
import zipfile
import zlib

from traces import DIVIDER

ANCHOR = b"""<cube><attr key="Creator" value="made up"/><metrics>
<metric id="0" type="EXCLUSIVE"><uniq_name>visits</uniq_name><dtype>UINT64</dtype></metric>
<metric id="1" type="INCLUSIVE"><uniq_name>time</uniq_name><dtype>DOUBLE</dtype></metric>
</metrics><program>
<region id="0"><name>main</name></region>
<region id="1"><name>MPI_Send</name></region>
<cnode id="0" calleeId="0">
<cnode id="1" calleeId="1"><parameter parkey="n" parvalue="3"/></cnode>
</cnode>
</program><system><systemtreenode Id="0"><name>n1</name>
<locationgroup Id="0"><rank>0</rank>
<location Id="0"><rank>0</rank></location>
<location Id="1"><rank>1</rank></location>
</locationgroup></systemtreenode></system></cube>"""


def members():
    row = zlib.compress(struct.pack("<2d", 2.5, 1.5))
    table = struct.pack("<7Q", 2, 0, 0, len(row), 16, len(row), 0)
    return {"anchor.xml": ANCHOR,
            "0.index": b"CUBEX.INDEX" + struct.pack(">IHBII", 1, 0, 1, 1, 1),
            "0.data": b"CUBEX.DATA" + struct.pack(">2Q", 3, 4),
            "1.index": b"CUBEX.INDEX" + struct.pack("<IHB", 1, 0, 3),
            "1.data": b"ZCUBEX.DATA" + table + row}


def profile():
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in members().items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        return out.getvalue()


def norc(is_zip64):
    out = io.BytesIO()
    usual_limit = zipfile.ZIP64_LIMIT
    zipfile.ZIP64_LIMIT = 0 if is_zip64 else usual_limit
    with zipfile.ZipFile(out, "w") as archive:
        folder = "result/app/here/n1p1t2/time/NO_NOISE.small/measurement.r"
        archive.writestr(zipfile.ZipInfo(f"{folder}1/profile.cubex"), profile(),
                         zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo(f"{folder}2/profile.cubex"),
                         gzip.compress(profile(), mtime=0))
    zipfile.ZIP64_LIMIT = usual_limit
    return out.getvalue()


def maps():
    def pack(numbers):
        return struct.pack(f"={len(numbers)}i", *numbers)

    whole = pack([field for i in range(16) for field in (3 * i, i % 8, i // 8)])
    jobs = [pack(range(0, 24, 3)), pack(range(24, 48, 3))]
    return [whole, DIVIDER.join([whole, *jobs]), DIVIDER.join([b"", *jobs])]


def journal():
    entries = [(b"cpu.frequency", b"cpu0", 1500000, 2000000),
               (b"cpu.power", b"package-0", 10**8, 1),
               (b"cpu.turbo", b"intel_pstate/no_turbo", 1, 0)]
    return b"".join(struct.pack("=32s160s2q", *entry) for entry in entries)


def piece(rank):
    def entry(kind, texts, numbers=(0, 0), part=0, scope=(rank, -1), points=0):
        head = struct.pack("=4I2i2d", ord(kind), part, 0, points, *scope, *numbers)
        return head + b"".join(text.encode() + b"\0" for text in (texts + 4 * [""])[:4])

    names = ["max_mpi_ranks", "mpi_finished", "max_wall_seconds", "cycles", "cycles_inside_mpi"]
    return b"".join([
        *(entry("v", ["n1", "", name], (2, 0)) for name in names),
        entry("v", ["n1", "solve", "seconds"], (1.5, 0), 1, (rank, 0)),
        entry("v", ["n1", "package-0", "energy_joules"], (30, 0), 6, (-1, -1)),
        entry("f", ["n1", "energy_covers", "package-0"]),
        entry("s", ["n1", "package-0", "power_watts"], points=1), struct.pack("=3d", 1, 70, 80),
        entry("p", ["n1", "solve"], (0.5, 2), 1), entry("n", ["late"]), entry("e", [])])


def seeds():
    return {
        "cubex": [DIVIDER.join(members().values()), profile(), gzip.compress(profile(), mtime=0)],
        "journal": [journal()],
        "maps": maps(),
        "piece": [piece(0) + DIVIDER + piece(1)],
        "zip": [norc(False), norc(True)],
    }
