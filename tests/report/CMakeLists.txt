# SPDX-License-Identifier: BSD-3-Clause
if(WATTIF_HAVE_D3)
  wattif_script_test(page)
  wattif_script_test(choice)
endif()
