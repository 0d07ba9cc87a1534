# SPDX-License-Identifier: BSD-3-Clause
wattif_script_test(page)
wattif_script_test(choice)
