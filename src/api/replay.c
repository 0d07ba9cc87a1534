// SPDX-License-Identifier: BSD-3-Clause
// libwattif's replay. The work is done by a plugin, so that a program that only marks regions
// loads neither OTF2 nor the models.
#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/plain_locale.h"
#include "replayer.h"

static struct path own_file;

// Early, since the loader's path may be relative and the program may change its folder.
__attribute__((constructor)) static void find_own_file(void)
{
    int earlier_errno = errno;
    Dl_info self;
    if (!dladdr(&own_file, &self) || !realpath(self.dli_fname, own_file.text)) {
        *own_file.text = '\0';
    }
    errno = earlier_errno;
}

static wattif_status load_plugin(const struct replayer **out, wattif_error *err)
{
    struct path own = own_file;
    if (!*own.text) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "cannot find the file of libwattif, beside which its replay is");
    }
    void *plugin =
        dlopen(path_join(dirname(own.text), "wattif/libwattif-replay.so").text, RTLD_NOW);
    *out = plugin ? dlsym(plugin, "wattif_replayer_1") : NULL;
    return *out
               ? WATTIF_OK
               : error_set(err, WATTIF_EUNAVAILABLE,
                           "cannot load the replay (%s); keep libwattif beside its folder 'wattif'",
                           dlerror());
}

wattif_status wattif_replay_open(const char *const *workloads, size_t count, wattif_replay **out,
                                 wattif_error *err)
{
    wattif_error ignored;
    err = err ? err : &ignored;
    *out = NULL;
    if (count == 0) {
        return error_set(err, WATTIF_EINPUT, "a replay needs a trace or a pattern");
    }
    wattif_replay *replay = calloc(1, sizeof *replay);
    wattif_status status = replay ? load_plugin(&replay->replayer, err) : error_no_memory(err);
    if (status == WATTIF_OK) {
        replay->job_count = count;
        locale_t callers = plain_locale_enter();
        status = replay->replayer->load(replay, workloads, err);
        uselocale(callers);
    }
    if (status != WATTIF_OK) {
        wattif_replay_close(replay);
        return status;
    }
    *out = replay;
    return WATTIF_OK;
}

wattif_status wattif_replay_run(wattif_replay *replay, const wattif_replay_options *options,
                                wattif_error *err)
{
    wattif_error ignored;
    err = err ? err : &ignored;
    replay->is_predicted = false;
    notes_clear(&replay->run_notes);
    wattif_replay_options known = {0};
    if (options) {
        memcpy(&known, options, MIN(options->size, sizeof known));
    }
    if (!known.machine) {
        return error_set(err, WATTIF_EINPUT, "a replay's options need their size and a machine");
    }
    locale_t callers = plain_locale_enter();
    wattif_status status = replay->replayer->run(replay, &known, err);
    uselocale(callers);
    replay->is_predicted = status == WATTIF_OK;
    return status;
}

const wattif_job_prediction *wattif_replay_job(const wattif_replay *replay, size_t job)
{
    return replay->is_predicted && job < replay->job_count ? &replay->jobs[job] : NULL;
}

const char *wattif_replay_warning(const wattif_replay *replay, size_t index)
{
    const struct notes *notes = &replay->workload_notes;
    if (index >= notes->lines.count) {
        index -= notes->lines.count;
        notes = &replay->run_notes;
    }
    return index < notes->lines.count ? notes->lines.items[index] : NULL;
}

void wattif_replay_close(wattif_replay *replay)
{
    if (!replay) {
        return;
    }
    if (replay->replayer) {
        replay->replayer->unload(replay);
    }
    notes_clear(&replay->workload_notes);
    notes_clear(&replay->run_notes);
    free(replay);
}
