// SPDX-License-Identifier: BSD-3-Clause
// Two pieces of a run from the spool, through their totals to JSON.
#include "record/piece.h"
#include "campaign/totals.h"
#include "fuzz/harness.h"
#include "store/run_json.h"

wattif_status fuzz_piece(struct input input, wattif_error *err)
{
    struct run pieces = {0};
    wattif_status status = piece_read(input_save(input_part(&input), "a.piece"), &pieces, err);
    if (status == WATTIF_OK) {
        status = piece_read(input_save(input, "b.piece"), &pieces, err);
    }
    // What was read of a damaged piece is used too.
    struct run own = {0};
    struct run run = {0};
    run_begin(&run, "run");
    totals_make(
        &(struct takings){.own = &own, .pieces = &pieces, .has_probe = true, .wall_seconds = 1},
        &run);
    json_decref(run_to_json(&run));
    run_clear(&run);
    run_clear(&pieces);
    return status;
}
