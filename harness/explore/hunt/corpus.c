#include "explore/hunt/corpus.h"

#include "workers/pool.h"

#include <string.h>
#include <sys/mman.h>

enum {
    STATES_MAX = 2048,
    SLOTS = 2 * STATES_MAX,
    FRESH_RUNS = 16,  /* before any is varied */
    FRESH_ODDS = 4,   /* and from then on */
    CANDIDATES = 8,   /* of which the rarest is varied */
    BARREN_RUNS = 32, /* in a row with no new state, after which it is not worth its cost */
};

struct state {
    uint64_t key;
    uint32_t runs, last_run; /* that reached it */
};

/* Keys hold addresses, which differ between processes. So only `slots` may depend on them. */
struct corpus {
    uint16_t slots[SLOTS]; /* the numbers of states, from 1 */
    uint32_t count, run, last_fruitful_run;
    struct sim_random random;

    struct recipe current;
    struct state states[STATES_MAX];
    struct recipe recipes[STATES_MAX]; /* each one's last branch is at its state */
};

struct corpus *corpus_create(void)
{
    return pool_share(sizeof(struct corpus));
}

void corpus_free(struct corpus *corpus)
{
    munmap(corpus, sizeof *corpus);
}

void corpus_clear(struct corpus *corpus)
{
    memset(corpus, 0, offsetof(struct corpus, current));
}

static uint64_t draw(struct corpus *corpus, uint64_t bound)
{
    return sim_random_below(&corpus->random, bound);
}

const struct recipe *corpus_next(struct corpus *corpus, const struct recipe *fresh)
{
    struct recipe *recipe = &corpus->current;

    if (corpus->run - corpus->last_fruitful_run >= BARREN_RUNS)
        return NULL;
    *recipe = *fresh;
    corpus->random.state = sim_mix(fresh->random.state);
    if (++corpus->run <= FRESH_RUNS || corpus->count == 0 || draw(corpus, FRESH_ODDS) == 0)
        return recipe;

    size_t rarest = draw(corpus, corpus->count);

    for (int i = 1; i < CANDIDATES; i++) {
        size_t other = draw(corpus, corpus->count);

        if (corpus->states[other].runs < corpus->states[rarest].runs)
            rarest = other;
    }
    *recipe = corpus->recipes[rarest];
    recipe->branches[recipe->branch_count - 1].random = fresh->random;
    return recipe;
}

static uint64_t key_of(const struct sim_choice *choice)
{
    uint64_t key = sim_mix((uintptr_t)(choice->site ? choice->site : choice->what));

    for (size_t i = 1; i < choice->count; i++)
        key += UINT64_C(1) << 4 * choice->options[i].move;
    return sim_mix(key);
}

/* Returns the slot that holds the key, or else an empty one. */
static uint16_t *slot_of(struct corpus *corpus, uint64_t key)
{
    size_t slot = key % SLOTS;

    while (corpus->slots[slot] && corpus->states[corpus->slots[slot] - 1].key != key)
        slot = (slot + 1) % SLOTS;
    return &corpus->slots[slot];
}

/* A run reaches nothing new before its last branch, so the new one comes after all the others. */
static void keep(struct corpus *corpus, uint16_t *slot, uint64_t key, uint64_t question)
{
    struct recipe *recipe = &corpus->recipes[corpus->count];

    *recipe = corpus->current;
    recipe->branches[recipe->branch_count++].question = question;
    corpus->states[corpus->count] = (struct state){key, 1, corpus->run};
    *slot = (uint16_t)++corpus->count;
    corpus->last_fruitful_run = corpus->run;
}

void corpus_note(struct corpus *corpus, const struct sim_choice *choice, uint64_t question)
{
    if (choice->count == 1)
        return;

    uint64_t key = key_of(choice);
    uint16_t *slot = slot_of(corpus, key);

    if (*slot) {
        struct state *state = &corpus->states[*slot - 1];

        state->runs += state->last_run != corpus->run;
        state->last_run = corpus->run;
    } else if (corpus->count < STATES_MAX && corpus->current.branch_count < BRANCHES_MAX) {
        keep(corpus, slot, key, question);
    }
}
