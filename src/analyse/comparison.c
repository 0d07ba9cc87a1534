// SPDX-License-Identifier: BSD-3-Clause
#include "record/run.h"
