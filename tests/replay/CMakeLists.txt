# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(closed_forms test_support)
wattif_unit_test(random_programs test_support)
wattif_script_test(reference)
