/* A schedule is the default one, but for a few deviations. A token spells one as a word. */
#ifndef HARNESS_SCHEDULE_H
#define HARNESS_SCHEDULE_H

#include "sim/os.h"
#include "sim/text.h"

enum {
    DEVIATIONS_MAX = 2048
};

struct deviation {
    uint64_t point; /* the point at which it is made, counting those of all threads from 1 */
    uint32_t minor; /* or the minor point after that one, at which it is made; as in sim_choice */
    enum sim_move move;
    uint32_t target;      /* the option's thread_id */
    uint16_t fingerprint; /* of all the points up to that one */

    /* The same point by one thread's count, which outlasts changes elsewhere. Not in a token. */
    uint32_t thread;
    uint64_t thread_point;
};

struct schedule {
    bool blocks;      /* basic blocks are points */
    uint64_t refused; /* the resource that is refused to the profiler, or 0 */
    size_t count;
    struct deviation deviations[DEVIATIONS_MAX];
};

/* Copies only the deviations that are in use. */
void schedule_copy(struct schedule *to, const struct schedule *from);

void schedule_add_token(struct sim_text *out, const struct schedule *schedule);
/* Says whether it has the form of a token, but of a version that cannot be read. */
bool schedule_token_is_foreign(const char *token);
/* Returns NULL, or what is wrong with the token. */
const char *schedule_parse_token(const char *token, struct schedule *schedule);

#endif
