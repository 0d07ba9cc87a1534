# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(noise_verdict wattif_analyse)
wattif_unit_test(cubex wattif_store)
wattif_script_test(rank example)
wattif_script_test(rank made_up)
wattif_script_test(import)
