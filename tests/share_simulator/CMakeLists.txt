# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(share_bound wattif_share)
wattif_unit_test(share_finish wattif_share)
wattif_script_test(share_simulate)
