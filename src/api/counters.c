// SPDX-License-Identifier: BSD-3-Clause
#include "sense/counters.h"
