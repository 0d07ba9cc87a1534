// SPDX-License-Identifier: BSD-3-Clause
// Pieces of a run: what one process has measured, left in the spool for the launching wattif.
#ifndef WATTIF_RECORD_PIECE_H
#define WATTIF_RECORD_PIECE_H

// A piece is a run that has only values, facts, series, spans and notes. Its writer gives each
// value the narrowest scope it knows, always with the host; totals are made when pieces are joined.

#include "base/text.h"
#include "record/run.h"

#define PIECE_SUFFIX ".piece"

// A name that starts with `kind` and that no other process has, even one with the same pid.
struct label piece_own_name(const char *kind);
// Writes FOLDER/NAME.piece, whole or not at all, in place of any earlier one. False, with errno.
bool piece_write(const struct run *piece, const char *folder, const char *name);

// Adds the file's content to `run`, combining values as run_add does.
wattif_status piece_read(const char *path, struct run *run, wattif_error *err);

#endif
