// SPDX-License-Identifier: BSD-3-Clause
// A line on a terminal that shows how far long work has come.
#include "cli/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/host.h"
#include "base/units.h"
#include "cli/command.h"

static const double QUIET_S = 1;
static const double LONG_S = 2;
static const double REDRAW_S = 0.2;

struct progress progress_start(void)
{
    return (struct progress){.is_wanted = isatty(STDERR_FILENO),
                             .next_s = host_steady_seconds() + QUIET_S};
}

void progress_show(struct progress *progress, double share, const char *format, ...)
{
    if (!progress->is_wanted || host_steady_seconds() < progress->next_s) {
        return;
    }
    progress->next_s = host_steady_seconds() + REDRAW_S;
    progress->is_shown = true;
    char text[64];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    fprintf(stderr, "\rwattif: %3.0f%%  %s\033[K", 100 * share, text);
}

void progress_end(struct progress *progress)
{
    if (progress->is_shown) {
        fputs("\r\033[K", stderr);
        progress->is_shown = false;
    }
}

void progress_foretell(const char *what, double seconds)
{
    if (seconds > LONG_S && isatty(STDERR_FILENO)) {
        say("%s, %s%s", what, isinf(seconds) ? "until Ctrl-C" : "for about ",
            isinf(seconds) ? "" : format_seconds(seconds).text);
    }
}

void progress_of_reading(void *progress, double share)
{
    progress_show(progress, share, "reading the trace");
}
