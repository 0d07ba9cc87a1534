// SPDX-License-Identifier: BSD-3-Clause
#include "cli/labels.h"
