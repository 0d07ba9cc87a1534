# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_campaign PRIVATE
  campaign.c
  client.c
  document.c
  document_json.c
  experiment.c
  follow_up.c
  grid.c
  ledger.c
  local.c
  observing.c
  parameters.c
  plan.c
  points.c
  resources.c
  scheduler.c
  slurm.c
  study.c
  submitting.c
  system.c
  table_json.c
  template.c
  times.c
  worker.c
)
