/* Follows each routine's body once, as it would run. With no conditionals, a routine does the same
 * at every call, so one summary serves them all, and a call to an unfinished routine never ends.
 * The walk keeps its own stack, since a chain of calls may be as long as the file.
 *
 * A resume is not followed, since one that comes round to itself does end. It costs what the walk
 * before found, and the walk is repeated once for each level at which coroutines can nest. */
#include "run_limits.h"
#include "verbs.h"

#include <inttypes.h>

enum {
    CYCLE_NAMES_SHOWN = 8
};

enum progress {
    UNSEEN,
    OPEN,
    FINISHED
};

struct summary {
    enum progress progress;
    const struct sim_action *escape; /* the throw that leaves the routine, or NULL */
    bool resumed;
};

/* A body, or a block within one, that the walk is inside. */
struct scope {
    struct sim_routine *routine;
    const struct sim_action *opener; /* NULL for the body */
    uint32_t next;                   /* the action to follow */
    struct sim_cost cost;            /* so far, and of one round */
};

struct walk {
    struct sim_loader *loader;
    struct summary *summaries; /* these three by routine index */
    struct sim_cost *costs, *earlier_costs;
    struct sim_cost earlier_whole_runs;
    SIM_ARRAY(struct scope) scopes;
    SIM_ARRAY(const struct sim_action *) resumes; /* the first that is reached of each coroutine */
    uint64_t code;  /* that the threads may compile, each action's once */
    bool reachable; /* from a thread; limits and endless recursion matter only then */
    bool over_limit;
};

static bool is_counting(const struct walk *walk)
{
    return walk->reachable && !walk->over_limit;
}

static void spend(struct walk *walk, struct sim_cost cost, struct sim_place place)
{
    struct sim_cost *total = &SIM_LAST(walk->scopes)->cost;

    sim_cost_add(total, cost);
    /* All that holds this place is over the limit too, so one error is enough. */
    if (is_counting(walk))
        walk->over_limit = !sim_validate_cost(walk->loader, total, walk->code, place);
}

/* A cost may be slow to find, so none is sought that cannot matter. */
static void spend_on(struct walk *walk, const struct sim_action *action,
                     const struct sim_cost *callee)
{
    if (!is_counting(walk))
        return;

    struct sim_cost cost = sim_cost_of(walk->loader->scenario, action, callee);
    walk->code += sim_verbs[action->verb].compiles ? cost.code : 1;
    if (action->verb == SIM_RESUME && walk->earlier_costs)
        sim_cost_add_resume(&cost, walk->earlier_costs[action->routine->index]);
    spend(walk, cost, action->place);
}

static void open_body(struct walk *walk, uint32_t index)
{
    walk->summaries[index].progress = OPEN;
    *SIM_PUSH(walk->scopes) = (struct scope){.routine = walk->loader->routines.items[index]};
}

static void close_body(struct walk *walk, const struct sim_action *escape)
{
    struct scope body = walk->scopes.items[--walk->scopes.count];

    walk->summaries[body.routine->index].progress = FINISHED;
    walk->summaries[body.routine->index].escape = escape;
    walk->costs[body.routine->index] = body.cost;
    body.routine->throws = escape != NULL;
    if (escape && body.routine->kind == SIM_ROUTINE_SCRIPT)
        sim_error(walk->loader, escape->place, "no try catches this throw when '%s' runs it",
                  body.routine->name);
}

static void close_block(struct walk *walk, uint64_t rounds)
{
    struct scope block = walk->scopes.items[--walk->scopes.count];

    sim_cost_repeat(&block.cost, rounds);
    if (block.opener->verb == SIM_FORK) { /* What a child does to coroutines is lost with it. */
        block.cost.yields = 0;
        if (block.cost.coroutines > 0)
            sim_cost_add(&block.cost, walk->earlier_whole_runs);
    }
    spend(walk, block.cost, block.opener->place);
}

