// SPDX-License-Identifier: BSD-3-Clause
// A shared library with a static function.
void in_library(void);

static volatile int work;

static void hidden(void)
{
    work++;
}

void in_library(void)
{
    hidden();
}
