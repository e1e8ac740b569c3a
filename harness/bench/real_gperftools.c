/* gperftools. It reads its rate and its walker from the environment, before main. */
#include "real.h"

#include <err.h>
#include <gperftools/profiler.h>
#include <stdio.h>

enum {
    HEADER_WORDS = 5
};

const unsigned real_outside_frames = 6;

static FILE *profile;

void real_start(struct real_frames *frames, unsigned rate_hz)
{
    char path[64];

    (void)frames, (void)rate_hz;
    profile = tmpfile();
    if (!profile)
        err(1, "tmpfile");
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(profile));
    if (!ProfilerStart(path))
        errx(1, "gperftools did not start");
}

void real_drain(void)
{
}

/* After the header, a record is a count, a depth and that many addresses. A count of 0 ends them.
 */
struct real_totals real_stop(void)
{
    struct real_totals totals = {0};
    struct {
        uint64_t count, depth;
    } record = {.depth = HEADER_WORDS};

    ProfilerStop();
    while (fseek(profile, (long)(record.depth * sizeof(uint64_t)), SEEK_CUR) == 0 &&
           fread(&record, sizeof record, 1, profile) == 1 && record.count > 0) {
        totals.samples += record.count;
        totals.frames += record.count * record.depth;
    }
    fclose(profile);
    return totals;
}
