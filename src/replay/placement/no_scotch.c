// SPDX-License-Identifier: BSD-3-Clause
// Stands in for scotch.c in a build without Scotch.
#include "replay/placement/mapping.h"

wattif_status mapping_by_scotch(const struct mapping *mapping, uint32_t *site_of, wattif_error *err)
{
    (void)mapping;
    (void)site_of;
    return error_set(err, WATTIF_EUNAVAILABLE,
                     "optimise needs Scotch 7, and this build has none; install it (Debian: "
                     "libscotch-dev) and build with -DWATTIF_WITH_SCOTCH=ON");
}
