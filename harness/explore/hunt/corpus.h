/* The runs that have reached something new, kept so that later ones can vary them, as in a fuzzer.
 * What is new is a *state*: a site, together with the moves that are on offer there. So a site that
 * is passed once counts for as much as one that is passed thousands of times. */
#ifndef HARNESS_CORPUS_H
#define HARNESS_CORPUS_H

#include "sim/os.h"
#include "sim/random.h"

enum {
    BRANCHES_MAX = 6
};

/* All that a random run follows from. At each branch it goes on with other random numbers. */
struct recipe {
    struct sim_random random;
    uint64_t refused;
    size_t branch_count;
    struct branch {
        uint64_t question; /* the chooser's, counting from 1 */
        struct sim_random random;
    } branches[BRANCHES_MAX];
};

/* It is in shared memory, so it outlasts a run that is forked or undone. */
struct corpus *corpus_create(void);
void corpus_free(struct corpus *corpus);
void corpus_clear(struct corpus *corpus);

/* Returns the recipe of the next run: `fresh`, or one that branches off an earlier run in a state
 * that few have reached. It lasts until the next call. Once runs have stopped reaching new states,
 * returns NULL. */
const struct recipe *corpus_next(struct corpus *corpus, const struct recipe *fresh);
/* Tells of a state which that run has reached. */
void corpus_note(struct corpus *corpus, const struct sim_choice *choice, uint64_t question);

#endif
