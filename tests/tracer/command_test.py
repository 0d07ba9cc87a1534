# SPDX-License-Identifier: BSD-3-Clause
"""traceR's options, its tracer_config, and its statistics."""
import csv
import pathlib
import struct

from archive import recv, send
from case import MB
from front import FrontCase

RING = """LPGROUPS { MODELNET_GRP { repetitions="4"; server="2"; modelnet_torus="1"; } }
PARAMS { modelnet_order=("torus"); n_dims="1"; dim_length="4"; packet_size="8192";
  chunk_size="8192"; buffer_size="65536"; }
"""


def write_map(name, *numbers):
    pathlib.Path(name).write_bytes(struct.pack(f"{len(numbers)}i", *numbers))


def read_table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


class Command(FrontCase):
    def setUp(self):
        super().setUp()
        pathlib.Path("ring.conf").write_text(RING)
        trace = self.archive(2)
        trace.ranks[0].work(1).call("Send", send(1, MB))
        trace.ranks[1].call("Recv", recv(0, MB))
        self.trace = trace.close()
        self.job_line = f"{self.trace} NA 2 1"
        self.config = f"NA\n1\n{self.job_line}\n"

    def test_tuning_changes_nothing(self):
        plain = self.lines(self.config)
        for flags in ["--sync=2"], ["--s=5", "--ex=9", "--lz4=1"], ["--synch=3", "--batch=4"]:
            self.assertEqual(self.lines(self.config, *flags), plain)

    def test_bad_options(self):
        for flag, text in [
            ("--sync=9", "from 1 to 5"), ("--end", "--end=VALUE"), ("--end=1ms", "plain number"),
            ("--extramen=1", "did you mean --extramem"), ("third", "takes 2 files, not 3"),
            ("--timer=-1", "--timer-frequency must"), ("--lp-io-dir=ring.conf", "cannot write"),
        ]:
            self.expect_refusal(self.run_tracer(self.config, flag), text)

    def test_timer_lines(self):
        timers = [line for line in self.lines(self.config, "--timer=2") if "at task" in line]
        self.assertEqual(timers, ["[ 0 0 : time at task 0/3 0.000000 ]",
                                  "[ 0 0 : time at task 2/3 0.001000 ]"])

    def test_end_stops_the_replay_and_says_so(self):
        self.assertIn("Job 0 Time 0.001500 s", self.lines(self.config, "--end=1.5e6"))
        self.assertIn("lower bound", self.stderr)
        self.assertEqual(self.lines(self.config), self.lines(self.config, "--end=1e9"))
        self.assertNotIn("lower bound", self.stderr)

    def test_white_space_changes_nothing(self):
        plain = self.lines(self.config + "M 0 1 8\nE 0 scale_all 2")
        self.assertIn("Job 0 Time 0.000500 s", plain)
        untidy = f"\ufeff\r\n NA \r\n\r\n\t1\r\n{self.job_line} \r\n"
        untidy += "\r\n m 0 1 8 \r e 0 scale_all 2 \r\n"
        self.assertEqual(self.lines(untidy), plain)

    def test_directives_find_their_job(self):
        lines = self.lines(f"NA 2 {self.job_line} {self.job_line} M 0 1 8 M 1 1 8 T 1e6 0.004 "
                           "E 1 scale_all 2")
        self.assertIn("Job 0 Time 0.004000 s", lines)
        self.assertIn("Job 1 Time 0.002000 s", lines)

    def test_bad_configs(self):
        job = self.job_line
        for config, text in [
            ("", "jobs:1: the number of jobs is missing"),
            (f"1\n{job}", "jobs:2: the number of jobs must"),
            (f"NA\n2\n{job}", "jobs:2: the number of jobs is 2, but the file lists 1"),
            (f"NA\n2\n{job}\nM 0 1 1", "jobs:2: the number of jobs is 2, but the file lists 1"),
            (f"NA\n16000000\n{job}", "but the file lists 1"),
            (f"NA\n1\n{job}\n\n{job}", "raise the number of jobs"),
            (f"NA\n1\n{self.trace} NA 2\nM 0 1 1", "jobs:3: the number of iterations must"),
            (f"NA\n1\n{self.trace} NA 3 1", "jobs:3: job 0: the line gives 3 ranks"),
            (f"NA\n1\n{self.trace} NA 99999999999 1", "16,777,216"),
            ("NA\n1\nnowhere NA 2 1", "working folder"),
            (self.config + "M 1 1 1", "jobs:4: the job must be a whole number from 0 to 0"),
            (self.config + "\nS 0 1", "jobs:5: the new size is missing"),
            (self.config + "E 0 scale_all 0", "the factor must"),
            (self.config + "T 1 nan", "write T LIMIT NEW_SECONDS"),
        ]:
            self.expect_refusal(self.run_tracer(config), text)

    def test_maps_are_checked_against_trace_and_network(self):
        for triples, servers, text in [
            ((0, 0, 0, 0, 1, 0), (0, 0), "both on server 0"),
            ((0, 0, 0), (0, 1), "global: rank 1 of job 0 has no server"),
            ((0, 0, 0, 1, 1, 0), (0, 2), "job0: rank 1 of job 0 is on server 2"),
            ((0, 0, 0, 8, 1, 0), (0, 8), "jobs with global on ring.conf: the map puts rank 1"),
        ]:
            write_map("global", *triples)
            write_map("job0", *servers)
            done = self.run_tracer(f"global 1 {self.trace} job0 2 1", network="ring.conf")
            self.expect_refusal(done, text)
        done = self.run_tracer("NA 5 " + f"{self.job_line} " * 5, network="ring.conf")
        self.expect_refusal(done, "ring.conf: 10 ranks do not fit")

    def test_statistics_follow_the_map(self):
        write_map("global", 2, 0, 0, 6, 1, 0)
        self.lines(f"global 1 {self.job_line}", "--lp-io-dir=a/b", network="ring.conf")
        nodes = read_table("a/b/nodes.csv")
        self.assertEqual([int(row["bytes_sent"]) // MB for row in nodes], [0, 1, 0, 0])
        self.assertEqual([int(row["bytes_received"]) // MB for row in nodes], [0, 0, 0, 1])
        links = [row for row in read_table("a/b/links.csv") if row["kind"] == "local"]
        self.assertEqual(sorted(int(row["bytes"]) // MB for row in links), [0] * 6 + [1] * 2)

        self.result("wattif", "replay", "jobs", "--machine", "ring.conf", "--statistics=c", "--json")
        for name in "nodes.csv", "links.csv":
            self.assertEqual(read_table(f"c/{name}"), read_table(f"a/b/{name}"))

    def test_bad_flags_of_wattif_replay(self):
        pathlib.Path("jobs").write_text(self.config)
        for flags, text in [
            (["--iterations", "0"], "--iterations must"), (["--directive", ""], "not a directive"),
            (["--directive", "M 0 1"], "--directive 'M 0 1': "), (["jobs"], "no other workload"),
            (["--statistics", "d", "--machine", "torus"], "one replay"),
        ]:
            self.expect_refusal(self.run_command(*self.replay_command(self.trace), *flags), text)
