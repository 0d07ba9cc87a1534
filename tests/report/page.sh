#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# page.sh [NAME...]: the report's views in a browser.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command python3 chromium chromedriver

has_feature microhttpd || export LEFT_OUT=check_serve
cd "${KEEP_IN:-.}"
env -u LD_PRELOAD python3 -B "$SOURCE/tests/report/views.py" "$@"
