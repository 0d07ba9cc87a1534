# SPDX-License-Identifier: BSD-3-Clause
"""Score-P's totals give the right blocks, judged by the bytes that MPICH's algorithms move."""
from archive import (NO_ROOT, ROOT_GROUP, ROOT_SELF, SELF, collective, finished, recv, send,
                     started)
from case import MB, Case

N, ROOT = 4, 1
B = 301  # odd, so that N - 1 blocks cannot be taken for N
COUNTS = [100, 200, 300, 400]
C = sum(COUNTS)
ROOTED = ("Bcast", "Scatter", "Scatterv", "Gather", "Gatherv", "Reduce")
BYTES_MOVED = {
    "Barrier": 0,
    "Bcast": 3 * B, "Reduce": 3 * B,  # a binomial tree
    "Scatter": 4 * B, "Gather": 4 * B,  # the same, with two blocks on one edge
    "Scatterv": C - COUNTS[ROOT], "Gatherv": C - COUNTS[ROOT],
    "Allreduce": 6 * B,  # Rabenseifner's
    "Scan": 8 * B, "Exscan": 8 * B,  # recursive doubling
    "Allgather": 12 * B, "Alltoall": 12 * B, "Reduce_scatter_block": 12 * B,
    "Allgatherv": 3 * C, "Reduce_scatter": 3 * C,
}


def totals(name, r, in_place):
    own = 0 if in_place else 1
    n, c, root = N - 1 + own, COUNTS[r], r == ROOT
    others = C - c + own * c
    return {
        "Barrier": (0, 0),
        "Bcast": (N * B if root else 0, B),
        "Scatter": (n * B, own * B) if root else (0, B),
        "Gather": (own * B, n * B) if root else (B, 0),
        "Reduce": (own * B, n * B) if root else (B, 0),
        "Scatterv": (others, own * c) if root else (0, c),
        "Gatherv": (own * c, others) if root else (c, 0),
        "Allgatherv": (n * c, others),
        "Reduce_scatter": (others, n * c),
        "Scan": ((n - r) * B, (r + own) * B),
        "Exscan": ((N - r - 1) * B, r * B),
    }.get(name, (n * B, n * B))


class Collectives(Case):
    def test_every_size_convention(self):
        for name, moved in BYTES_MOVED.items():
            for in_place in False, True:
                with self.subTest(name=name, in_place=in_place):
                    members = [4, 0, 3, 1]
                    trace = self.archive(5)
                    comm = trace.communicator(members)
                    root = ROOT if name in ROOTED else NO_ROOT
                    for r, rank in enumerate(members):
                        record = collective(name, totals(name, r, in_place), root, comm)
                        trace.ranks[rank].call(name, record, ms=5)
                    self.expect(trace.close(), ms=0, bytes=moved)

    def test_alltoallv_is_estimated_from_its_totals(self):
        for name in "Alltoallv", "Alltoallw":
            trace = self.archive(3)
            for rank, sizes in zip(trace.ranks, [(3 * MB, 0), (0, MB), (0, 2 * MB)]):
                rank.call(name, collective(name, sizes))
            self.expect(trace.close(), ms=3, bytes=3 * MB)
            self.assertIn("is an estimate", self.stderr)

    def test_ranks_share_the_id_of_the_self_communicator(self):
        trace = self.archive(2)
        trace.ranks[0].call("Allreduce", collective("allreduce", (MB, MB), comm=SELF), ms=5)
        trace.ranks[1].call("Bcast", collective("bcast", (MB, MB), 0, SELF), ms=5)
        self.expect(trace.close(), ms=0, messages=0)

    def test_non_blocking_ones_match_by_their_starts(self):
        trace = self.archive(2)
        for r, rank in enumerate(trace.ranks):
            ends = [finished(1, "gather", (MB, 0 if r else 2 * MB), 0),
                    finished(2, "allreduce", (16, 16))]
            rank.call("Igather", started(1)).call("Iallreduce", started(2))
            rank.call("Barrier", collective("barrier"))
            rank.call("Wait", ends[r], ms=9).call("Wait", ends[1 - r], ms=9)
        self.expect(trace.close(), ms=1, bytes=MB + 16)

    def test_making_a_communicator_synchronises_its_parent(self):
        trace = self.archive(2)
        for r, rank in enumerate(trace.ranks):
            rank.work(5 * r).call("Comm_split", collective("create_handle"), ms=30).work(5 - 5 * r)
            rank.call("Comm_free", collective("destroy_handle"))
        path = trace.close()
        self.expect(path, ms=10)
        summary = self.summary(path)
        self.assertEqual((summary["collectives"], summary["handle_collectives"]), (0, 8))

    def test_neighbourhood_and_bare_ones_are_fixed_delays(self):
        trace = self.archive(2)
        for rank in trace.ranks:
            rank.call("Neighbor_alltoall", collective("alltoall", (MB, MB)), ms=1)
            rank.call("Ineighbor_allgather", started(1), ms=2)
            rank.call("Wait", finished(1, "allgather", (MB, MB)), ms=3)
            rank.call("Iallreduce", ms=4).call("Wait", ms=5)
        self.expect(trace.close(), ms=15, messages=0)

    def test_across_an_intercommunicator(self):
        # The first group has world ranks 3 and 0; the root is the second of them.
        roots = [ROOT_SELF, 1, 1, ROOT_GROUP, 1]
        for name, sizes, moved in [
            ("Bcast", [(3 * MB, 0), (0, MB), (0, MB), (0, 0), (0, MB)], 3 * MB),
            ("Reduce", [(0, 3 * MB), (MB, 0), (MB, 0), (0, 0), (MB, 0)], 3 * MB),
            ("Gatherv", [(0, MB + 16), (MB, 0), (8, 0), (0, 0), (8, 0)], MB + 16),
            ("Scatterv", [(MB + 16, 0), (0, MB), (0, 8), (0, 0), (0, 8)], MB + 16),
            ("Allgather", [(n * MB, n * MB) for n in (3, 2, 2, 3, 2)], 12 * MB),
        ]:
            with self.subTest(name=name):
                trace = self.archive(5)
                comm = trace.communicator([3, 0], [1, 2, 4])
                for rank, own, root in zip(trace.ranks, sizes, roots):
                    named = root if name in ROOTED else NO_ROOT
                    rank.call(name, collective(name, own, named, comm))
                job = self.replay(trace.close())
                self.assertAlmostEqual(job["bytes"], moved, delta=2)  # even shares round down

    def test_members_that_disagree_are_refused(self):
        trace = self.archive(2)
        trace.ranks[0].call("Barrier", collective("barrier"))
        trace.ranks[1].call("Allreduce", collective("allreduce", (16, 16)))
        self.expect_failure(trace.close(), "rank 1", "differs from the other members")

    def test_a_member_that_is_missing_gives_no_number(self):
        for name, sizes in ("Bcast", (16, 8)), ("Scatterv", (2 * MB, MB)):
            trace = self.archive(2)
            trace.ranks[0].call(name, collective(name, sizes, 0)).call("Send", send(1, 8))
            trace.ranks[1].call("Recv", recv(0, 8))
            self.expect_failure(trace.close(), "1 collective", "only some")
