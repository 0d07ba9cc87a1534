# A threaded program with an input made for each run, and two sets of counters.
name: xz-threads
command: xz --keep --force --threads={threads} --block-size=1MiB {level} input-{threads}{level}.txt
parameters:
  threads: [1, 2, 4]
  level: ["-1", "-6"]
repeat: 3
events:
  - [cycles, instructions]
  - [cache-references, cache-misses]
prologue: seq 1000000 >"input-$WATTIF_PARAM_threads$WATTIF_PARAM_level.txt"
epilogue: rm -f "input-$WATTIF_PARAM_threads$WATTIF_PARAM_level".txt{,.xz}
resources:
  cpus: "{threads}"
  time: 2min
system: local # the runs of one combination share a file, so they must take turns
