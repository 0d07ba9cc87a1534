# SPDX-License-Identifier: BSD-3-Clause
repo:
  namespace: wattif
  api: v2.0
