#include "cli/replay.h"

#include "cli/program.h"
#include "explore/hunt/director.h"

#include <inttypes.h>

struct replay {
    struct schedule schedule;
    struct director director;
    struct tape tape;
};

struct replay *replay_begin(const char *token, struct run_request *request)
{
    struct replay *replay = sim_alloc(1, sizeof *replay);
    const struct schedule *schedule = &replay->schedule;
    const char *problem = schedule_parse_token(token, &replay->schedule);

    if (problem) {
        program_error("cannot read the token: %s", problem);
        free(replay);
        return NULL;
    }
    director_begin(&replay->director,
                   &(struct plan){.script = schedule,
                                  .blocks = schedule->blocks,
                                  .refused = schedule->refused},
                   &replay->tape);
    director_steer(&replay->director, request);
    return replay;
}

bool replay_end(struct replay *replay)
{
    director_end(&replay->director);

    uint64_t misfit = replay->tape.misfit;
    if (misfit)
        program_error("the token does not fit this build, scenario and profiler: the run has "
                      "diverged at step %" PRIu64 ", and last agreed at step %" PRIu64
                      "; hunt again for a new one",
                      misfit, replay->tape.last_fit);
    free(replay);
    return !misfit;
}
