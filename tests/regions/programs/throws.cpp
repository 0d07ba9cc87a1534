// SPDX-License-Identifier: BSD-3-Clause
// Exceptions through instrumented functions and a scope guard.
#include <wattif/regions.h>

namespace solver
{

void fail(int code)
{
    throw code;
}

template <typename T> void step(T)
{
    wattif::region guard("guarded");
    fail(1);
}

void recover()
{
}

} // namespace solver

int main()
{
    for (int i = 0; i < 2; i++) {
        try {
            solver::step(1.0);
        } catch (int) {
            solver::recover();
        }
    }
}
