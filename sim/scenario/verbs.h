/* The table of verbs. */
#ifndef SIM_VERBS_H
#define SIM_VERBS_H

#include "routines.h"

enum {
    SIM_MOST_OPTIONS = 3
};

/* One action as the file gives it. */
struct sim_action_input {
    struct sim_loader *loader;
    const struct sim_body *body;
    const struct sim_node *mapping;
    const struct sim_node *value; /* of the verb */
};

enum sim_block {
    SIM_NO_BLOCK,
    SIM_OPTIONAL_DO,
    SIM_REQUIRED_DO,
    SIM_BLOCK_IS_VALUE
};

struct sim_verb_rule {
    const char *name;
    void (*read)(const struct sim_action_input *in, struct sim_action *action);
    enum sim_block block;
    const char *options[SIM_MOST_OPTIONS]; /* besides `line`, which every verb takes */
};

extern const struct sim_verb_rule sim_verbs[SIM_END + 1];

#endif
