// SPDX-License-Identifier: BSD-3-Clause
// A machine's YAML file, which must also survive being written and read again.
#include <stdio.h>

#include "fuzz/harness.h"
#include "fuzz/replays.h"

static void write_and_read(const struct machine *machine)
{
    FILE *file = fopen("written.yaml", "we");
    require(file, "cannot write in the scratch folder");
    machine_write_yaml(machine, file);
    fclose(file);
    struct machine again;
    struct notes notes = {0};
    wattif_error err;
    require(machine_load("written.yaml", &again, &notes, &err) == WATTIF_OK, err.text);
}

wattif_status fuzz_machine(struct input input, wattif_error *err)
{
    struct machine machine;
    struct notes notes = {0};
    wattif_status status = machine_load(input_save(input, "machine.yaml"), &machine, &notes, err);
    notes_clear(&notes);
    if (status != WATTIF_OK) {
        return status;
    }
    write_and_read(&machine);
    // The files that it names have harnesses of their own.
    *machine.topology.file = *machine.topology.tables = '\0';
    return replay_on(&machine, err);
}
