# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(changes wattif_analyse)
wattif_unit_test(comparison wattif_analyse)
wattif_script_test(commands)
wattif_unit_test(scaling wattif_analyse)
wattif_unit_test(health wattif_analyse)
wattif_script_test(check)
wattif_unit_test(sweep_table wattif_analyse)
wattif_unit_test(search wattif_analyse)
