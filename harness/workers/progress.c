#include "workers/progress.h"

#include "workers/pool.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FIRST_AFTER_NS = 500000000,
    EVERY_NS = 100000000
};

void progress_begin(struct progress_line *line, bool wanted)
{
    uint64_t now = pool_now_ns();

    *line = (struct progress_line){.enabled = wanted && isatty(STDERR_FILENO),
                                   .began_ns = now,
                                   .due_ns = now + FIRST_AFTER_NS};
}

void progress_show(struct progress_line *line, const char *format, ...)
{
    uint64_t now = line->enabled ? pool_now_ns() : 0;
    va_list values;

    if (!line->enabled || now < line->due_ns)
        return;
    line->due_ns = now + EVERY_NS;
    line->shown = true;
    fprintf(stderr, "\r%" PRIu64 "s: ", (now - line->began_ns) / 1000000000);
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputs("\033[K", stderr);
}

void progress_end(struct progress_line *line)
{
    if (line->shown)
        fputs("\r\033[K", stderr);
    line->shown = false;
}
