/* Numbers stacks as a profile tells them apart: by names, and by call lines where those count. It
 * lets a check find the node of a sample in a profile. All zeros is an empty table. */
#ifndef HARNESS_STACK_TABLE_H
#define HARNESS_STACK_TABLE_H

#include "report/profile.h"
#include "run/event.h"

struct stack_table {
    SIM_ARRAY(struct named_stack) stacks; /* the root, 0, is not among them */
    struct sim_map by_key;
    SIM_ARRAY(uint32_t) of_truth; /* by the truth's number for a stack; 0 until it is known */
    struct sim_arena names;
};

uint32_t stack_table_child(struct stack_table *table, uint32_t caller, const char *name,
                           int32_t call_line);

/* Each of these three gives the node that the stack, or each of a profile's nodes, belongs in. */
uint32_t stack_table_of_sample(struct stack_table *table, const struct run *run,
                               const struct judgement *judgement);
/* With the frames that the profiler claims, as deep as it keeps them. */
uint32_t stack_table_of_truth(struct stack_table *table, const struct run *run,
                              const struct sim_truth *truth);
/* Returns an array to free. */
uint32_t *stack_table_of_profile(struct stack_table *table, const struct report_profile *profile);

/* Returns 0 for the root. */
uint32_t stack_table_caller(const struct stack_table *table, uint32_t stack);
const char *stack_table_name(const struct stack_table *table, uint32_t stack);

/* Adds its innermost frames as in folded output, with each call line after its caller. */
void stack_table_describe(struct sim_text *out, const struct stack_table *table, uint32_t stack);

void stack_table_free(struct stack_table *table);

#endif
