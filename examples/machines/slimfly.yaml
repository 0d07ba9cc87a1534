# 10,830 nodes on 722 switches of 44 ports.
topology: {kind: slimfly, q: 19}
link: {bandwidth: 200Gbit/s, latency: 130ns, global_latency: 400ns}
