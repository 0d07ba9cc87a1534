# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(library_replay wattif::wattif wattif_base m)
wattif_script_test(exports)
