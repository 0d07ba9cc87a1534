# SPDX-License-Identifier: BSD-3-Clause
wattif_room(network SHARED USES base LINKS PkgConfig::YAML SOURCES
  codes_fattree.c
  codes_file.c
  codes_flies.c
  codes_grids.c
  codes_reading.c
  drawing.c
  edge_file.c
  fabric.c
  flow_model.c
  flow_sharing.c
  grid.c
  lone.c
  machine.c
  machine_codes.c
  machine_power.c
  machine_settings.c
  machine_write.c
  machine_yaml.c
  network.c
  packet_model.c
  packet_nodes.c
  partition.c
  rails.c
  route_tables.c
  topology.c
)
wattif_kinds(network topologies)
