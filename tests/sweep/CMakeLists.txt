# SPDX-License-Identifier: BSD-3-Clause
wattif_unit_test(template wattif_campaign)
wattif_script_test(files)
wattif_script_test(local)
wattif_script_test(leaving)
wattif_script_test(faults)
wattif_script_test(real_slurm)
