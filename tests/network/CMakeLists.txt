# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(topology test_support)
wattif_unit_test(drawing test_support)
wattif_script_test(files)
