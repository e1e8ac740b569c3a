/* The child of a fork is a run of its own, in a real process. This takes its result to the parent,
 * and adds that to the parent's once all checks are done. */
#ifndef HARNESS_CHILDREN_H
#define HARNESS_CHILDREN_H

#include "run/request.h"
#include "run/result.h"

/* Starts as zeros. */
struct children {
    SIM_ARRAY(struct run_result) results;
    size_t forks; /* so far, in the whole run */

    /* In a child. */
    int to_parent;           /* a pipe */
    struct sim_text isolate; /* under which its profiles appear */
};

/* Says whether this is the child. In the parent it returns when the child has ended, and the steps
 * of a sweep are numbered on from the child's. A child that crashes takes the parent with it. */
bool children_fork(struct children *children, const struct run_request *request,
                   const char *isolate, struct run_result *result);
/* Adds their results, and frees them. */
void children_add(struct children *children, const struct run_request *request,
                  struct run_result *result);
/* Ends the real process of a child. */
_Noreturn void children_exit(const struct children *children, const struct run_request *request,
                             const struct run_result *result);

#endif
