# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_campaign PRIVATE
  request.c
  result.c
  runner.c
  survey.c
  tuned.c
  tuning.c
)
