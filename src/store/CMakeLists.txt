# SPDX-License-Identifier: BSD-3-Clause
wattif_room(store USES base record
                  LINKS PkgConfig::SQLITE PkgConfig::JANSSON PkgConfig::EXPAT PkgConfig::ZLIB SOURCES
  change.c
  claim.c
  cubex/anchor.c
  cubex/as_run.c
  cubex/bytes.c
  cubex/cubex.c
  cubex/norc.c
  cubex/values.c
  cubex/zip.c
  database.c
  draft.c
  export.c
  export_csv.c
  export_extrap.c
  export_json.c
  export_store.c
  import.c
  inbox.c
  json.c
  keep.c
  load.c
  run_file.c
  run_from_json.c
  run_json.c
  schema.c
  search.c
  statements.c
  utf8.c
)
