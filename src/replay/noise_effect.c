// SPDX-License-Identifier: BSD-3-Clause
// Replays quietly and then with each seed of the noise, and sums up the differences.
#include "replay/noise_effect.h"

#include "replay/interruptions.h"
#include "replay/slowdown.h"

// Each takes some nanoseconds.
static const double MOST_INTERRUPTIONS = 1e11;

struct stage {
    const struct replay_request *request;
    uint32_t done;
    uint32_t count;
};

static void tell_progress(void *context, ps_t now, double share)
{
    const struct stage *stage = context;
    stage->request->progress(stage->request->context, now, (stage->done + share) / stage->count);
}

static wattif_status check_size(const struct replay_request *request,
                                const struct replay_result *quiet, wattif_error *err)
{
    double count = 0;
    for (size_t j = 0; j < request->job_count; j++) {
        count += quiet->jobs[j].ranks * ps_to_seconds(quiet->jobs[j].predicted_ps) *
                 interruptions_per_second(request->noise) /
                 (1 - interruptions_share(request->noise));
    }
    return count <= MOST_INTERRUPTIONS
               ? WATTIF_OK
               : error_set(err, WATTIF_EINPUT,
                           "the noise makes about %.2g interruptions in a replay, and the limit is "
                           "%.0g; make them rarer, or replay fewer iterations",
                           count, MOST_INTERRUPTIONS);
}

// These make a mean of `count` - 1 values that of `count`.
static void include_ps(ps_t *mean, ps_t value, uint32_t count)
{
    *mean += (value - *mean) / count;
}

static void include_seconds(double *mean, double value, uint32_t count)
{
    *mean += (value - *mean) / count;
}

static void include_job(struct job_result *mean, const struct job_result *job, uint32_t count)
{
    include_ps(&mean->predicted_ps, job->predicted_ps, count);
    include_seconds(&mean->compute_seconds, job->compute_seconds, count);
    include_seconds(&mean->communication_seconds, job->communication_seconds, count);
    include_seconds(&mean->unmodelled_seconds, job->unmodelled_seconds, count);
    mean->is_unfinished |= job->is_unfinished;
}

static void include_ranks(struct replay_result *mean, const struct replay_result *result,
                          size_t job_count, uint32_t count)
{
    for (size_t j = 0, i = 0; mean->ranks && j < job_count; j++) {
        for (size_t end = i + mean->jobs[j].ranks; i < end; i++) {
            include_ps(&mean->ranks[i].compute_ps, result->ranks[i].compute_ps, count);
            include_ps(&mean->ranks[i].end_ps, result->ranks[i].end_ps, count);
        }
    }
}

static void include_slowdown(struct noise_effect *effect, ps_t noisy_ps)
{
    double slowdown = effect->quiet_ps > 0 ? (double)noisy_ps / (double)effect->quiet_ps : 1;
    moments_add(&effect->slowdown, slowdown);
    effect->least_slowdown = MIN(effect->least_slowdown, slowdown);
    effect->most_slowdown = MAX(effect->most_slowdown, slowdown);
}

wattif_status noise_effect_run(const struct replay_request *request, uint32_t seeds,
                               struct replay_result *out, ps_t *alone_ps,
                               struct noise_effect *effects, wattif_error *err)
{
    struct stage stage = {request, 0, seeds + 1};
    struct replay_request one = *request;
    one.progress = request->progress ? tell_progress : NULL;
    one.context = &stage;
    one.noise = NULL;
    ps_t *seed_alone_ps = calloc(request->job_count, sizeof *seed_alone_ps);
    wattif_status status =
        team_agree(request->team, seed_alone_ps ? WATTIF_OK : error_no_memory(err), err);
    if (status == WATTIF_OK && (status = slowdown_run(&one, out, alone_ps, err)) == WATTIF_OK) {
        status = check_size(request, out, err);
    }
    for (size_t j = 0; status == WATTIF_OK && j < request->job_count; j++) {
        effects[j] = (struct noise_effect){out->jobs[j].predicted_ps, .least_slowdown = INFINITY};
    }
    replay_result_clear(out);

    one.noise = request->noise;
    for (stage.done = 1; status == WATTIF_OK && seed_alone_ps && stage.done <= seeds;
         stage.done++) {
        struct replay_result later = {0};
        struct replay_result *result = stage.done == 1 ? out : &later;
        one.noise_seed = noise_effect_seed(request, stage.done);
        status = slowdown_run(&one, result, seed_alone_ps, err);
        for (size_t j = 0; status == WATTIF_OK && j < request->job_count; j++) {
            include_slowdown(&effects[j], result->jobs[j].predicted_ps);
            include_job(&out->jobs[j], &result->jobs[j], stage.done);
            include_ps(&alone_ps[j], seed_alone_ps[j], stage.done);
        }
        if (status == WATTIF_OK) {
            include_ranks(out, result, request->job_count, stage.done);
        }
        replay_result_clear(&later);
    }
    free(seed_alone_ps);
    return status;
}
