// SPDX-License-Identifier: BSD-3-Clause
// The only code of the tests' programs that is built for counting: each call is one block.
void one_block(void);

static _Thread_local volatile unsigned calls;

void one_block(void)
{
    calls = calls + 1;
}
