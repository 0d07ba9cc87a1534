# SPDX-License-Identifier: BSD-3-Clause
"""Seeds for the harnesses that read text."""
import pathlib

SOURCE = pathlib.Path(__file__).resolve().parents[3]


def files(*patterns):
    return [path.read_text() for pattern in patterns for path in sorted(SOURCE.glob(pattern))]


def codes(model, groups, keys):
    def lines(pairs):
        return "".join('  {}="{}";\n'.format(*pair.split("=")) for pair in pairs.split())

    keys += (" packet_size=512 chunk_size=64 modelnet_scheduler=fcfs router_delay=90"
             " cn_bandwidth=24 soft_delay=1000 nic_delay=1000 nic_seq_delay=100 rdma_delay=900"
             " num_injection_queues=1 node_copy_queues=4 eager_limit=640 copy_per_byte=0.01"
             " node_eager_limit=64")
    return (f"LPGROUPS {{ MODELNET_GRP {{\n{lines(groups)}}} }}\n# a comment\n"
            f'PARAMS {{\n  modelnet_order=("{model}");\n{lines(keys)}}}\n')


EVERY_COST = """link:
  bandwidth: 10GB/s
  latency: 100ns
  buffer: 8KiB
  packet: 1024
  header: 16
  efficiency: [1KiB=0.4, 1MiB=1]
  node_bandwidth: 5GB/s
  node_latency: 10ns
  global_latency: 1us
node:
  ranks: 2
  speed: 2
  injection: 8GB/s
  message_gap: 5ns
  queues: 2
  scheduler: round-robin
  memory_bandwidth: 20GB/s
  memory_efficiency: [64=0.1, 4KiB=1]
  copy_queues: 1
  frequency: 1GHz
  nominal_frequency: 2GHz
  frequency_share: 80%
mpi:
  eager_limit: 1KiB
  collectives: openmpi
  overhead: 50ns
  send_buffer: 2KiB
  copy_bandwidth: 9GB/s
  reduce_bandwidth: 3GB/s
power: {node: 100W, core: 5W, exponent: 3, switch: 50W, nanojoules_per_byte: 1}
"""
SHAPES = ["torus, dims: 2x2x2, routing: adaptive",
          "fattree, levels: 3, nodes_per_switch: 2, group_size: 2, spines: 2, groups: 2, rails: 2",
          "fattree, nodes: 16, nodes_per_switch: 4, taper: 2, core_links: 1",
          "dragonfly, group_size: 2, groups: 3, global_links: 1, nodes_per_switch: 2",
          "slimfly, q: 5, x: [1, 4], x_prime: [2, 3], nodes_per_switch: 1",
          "express-mesh, dims: [4, 2], gap: 2, nodes_per_switch: 1"]

EXPERIMENT = """version: 1
name: all
command: [./app, "--size={size}", "{{kept}}{depth}", 'a b']
parameters:
  size: {from: 1KiB, to: 4KiB, factor: 2}
  depth: {from: 0.1, to: 0.2, step: 0.1}
  ranks: [1, 2]
repeat: 2
retries: 1
warmup: 0
seed: 7
noise: [none, M2S2]
knobs: {cpu.frequency: [1GHz, 2GHz], wait: passive}
resources: {tasks: "{ranks}", nodes: 1, cpus: 2, time: "1:30:00", memory: 2GiB}
tags: {commit: abc}
environment: {SIZE: "{size}"}
"""

SCENARIO = """workers: {cpu: 6, gpu: 1}
period: 100ms
contexts:
  - {work: 20, tasks: 30, speed: {cpu: 4, gpu: 9}, min_workers: 1, max_workers: 5}
  - name: late
    arrival: 0.2s
    task_work: 0.5
    spread: 20%
    granularity: 2
    declare_total: no
    phases: [{work: 2, serial: 10%}, {work: 3, saturation: 2}]
"""


def table(*ports):
    return "".join(f"0x00000040{node:08x} {port} # node\n" for node, port in enumerate(ports))


