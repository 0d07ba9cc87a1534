# SPDX-License-Identifier: BSD-3-Clause
wattif_mpi_helper(calibrate LINKS wattif_record_guest SOURCES main.c pair.c)