static void open_block(struct walk *walk, const struct sim_action *opener)
{
    struct scope *outer = SIM_LAST(walk->scopes);
    struct scope block = {.routine = outer->routine, .opener = opener, .next = outer->next};

    outer->next = opener->partner + 1;
    if (opener->verb != SIM_REPEAT || opener->repeat_count > 0)
        *SIM_PUSH(walk->scopes) = block;
}

/* Leaves blocks, each in its first round, as far as the nearest try or the end of the body. */
static void unwind(struct walk *walk, const struct sim_action *thrown)
{
    for (const struct sim_action *opener; (opener = SIM_LAST(walk->scopes)->opener);) {
        if (opener->verb == SIM_IDLE || opener->verb == SIM_FORK)
            sim_error(walk->loader, thrown->place,
                      "this throw would leave the %s block on line %" PRIu32
                      "; catch it inside that block",
                      sim_verb_name(opener->verb), opener->place.line);
        close_block(walk, 1);
        if (opener->verb == SIM_TRY)
            return;
    }
    close_body(walk, thrown);
}

static void report_cycle(struct walk *walk, const struct sim_action *call)
{
    SIM_AUTO struct sim_text cycle = {0};
    size_t at = walk->scopes.count - 1, shown = 0;

    while (walk->scopes.items[at].routine != call->routine || walk->scopes.items[at].opener)
        at--;
    for (; at < walk->scopes.count && shown <= CYCLE_NAMES_SHOWN; at++) {
        const struct scope *scope = &walk->scopes.items[at];

        if (!scope->opener)
            sim_text_printf(&cycle, "%s -> ",
                            shown++ < CYCLE_NAMES_SHOWN ? scope->routine->name : "...");
    }
    sim_error(walk->loader, call->place,
              "this recursion never ends: %s%s; to recurse N deep, call it once with 'depth: N'",
              sim_text_string(&cycle), call->routine->name);
}

static void follow_call(struct walk *walk, const struct sim_action *call)
{
    uint32_t callee = call->routine->index;
    const struct summary *summary = &walk->summaries[callee];

    if (summary->progress == UNSEEN) {
        SIM_LAST(walk->scopes)->next--; /* come back when the callee is known */
        open_body(walk, callee);
    } else if (summary->progress == FINISHED) {
        spend_on(walk, call, &walk->costs[callee]);
        if (summary->escape)
            unwind(walk, summary->escape);
    } else if (walk->reachable) {
        report_cycle(walk, call);
        /* What follows the call cannot run, and need not be blamed. */
        walk->reachable = false;
    }
}

static void note_resume(struct walk *walk, const struct sim_action *resume)
{
    struct summary *summary = &walk->summaries[resume->routine->index];

    if (walk->reachable && !summary->resumed) {
        summary->resumed = true;
        *SIM_PUSH(walk->resumes) = resume;
    }
}

static void follow_action(struct walk *walk, const struct sim_action *action)
{
    const struct sim_action *opener = SIM_LAST(walk->scopes)->opener;

    if (action->verb == SIM_CALL || action->verb == SIM_NATIVE) {
        follow_call(walk, action);
        return;
    }
    spend_on(walk, action, NULL);
    if (action->verb == SIM_THROW)
        unwind(walk, action);
    else if (action->verb == SIM_RESUME)
        note_resume(walk, action);
    else if (action->verb == SIM_END && opener)
        close_block(walk, opener->verb == SIM_REPEAT ? opener->repeat_count : 1);
    else if (sim_verbs[action->verb].opens_block)
        open_block(walk, action);
}

static void follow_routine(struct walk *walk, uint32_t index, bool reachable)
{
    walk->reachable = reachable;
    open_body(walk, index);
    while (walk->scopes.count > 0) {
        struct scope *scope = SIM_LAST(walk->scopes);

        if (scope->next == scope->routine->action_count)
            close_body(walk, NULL);
        else
            follow_action(walk, &scope->routine->actions[scope->next++]);
    }
}

