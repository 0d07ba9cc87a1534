# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash source-path=SCRIPTDIR
# Each export, read by something else; and what happens to the file that it goes to.
# shellcheck source=stores.sh
source "$SOURCE/tests/store/stores.sh"

wattif import runs.json
wattif export --format json | cmp - runs.json
wattif export --output copy.db
WATTIF_STORE=copy.db wattif list --json | cmp - runs.json
wattif export melt --where host=n2 --format store --output copy.db
expect_equal "the copy's runs" "$(sql "SELECT count(*) FROM runs" copy.db)" 2

wattif export --format CSV --output runs.csv
wattif export --format csv --details >details.csv
python3 -S - <<'END'
import csv
rows = list(csv.DictReader(open("runs.csv", newline="")))
assert len(rows) == 4 and not any(None in row or None in row.values() for row in rows)
first, last = rows[0], rows[3]
assert first["started_utc"] == "2023-11-14 22:13:20" and first["param.ranks"] == "2"
assert (first["wall_seconds"], first["cycles"], first["estimated"]) == ("4.1", "", "energy_joules")
assert first["energy_covers"] == "package-0, gpu-0"
assert last["name"] == "'=1+1,\"x\"?[2J" and last["tag.note"] == "'@two\nlines"
assert last["param.shift"] == "-1" and float(last["predicted_seconds"]) == 0.1 + 0.2
rows = list(csv.DictReader(open("details.csv", newline="")))
assert [(row["part"], row["value"]) for row in rows if row["rank"]] == [("solve/exchange", "1.5")]
assert len(rows) == 8 and rows[2]["source"] == "unavailable" and rows[2]["note"] == "no counters"
END

expect_status 0 wattif export melt --format extrap
expect_text err "left out 1 run that did not end well"
diff out - <<'END'
{"params":{"ranks":2,"cutoff":2.5},"callpath":"melt","metric":"wall_seconds","value":4.1}
{"params":{"ranks":2,"cutoff":2.5},"callpath":"melt","metric":"energy_joules (estimated)","value":300}
{"params":{"ranks":2,"cutoff":2.5},"callpath":"melt->solve->exchange","metric":"seconds","value":3}
{"params":{"ranks":4,"cutoff":2.5},"callpath":"melt","metric":"wall_seconds","value":2.25}
END

echo precious >kept
expect_refusal "same numeric parameters" wattif export --format extrap --output kept
expect_refusal "needs runs that ended well" wattif export --where status=failed --format extrap
expect_refusal "csv|json|extrap|store" wattif export --format xml --output kept
expect_refusal "needs --format" wattif export
expect_refusal "needs --output" wattif export --format store
expect_equal "the file" "$(<kept)" precious
ln -s "$WATTIF_STORE" link
expect_refusal "is the store itself" wattif export --format store --output link
expect_status 1 wattif export --format json --output absent/runs.json
wattif export --format json --output /dev/stdout >>kept
expect_equal "the first line" "$(head -n 1 kept)" precious
expect_equal "what is left over" "$(find . -name '.wattif-*')" ""
expect_runs 1234

expect_equal "the header" "$(sql 'PRAGMA application_id') $(sql 'PRAGMA user_version')" "2002875508 2"
expect_equal "the journal" "$(sql 'PRAGMA journal_mode')" delete
python3 -S - "$WATTIF_STORE" <<'END'
import sqlite3, sys
store = sqlite3.connect(sys.argv[1])
part = ("n1", 0, 1, "region", "solve/exchange")
for view, row in {
    "runs": ("aaaa00000001", "run", "melt", "n1", 1700000000.25, "2023-11-14 22:13:20", "ok", 0,
             "lmp -in 'in melt'", None),
    "parameters": ("ranks", "2"),
    "tags": ("commit", "abc"),
    "warnings": ("rank 1 was late",),
    "metrics": ("energy_joules", 300, "estimated", "from power samples", "package-0, gpu-0"),
    "details": part + ("seconds", 1.5, "measured", None),
    "facts": ("n1", "cpu_model", "Größe 9"),
    "samples": ("n1", "package-0", "power_watts", 2, 76.5, 90),
    "spans": part + (0.5, 2),
}.items():
    assert ("aaaa00000001",) + row in store.execute(f"SELECT * FROM {view}").fetchall(), view
END
