# SPDX-License-Identifier: BSD-3-Clause
wattif_test(features bash ${CMAKE_CURRENT_SOURCE_DIR}/features.sh ${WATTIF_FEATURES_LEFT_OUT})
