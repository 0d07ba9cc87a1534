// SPDX-License-Identifier: BSD-3-Clause
#include "cli/sweep_results.h"
