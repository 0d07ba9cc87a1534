// SPDX-License-Identifier: BSD-3-Clause
// Links the adapter, and finds StarPU's headers through it.
#include <starpu.h>

#include <wattif/starpu.h>

int main(void)
{
    return starpu_is_initialized() || wattif_starpu_share() != NULL;
}
