#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# The manual's links resolve and its commands and flags exist; a faulty manual is found out.
# shellcheck source=tests/support/lib.sh
source "$SOURCE/tests/support/lib.sh"
need_command python3

check=(python3 -B "$SOURCE/tests/docs/check_text.py")
"${check[@]}"

mkdir docs src
echo '# Index' >docs/README.md
printf '// See docs/%s.md.\n' gone >src/file.c
cat >README.md <<'END'
[a](docs/README.md#index) [b](docs/README.md#outdex) [c](nowhere.md) `wattif noise brew`
<!-- not run: it needs a cluster -->
```sh
srun --nodes 2 wattif run --quiet \
  --loud -- ./solver --own-flag
```
END
touch docs/{lost,README}.md
SOURCE=$PWD expect_status 1 "${check[@]}"
for fault in '#outdex' 'no nowhere.md' 'noise brew' 'no option --loud' lost.md gone.md; do
  expect_text err "$fault"
done
expect_equal "the number of faults" "$(wc -l <err)" 6
