# SPDX-License-Identifier: BSD-3-Clause
wattif_room(network USES base LINKS PkgConfig::YAML SOURCES
  codes_fattree.c
  codes_file.c
  codes_flies.c
  codes_grids.c
  codes_reading.c
  dragonfly.c
  edge_file.c
  express_mesh.c
  fabric.c
  fattree.c
  graph.c
  grid.c
  machine.c
  machine_codes.c
  machine_settings.c
  machine_yaml.c
  network.c
  packet_model.c
  packet_nodes.c
  route_tables.c
  slimfly.c
  topology.c
  torus.c
)
