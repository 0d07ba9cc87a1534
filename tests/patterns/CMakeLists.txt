# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(bijection wattif_base)
wattif_script_test(patterns)
