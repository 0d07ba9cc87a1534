# SPDX-License-Identifier: BSD-3-Clause
wattif_test(features bash ${CMAKE_CURRENT_SOURCE_DIR}/features.sh ${WATTIF_FEATURES_LEFT_OUT})
wattif_script_test(shell)
# A user's program cannot load a plugin that was built with AddressSanitizer.
if(NOT WATTIF_SANITIZE)
  wattif_script_test(moved)
endif()
