# Three codes on one node, for: wattif share simulate examples/contexts.yaml
# Work is in Gflop, so speeds are in Gflop/s for one worker.
workers: {cpu: 30, gpu: 2}
contexts:
  - name: cholesky # gains much from a GPU
    work: 24000
    task_work: 1
    speed: {cpu: 40, gpu: 900}
  - name: stencil # memory-bound beyond 6 workers
    work: 300
    task_work: 0.05
    spread: 20%
    speed: {cpu: 5}
    saturation: 6
  - name: analysis
    arrival: 2s
    speed: {cpu: 20, gpu: 60}
    task_work: 0.4
    phases:
      - {work: 200, serial: 10%}
      - {work: 2400}
