/* A percentage on standard error. */
#include "debug/record/progress.h"

#include <stdio.h>
#include <unistd.h>

#define PERCENT_BETWEEN_LINES 25

void meter_show(Meter *meter, int percent)
{
    if (!meter->is_shown || percent < meter->next_percent)
        return;
    bool is_terminal = isatty(STDERR_FILENO);
    int stride = is_terminal ? 1 : PERCENT_BETWEEN_LINES;
    meter->next_percent = (percent / stride + 1) * stride;
    fprintf(stderr, is_terminal ? "\r%s %s: %d%%" : "%s %s: %d%%\n", meter->verb, meter->path,
            percent);
}

void meter_end(void *meter)
{
    if (((Meter *)meter)->next_percent > 0 && isatty(STDERR_FILENO))
        fputc('\n', stderr);
}