static void follow_coroutine(struct walk *walk, const struct sim_action *resume)
{
    uint32_t index = resume->routine->index;
    const struct summary *summary = &walk->summaries[index];

    if (summary->progress == UNSEEN)
        follow_routine(walk, index, true);
    if (summary->escape)
        sim_error(walk->loader, summary->escape->place,
                  "no try catches this throw when '%s' runs as a coroutine, from line %" PRIu32,
                  resume->routine->name, resume->place.line);
    walk->loader->routines.items[index]->depth_max = (uint32_t)walk->costs[index].depth + 1;
}

/* A chain of running coroutines passes each that is still getting deeper at most once, and then
 * goes on among those that are not. */
static uint64_t longest_chain(const struct walk *walk, size_t round)
{
    uint64_t deepening = 0, settled = 0;

    SIM_EACH (resume, walk->resumes) {
        uint64_t nested = walk->costs[(*resume)->routine->index].coroutines;

        if (nested >= round)
            deepening++;
        else
            settled = SIM_MAX(settled, nested + 1);
    }
    return deepening + settled;
}

/* Returns whether this walk, the `round`th, has yet to see how deep coroutines nest. */
static bool follow_all(struct walk *walk, size_t round)
{
    struct sim_loader *loader = walk->loader;
    uint64_t nested = 0;

    SIM_EACH (thread, loader->threads) {
        uint32_t script = (*thread)->routine->index;

        follow_routine(walk, script, true);
        (*thread)->depth_max = (uint32_t)walk->costs[script].depth + 1;
        nested = SIM_MAX(nested, walk->costs[script].coroutines);
    }
    for (size_t i = 0; i < walk->resumes.count; i++)
        follow_coroutine(walk, walk->resumes.items[i]);
    for (uint32_t i = 0; i < loader->routines.count; i++)
        if (walk->summaries[i].progress == UNSEEN)
            follow_routine(walk, i, false);
    if (nested > SIM_MAX_COROUTINES)
        sim_error(loader, walk->resumes.items[0]->place,
                  "this exceeds the limit of %d coroutines running at once", SIM_MAX_COROUTINES);
    return loader->error_count == 0 && nested >= round && round < longest_chain(walk, round);
}

/* Averages fall short by at most one run of each coroutine, which may have had its dearest part. */
static struct sim_cost cost_of_whole_runs(const struct walk *walk)
{
    struct sim_cost sum = {0};

    SIM_EACH (resume, walk->resumes)
        sim_cost_add(&sum, walk->costs[(*resume)->routine->index]);
    sum.yields = sum.coroutines = sum.depth = 0;
    return sum;
}

static void validate_run(struct walk *walk, struct sim_cost whole_runs)
{
    SIM_EACH (thread, walk->loader->threads)
        if (walk->costs[(*thread)->routine->index].coroutines > 0)
            sim_cost_add(&walk->costs[(*thread)->routine->index], whole_runs);
    sim_validate_run(walk->loader, walk->costs, walk->code);
}

void sim_analyse(struct sim_loader *loader)
{
    struct sim_cost *costs = NULL, whole_runs = {0};
    bool again = true;

    for (size_t round = 0; again; round++) {
        struct walk walk = {.loader = loader,
                            .summaries = sim_alloc(loader->routines.count, sizeof *walk.summaries),
                            .costs = sim_alloc(loader->routines.count, sizeof *walk.costs),
                            .earlier_costs = costs,
                            .earlier_whole_runs = whole_runs};

        again = follow_all(&walk, round);
        whole_runs = cost_of_whole_runs(&walk);
        if (!again && loader->error_count == 0)
            validate_run(&walk, whole_runs);
        free(costs);
        costs = walk.costs;
        free(walk.scopes.items);
        free(walk.resumes.items);
        free(walk.summaries);
    }
    free(costs);
}
