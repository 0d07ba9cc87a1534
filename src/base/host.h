// SPDX-License-Identifier: BSD-3-Clause
// What the operating system says of this machine and the time.
#ifndef WATTIF_BASE_HOST_H
#define WATTIF_BASE_HOST_H

#include "base/text.h"

struct label host_name(void);

// Since 1970.
double host_date_seconds(void);

// Where sysfs is mounted: WATTIF_SYSFS, or else /sys.
const char *host_sysfs(void);

// TMPDIR, or else /tmp.
const char *host_temporary_folder(void);

#endif
