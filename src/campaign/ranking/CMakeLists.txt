# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_campaign PRIVATE
  feed.c
  norc_feed.c
  ranking_json.c
  stored_feed.c
)
