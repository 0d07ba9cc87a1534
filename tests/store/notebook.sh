# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# The example notebook's cells run, and print what the store holds.
# shellcheck source=stores.sh
source "$SOURCE/tests/store/stores.sh"

# As results of cluster jobs, which the notebook must have merged.
mkdir -p "$inbox"
jq '.[:3]' runs.json >"$inbox/runs.json"
MPLBACKEND=agg python3 - "$SOURCE/examples/store.ipynb" >out <<'END'
import json, sys
names = {}
for cell in json.load(open(sys.argv[1]))["cells"]:
    if cell["cell_type"] == "code":
        exec("".join(cell["source"]), names)
END
tr -s ' ' <out >cells
expect_text cells "bbbb00000003 2023-11-16 02:00:10 melt failed"
expect_text cells "ranks 4 1 2.25 2.25"
expect_text cells "cycles None unavailable no counters"
expect_text cells "region solve/exchange seconds 3.0"
expect_text cells "n1 package-0 power_watts 2 90.0"
