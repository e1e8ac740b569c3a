/* A profile holds the samples that were taken while it ran. One that overlaps its start or its stop
 * may be in it or not. */
#include "run/checks/checks.h"

#include <inttypes.h>

void check_profile_total(struct session *session, const struct recording *recording,
                         const char *title)
{
    /* Which ticks a slower profile takes is the profiler's affair, and a tree that could not grow
     * has counted what it left out. */
    uint64_t least = recording->every > 1 || session->resource_refused ? 0 : recording->certain;

    if (recording->hits >= least && recording->hits <= recording->possible)
        return;

    struct violation *first = violation(
        session, CHECK_PROFILE_TOTAL, NULL,
        "the profile '%s' has %" PRIu64 " hits, but %" PRIu64 " samples were taken while it ran",
        title, recording->hits, recording->hits < least ? least : recording->possible);
    if (first)
        first->place = recording->stop_place;
}
