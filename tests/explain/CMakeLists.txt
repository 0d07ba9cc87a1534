# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(causes test_support)
wattif_unit_test(lanes test_support)
wattif_script_test(explain)
wattif_script_test(timeline)
