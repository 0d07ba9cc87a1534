// SPDX-License-Identifier: BSD-3-Clause
// Listing dials, and reading and writing their files.
#include "energy/dial.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

dials dials_list(const struct knob *knob, const struct node *node)
{
    dials found = {0};
    for (size_t i = 0; i < COUNT_OF(knob->ops->drives) && knob->ops->drives[i]; i++) {
        knob->ops->drives[i]->list(node, &found);
    }
    return found;
}

struct dial *dial_add_file(dials *found, const struct drive *drive, struct label name,
                           const char *folder, const char *file)
{
    if (!sysfs_has(folder, file) ||
        !ARRAY_PUSH(*found, (struct dial){.drive = drive,
                                          .name = name,
                                          .folder = path_join("", folder),
                                          .file = label_format("%s", file)})) {
        return NULL;
    }
    struct dial *dial = &found->items[found->count - 1];
    dial->is_writable = dial_may_write(dial, file);
    return dial;
}

void stops_add(double stops[KNOB_MOST_VALUES], size_t *count, double value)
{
    size_t at = 0;
    while (at < *count && stops[at] < value) {
        at++;
    }
    if (isnan(value) || (at < *count && stops[at] == value)) {
        return;
    }
    if (*count < KNOB_MOST_VALUES) {
        memmove(stops + at + 1, stops + at, (*count - at) * sizeof *stops);
        stops[at] = value;
        ++*count;
    } else if (at > 0) { // the lowest is the least use
        memmove(stops, stops + 1, (at - 1) * sizeof *stops);
        stops[at - 1] = value;
    }
}

double dial_settle(const struct dial *dial, double value)
{
    if (dial->stop_count == 0) {
        return fmax(dial->least, fmin(value, dial->most));
    }
    size_t at = dial->stop_count - 1;
    while (at > 0 && dial->stops[at] > value) {
        at--;
    }
    return dial->stops[at];
}

bool dial_may_write(const struct dial *dial, const char *file)
{
    return faccessat(AT_FDCWD, path_join(dial->folder.text, file).text, W_OK, AT_EACCESS) == 0;
}

wattif_status dial_load(const struct dial *dial, const char *file, int64_t *out, wattif_error *err)
{
    double number = sysfs_number(dial->folder.text, file);
    if (!(fabs(number) < 0x1p53)) {
        return error_set(err, WATTIF_ESYSTEM, "cannot read %s/%s, so it could not be put back: %s",
                         dial->folder.text, file, strerror(isnan(number) ? errno : ERANGE));
    }
    *out = (int64_t)number;
    return WATTIF_OK;
}

wattif_status dial_store_text(const struct dial *dial, const char *file, const char *text,
                              wattif_error *err)
{
    struct label line = label_format("%s\n", text);
    ssize_t length = (ssize_t)strlen(line.text);
    int out = open(path_join(dial->folder.text, file).text,
                   O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    bool is_written = out >= 0 && write(out, line.text, (size_t)length) == length;
    int cause = errno;
    if (is_written) {
        (void)!ftruncate(out, length); // unlike O_TRUNC, it leaves a refused write without effect
    }
    if (out >= 0) {
        close(out);
    }
    if (is_written) {
        return WATTIF_OK;
    }
    bool is_locked = out >= 0 && (cause == EACCES || cause == EPERM);
    return error_set(err, WATTIF_ESYSTEM, "cannot write %s to %s/%s: %s%s", text, dial->folder.text,
                     file, strerror(cause),
                     is_locked ? REMEDY_MARK "unlock it in the firmware" : "");
}

wattif_status dial_store(const struct dial *dial, const char *file, int64_t number,
                         wattif_error *err)
{
    wattif_status status = dial_store_text(dial, file, label_format("%" PRId64, number).text, err);
    return status != WATTIF_OK && sysfs_number(dial->folder.text, file) == (double)number
               ? WATTIF_OK
               : status;
}

wattif_status dial_save_file(const struct dial *dial, struct dial_state *state, wattif_error *err)
{
    return dial_load(dial, dial->file.text, &state->numbers[0], err);
}

wattif_status dial_restore_file(const struct dial *dial, struct dial_state state, wattif_error *err)
{
    return dial_store(dial, dial->file.text, state.numbers[0], err);
}
