/* Routines and their bodies, while they are being read. */
#ifndef SIM_ROUTINES_H
#define SIM_ROUTINES_H

#include "values.h"

/* Where the action that is being read stands. */
struct sim_body {
    struct sim_loader *loader;
    struct sim_routine *routine;
    const struct sim_routine *owner; /* the routine, or for a native the one whose text holds it */
    size_t first_action;             /* among the loader's */
    int32_t line;                    /* of the previous action */
    uint32_t open_blocks;
    bool in_corrupt;
    bool at_end; /* this is the body's last action, and in no block */
};

/* ---- routines.c ---- */

struct sim_routine *sim_add_routine(struct sim_loader *loader, enum sim_routine_kind kind,
                                    const char *name, struct sim_place place);
/* Returns the function that the node names, or NULL. */
struct sim_routine *sim_read_function(struct sim_loader *loader, const struct sim_node *node);

/* ---- actions.c ---- */

void sim_read_body(struct sim_loader *loader, struct sim_routine *routine,
                   const struct sim_routine *owner, const struct sim_node *list);

/* ---- placement.c ---- */

/* Requires that the action may stand where it does, and may have the routine that it names. */
void sim_validate_placement(const struct sim_body *body, const struct sim_action *action);
/* Validates what can be known only when all bodies have been read. */
void sim_validate_tail_callers(struct sim_loader *loader);

#endif
