/* Objects with ids that count up from 0 and never repeat in a run. The memory of one that nothing
 * holds goes to a later one, so a run needs no more than it uses at once. */
#ifndef SIM_OS_ROSTER_H
#define SIM_OS_ROSTER_H

#include "list.h"
#include "sim/map.h"
#include "sim/memory.h"

enum {
    SIM_ROSTER_REMEMBERED = 1024 /* this many of the latest to be let go can still be found */
};

/* The first field of such an object. */
struct sim_member {
    struct sim_roster *roster;
    uint64_t id;
    uint32_t index; /* in `members` */
    uint32_t holds;
    struct sim_link in_unheld;
};

/* All zeros is an empty one. */
struct sim_roster {
    SIM_ARRAY(struct sim_member *) members; /* those from `used` on are kept for later runs */
    size_t used;
    uint64_t next_id;
    struct sim_map by_id;    /* of the members whose id is not their index */
    struct sim_link *unheld; /* oldest first */
    size_t unheld_count;
};

/* Returns an object with the next id and one hold. The rest is zeros, or as it was last left. */
void *sim_roster_add(struct sim_roster *roster, size_t bytes);
/* Returns NULL if there never was one with that id, or its memory has gone to another. */
void *sim_roster_find(const struct sim_roster *roster, uint64_t id);
void sim_roster_reset(struct sim_roster *roster);

/* Each takes an object or NULL. One that nothing holds cannot be held again. */
void sim_hold(void *object);
void sim_let_go(void *object);

#endif
