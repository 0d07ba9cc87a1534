// SPDX-License-Identifier: BSD-3-Clause
// Starts and stops the generator's process, and tells what it did.
#include "noise/generator.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/host.h"
#include "noise/crew.h"
#include "noise/talkers.h"

// Noise that had less of one CPU than this, while it wanted one, has been crowded out.
static const double LEAST_CPU_SHARE = 0.2;
static const double LEAST_TELLING_S = 0.05;

struct generator {
    struct crew *crew;
    size_t crew_bytes;
    struct talkers talkers;
    pid_t process;
    double cpu_seconds_at_start;
};

static double cpu_seconds_of(pid_t process)
{
    clockid_t clock;
    struct timespec time;
    return clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &time) == 0
               ? (double)time.tv_sec + (double)time.tv_nsec * 1e-9
               : NAN;
}

static _Noreturn void become_generator(struct crew *crew, pid_t parent, int ready)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    prctl(PR_SET_NAME, "wattif-noise");
    // If memory runs out, the kernel is to end us rather than the program.
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    (void)!write(score, "1000", 4);
    crew_work(crew, ready);
}

static wattif_status start_process(struct generator *generator, wattif_error *err)
{
    int ready[2];
    if (pipe2(ready, O_CLOEXEC) != 0) {
        return error_set(err, WATTIF_ESYSTEM, "cannot start the noise: %s", strerror(errno));
    }
    pid_t parent = getpid();
    generator->process = fork();
    if (generator->process == 0) {
        become_generator(generator->crew, parent, ready[1]);
    }
    close(ready[1]);
    bool is_ready = read(ready[0], &(char){0}, 1) == 1;
    close(ready[0]);
    if (!is_ready) {
        return error_set(
            err, WATTIF_ESYSTEM,
            "the noise ran out of memory or threads; give smaller sizes or fewer cpus=");
    }
    generator->cpu_seconds_at_start = cpu_seconds_of(generator->process);
    return generator_check(generator, err);
}

static wattif_status make_crew(struct generator *generator, const struct noise_pattern *pattern,
                               enum noise_neighbour neighbour, wattif_error *err)
{
    struct noise_placement placement = {0};
    wattif_status status = noise_placement_choose(pattern->cpus, neighbour, &placement, err);
    generator->crew_bytes = sizeof(struct crew) + placement.seats.count * sizeof(struct worker);
    struct crew *crew = status == WATTIF_OK
                            ? mmap(NULL, generator->crew_bytes, PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                            : MAP_FAILED;
    if (crew == MAP_FAILED) {
        noise_placement_clear(&placement);
        return status == WATTIF_OK ? error_no_memory(err) : status;
    }
    crew->pattern = *pattern;
    crew->placement = placement;
    generator->crew = crew;
    return WATTIF_OK;
}

wattif_status generator_start(const struct noise_pattern *pattern, enum noise_neighbour neighbour,
                              bool leads_network, struct generator **out, wattif_error *err)
{
    struct generator *generator = calloc(1, sizeof *generator);
    if (!generator) {
        return error_no_memory(err);
    }
    bool talks = leads_network && noise_pattern_has(pattern, NOISE_NETWORK);
    wattif_status status = make_crew(generator, pattern, neighbour, err);
    if (status == WATTIF_OK && talks) {
        status = talkers_start(&generator->talkers, &generator->crew->placement, err);
    }
    if (status == WATTIF_OK) {
        status = crew_plan(generator->crew, talks ? generator->talkers.line : -1, err);
    }
    if (status == WATTIF_OK) {
        status = start_process(generator, err);
    }
    if (status != WATTIF_OK) {
        generator_stop(generator, NULL);
        return status;
    }
    *out = generator;
    return WATTIF_OK;
}

wattif_status generator_check(const struct generator *generator, wattif_error *err)
{
    const struct crew *crew = generator->crew;
    for (size_t i = 0; i < crew->placement.seats.count; i++) {
        if (crew->workers[i].status != WATTIF_OK) {
            *err = crew->workers[i].err;
            return crew->workers[i].status;
        }
    }
    siginfo_t end = {0};
    waitid(P_PID, (id_t)generator->process, &end, WEXITED | WNOHANG | WNOWAIT);
    return end.si_pid ? error_set(err, WATTIF_ESYSTEM, "the generator was killed") : WATTIF_OK;
}

struct demand {
    double left_seconds;
    double cpu_seconds; // that one worker would have liked
};

static bool add_demand(void *context, struct noise_step step)
{
    struct demand *demand = context;
    if (noise_kinds[step.kind]->most_workers == UINT32_MAX) {
        demand->cpu_seconds += MIN(step.seconds, demand->left_seconds);
    }
    demand->left_seconds -= step.seconds;
    return demand->left_seconds > 0;
}

static void report(const struct generator *generator, struct run *piece)
{
    const struct crew *crew = generator->crew;
    double seconds = host_steady_seconds() - crew->start_seconds;
    double cpu_seconds = cpu_seconds_of(generator->process) - generator->cpu_seconds_at_start;
    for (enum noise_kind_id id = 0; id < NOISE_KINDS; id++) {
        double done = 0;
        for (size_t i = 0; i < crew->placement.seats.count; i++) {
            done += (double)crew->workers[i].done[id];
        }
        if (crew->workers[0].makes[id]) {
            run_measured(piece, WHOLE_RUN, noise_kinds[id]->metric, done / seconds);
        }
    }
    struct label host = host_name();
    run_measured(piece, WHOLE_RUN, NOISE_HOSTS, 1);
    run_measured(piece, WHOLE_RUN, NOISE_CPUS, (double)crew->placement.seats.count);
    run_measured(piece, WHOLE_RUN, NOISE_SECONDS, seconds);
    if (isnan(cpu_seconds)) {
        run_unavailable(piece, WHOLE_RUN, NOISE_CPU_SECONDS, "the generator had gone");
    } else {
        run_measured(piece, WHOLE_RUN, NOISE_CPU_SECONDS, cpu_seconds);
    }
    run_set_fact(piece, host.text, FACT_NOISE_CPUS, crew->placement.list);

    struct demand demand = {.left_seconds = seconds};
    noise_pattern_play(&crew->pattern, add_demand, &demand);
    wattif_error err;
    if (generator_check(generator, &err) != WATTIF_OK) {
        notes_add(&piece->notes, "the noise on %s ended early: %s", host.text, err.text);
    } else if (crew->placement.gives_way && demand.cpu_seconds > LEAST_TELLING_S &&
               cpu_seconds < LEAST_CPU_SHARE * demand.cpu_seconds) {
        notes_add(&piece->notes,
                  "no CPU of %s was free, so there was next to no noise; leave one idle, or add "
                  "cpus=program to the pattern to share them",
                  host.text);
    }
}

void generator_stop(struct generator *generator, struct run *piece)
{
    if (!generator) {
        return;
    }
    if (piece) {
        report(generator, piece);
    }
    if (generator->process > 0) {
        kill(generator->process, SIGKILL);
        waitpid(generator->process, NULL, 0);
    }
    talkers_stop(&generator->talkers);
    if (generator->crew) {
        noise_placement_clear(&generator->crew->placement);
        munmap(generator->crew, generator->crew_bytes);
    }
    free(generator);
}