TEXTS = {
    "clock_file": ["# ranks, clock\n0-3 1.8GHz\n7 900MHz\r\n"],
    "codes": [
        codes("torus", "repetitions=8 server=2 modelnet_torus=1",
              "n_dims=2 dim_length=4,2 link_bandwidth=2 buffer_size=4096"),
        codes("fattree", "repetitions=4 server=4 modelnet_fattree=4 fattree_switch=2",
              "num_levels=2 switch_count=4 switch_radix=8 tapering=1 ft_type=0 vc_size=4096"),
        codes("fattree", "repetitions=4 server=4 modelnet_fattree=4 fattree_switch=6",
              "num_levels=3 switch_count=4 switch_radix=4 ft_type=2 num_rails=2 routing=static"),
        codes("dragonfly",
              "repetitions=12 server=2 modelnet_dragonfly=2 modelnet_dragonfly_router=1",
              "num_routers=4 routing=prog-adaptive local_vc_size=2048 global_bandwidth=4.7"),
        codes("slimfly", "repetitions=50 server=1 modelnet_slimfly=1 modelnet_slimfly_router=1",
              "num_routers=5 num_terminals=1 generator_set_X=1,4 generator_set_X_prime=2,3"
              " global_channels=5 local_channels=2 routing=minimal"),
        codes("express_mesh",
              "repetitions=9 server=2 modelnet_express_mesh=2 modelnet_express_mesh_router=1",
              "n_dims=2 dim_length=3,3 gap=1 num_cn=2 routing=adaptive"),
    ],
    "edge_list": files("examples/machines/*.edges") + ["0 1\n1 2\n2 3 global\n3 0\n1 3\n"],
    "events": ["task-clock,page-faults,cycles\n@@\nuser,kernel\n@@\nN0|N1|2|*|+|N2|-|",
               "PAPI_TOT_INS, instructions\n@@\nuser\n@@\nN0|4|/|"],
    "experiment": [EXPERIMENT] + files("examples/experiments/[ht]*.yaml"),
    "knobs": ["cpu.frequency=2.4GHz,wait=passive,threads=4", "gpu.power=250W, cpu.turbo=off",
              "adaptive", "slack"],
    "machine": [f"topology: {{kind: {shape}}}\n{EVERY_COST}" for shape in SHAPES],
    "noise": ["M2N2S0.5", "3*(cpu:5ms io:1s:4MiB) seed=7 cpus=1,4-7 folder=/scratch",
              "random(memory:2s:64MiB:30% (cpu io):20% silence)",
              "periodic:every=10us,length=1us,phase=together",
              "poisson:every=1ms,length=25us,shape=exponential"],
    "pattern": ["halo3d:dims=2x2x2,bytes=1KiB,iterations=2,compute=1us,imbalance=10%,shuffle=3",
                "sweep:ranks=6,bytes=64,iterations=3,turn=1", "halo4d:ranks=16,bytes=8",
                "alltoall:ranks=5,bytes=100,algorithm=pairwise", "barrier:ranks=7",
                "allreduce:ranks=6,bytes=70000", "incast:ranks=4,root=2,bytes=0",
                "permutation:ranks=8,seed=5,bytes=512,background=yes"],
    "placement": ["linear:nodes_per_router=1", "round-robin:level=node,over=group", "spread",
                  "block:grid=4x2,block=2x1,superblock=2x1", "random:level=router,seed=3"],
    "quantity": ["100Gbit/s", "1.5 us", "64KiB", "5%", "2.4GHz", "250W", "unlimited", "1e3",
                 "1KiB=0.4, 64KiB=0.9", "8x8x4", "2min"],
    "route_tables": ["\n@@\n".join([table(1, 2, 3, 4), table(3, 4, 1, 2)] +
                                   2 * [table(1, 1, 2, 2)])],
    "run_json": files("tests/store/runs.json") + [
        '{"id": "aaaa00000003", "kind": "replay", "name": "x", "started_seconds": 1.5, "tags": {},'
        ' "status": "failed", "exit_status": 3, "metrics": {}, "attachments": {"a": [1, {}]}}'],
    "scenario": [SCENARIO + "#" * length for length in range(6)],
    "system": files("examples/experiments/site.yaml") + ["scheduler: local\nsetup: [a, b]\n"],
}
