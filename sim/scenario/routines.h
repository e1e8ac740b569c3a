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

static inline bool sim_has_managed_frame(const struct sim_routine *routine)
{
    return routine->kind == SIM_ROUTINE_FUNCTION || routine->kind == SIM_ROUTINE_BUILTIN ||
           routine->kind == SIM_ROUTINE_REGEXP;
}

static inline bool sim_has_exit_frame(const struct sim_routine *routine)
{
    return routine->kind == SIM_ROUTINE_NATIVE && routine->exit == SIM_EXIT_FRAME;
}

/* ---- routines.c ---- */

extern const struct sim_key sim_function_key, sim_isolate_key;

struct sim_routine *sim_add_routine(struct sim_loader *loader, enum sim_routine_kind kind,
                                    const char *name, struct sim_place place);

/* ---- actions.c ---- */

void sim_read_body(struct sim_loader *loader, struct sim_routine *routine,
                   const struct sim_routine *owner, const struct sim_node *list);

#endif
