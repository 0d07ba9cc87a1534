// SPDX-License-Identifier: BSD-3-Clause
#include <wattif/status.h>
