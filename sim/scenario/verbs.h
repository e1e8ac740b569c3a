/* The table of verbs. */
#ifndef SIM_VERBS_H
#define SIM_VERBS_H

#include "cost.h"
#include "routines.h"

/* One action as the file gives it. */
struct sim_action_input {
    struct sim_loader *loader;
    const struct sim_body *body;
    const struct sim_node *mapping;
    const struct sim_node *value; /* of the verb */
};

/* Bodies that may hold only some verbs. */
enum {
    SIM_IN_FRAMELESS = 1, /* a stub, or a native with no exit frame */
    SIM_IN_INTERNAL = 2,
    SIM_IN_CORRUPT = 4,
    SIM_ANYWHERE = SIM_IN_FRAMELESS | SIM_IN_INTERNAL | SIM_IN_CORRUPT,
};

/* All but `keys` may be left out. */
struct sim_verb_rule {
    const struct sim_key *keys; /* the verb's own, and then its options */
    /* Reads what the keys cannot put in a field, and notes what the action means for others. */
    void (*finish)(const struct sim_action_input *in, struct sim_action *action);
    bool opens_block; /* of the actions in `do`, or else in its own value */

    unsigned also_in; /* which of those bodies may hold it */
    /* Records an error if it may not stand in this body, or have the routine that it names. */
    void (*validate)(const struct sim_action_input *in, const struct sim_action *action);

    struct sim_cost cost; /* besides its own step and duration */
    /* Adds the cost that depends on its values. */
    void (*add_cost)(const struct sim_action *action, struct sim_cost *cost);
    unsigned runtime_steps; /* a bit for each kind of step that the runtime may take for it */
    bool compiles;          /* the code that it is about is new */
};

extern const struct sim_verb_rule sim_verbs[SIM_END + 1];

#endif
