# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_campaign PRIVATE fit.c machine_file.c rehearsal.c timings.c)
