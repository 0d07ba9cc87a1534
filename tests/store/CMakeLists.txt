# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(store_round_trip wattif_store)
wattif_unit_test(store_search wattif_store)
wattif_unit_test(store_kill wattif_store)
wattif_unit_test(stored_numbers wattif_cli)
foreach(name commands formats import faults read_only full_disk crowd notebook migration)
  wattif_script_test(${name})
endforeach()
