// SPDX-License-Identifier: BSD-3-Clause
// What the operating system says of this machine and the time.
#include "base/host.h"

#include <stdlib.h>
#include <unistd.h>

struct label host_name(void)
{
    struct label name = {0};
    gethostname(name.text, sizeof name.text - 1);
    return *name.text ? name : label_format("localhost");
}

double host_date_seconds(void)
{
    return host_clock_seconds(CLOCK_REALTIME);
}

const char *host_sysfs(void)
{
    const char *chosen = getenv("WATTIF_SYSFS");
    return chosen && *chosen ? chosen : "/sys";
}

const char *host_temporary_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}
