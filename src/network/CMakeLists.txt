# SPDX-License-Identifier: BSD-3-Clause
wattif_room(network USES base LINKS PkgConfig::YAML SOURCES
  codes_file.c
  dragonfly.c
  fabric.c
  fattree.c
  flow_model.c
  flow_sharing.c
  machine.c
  machine_codes.c
  machine_settings.c
  machine_yaml.c
  network.c
  packet_model.c
  packet_nodes.c
  partition.c
  topology.c
  torus.c
)
