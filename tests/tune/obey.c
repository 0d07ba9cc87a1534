// SPDX-License-Identifier: BSD-3-Clause
// obey SECONDS [CURVE SETTING COUNTER]...: sleeps as long, and moves each energy counter as far, as
// the curves say for the settings in those files. A curve's lines are "setting time power", rising,
// with the time as a factor and the power in the counter's units a second. A time of 0 is a crash.
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct row {
    double time;
    double power;
};

// 0 if there is none.
static double number_in(const char *path)
{
    char line[64] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        (void)!fgets(line, sizeof line, file);
        fclose(file);
    }
    return strtod(line, NULL);
}

// The first at or above the setting; without a setting, the last.
static struct row row_for(const char *curve, double setting)
{
    struct row row = {0};
    char line[128];
    FILE *file = fopen(curve, "re");
    if (!file) {
        perror(curve);
        exit(EXIT_FAILURE);
    }
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        double recorded = strtod(rest, &rest);
        row.time = strtod(rest, &rest);
        row.power = strtod(rest, &rest);
        if (setting > 0 && recorded >= setting) {
            break;
        }
    }
    fclose(file);
    return row;
}

int main(int argc, char **argv)
{
    double seconds = argc > 1 ? strtod(argv[1], NULL) : 0;
    for (int i = 2; i + 2 < argc; i += 3) {
        seconds *= row_for(argv[i], number_in(argv[i + 1])).time;
    }
    if (seconds == 0) {
        raise(SIGKILL);
    }
    for (int i = 2; i + 2 < argc; i += 3) {
        double count =
            number_in(argv[i + 2]) + seconds * row_for(argv[i], number_in(argv[i + 1])).power;
        // Not truncated, so that a reader never finds it empty.
        int counter = open(argv[i + 2], O_WRONLY | O_CLOEXEC);
        if (counter < 0 || dprintf(counter, "%.0f\n", count) < 0 || close(counter) != 0) {
            return EXIT_FAILURE;
        }
    }
    puts("obeyed");
    return nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}
