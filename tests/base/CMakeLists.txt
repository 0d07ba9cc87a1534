# SPDX-License-Identifier: BSD-3-Clause
foreach(name calendar containers units)
  wattif_unit_test(${name} wattif_base)
endforeach()
