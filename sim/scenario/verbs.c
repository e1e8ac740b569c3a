/* The verbs. Each is one row of the table at the end, with such functions as that row names.
 * What it does when it runs is a row of a second table, in sim/vm/actions.c. */
#include "verbs.h"

/* ---- Reading ---- */

static union sim_value read_key(const struct sim_action_input *in, const struct sim_action *action,
                                const char *name)
{
    return sim_read_value(in->loader, sim_node_find(in->mapping, name),
                          sim_find_key(sim_verb_keys(action->verb), name));
}

static void finish_call(const struct sim_action_input *in, struct sim_action *action)
{
    if (action->routine && action->call.depth > 0)
        in->loader->routines.items[action->routine->index]->recurses = true;
    if (action->call.tail)
        in->body->routine->has_tail_call = true;
}

static void finish_native(const struct sim_action_input *in, struct sim_action *action)
{
    struct sim_routine *native = sim_add_routine(
        in->loader, SIM_ROUTINE_NATIVE, read_key(in, action, "native").text, in->value->place);

    native->exit = (enum sim_exit)read_key(in, action, "exit").number;
    native->junk_fp = read_key(in, action, "frame_pointer").number;
    sim_read_body(in->loader, native, in->body->owner, sim_node_find(in->mapping, "do"));
    action->routine = native;
}

static void finish_start(const struct sim_action_input *in, struct sim_action *action)
{
    in->loader->scenario->has_start = true;
    if (action->text)
        sim_names_add(&in->loader->titles, action->text);
}

static void finish_resume(const struct sim_action_input *in, struct sim_action *action)
{
    (void)action;
    in->loader->scenario->has_resume = true;
}

static void finish_log(const struct sim_action_input *in, struct sim_action *action)
{
    in->loader->scenario->has_log |= action->on;
}

static int compare_indexes(const void *left, const void *right)
{
    uint32_t a = (*(const struct sim_routine *const *)left)->index;
    uint32_t b = (*(const struct sim_routine *const *)right)->index;

    return (a > b) - (a < b);
}

static void finish_optimize(const struct sim_action_input *in, struct sim_action *action)
{
    const struct sim_node *list = sim_node_find(in->mapping, "inline");
    uint32_t listed = sim_read_list(in->loader, list, "a list of functions"), known = 0;
    const struct sim_routine **inlined =
        sim_arena_alloc(&in->loader->scenario->arena, listed * sizeof *inlined);

    action->optimize.inlined = inlined;
    for (uint32_t i = 0; i < listed; i++) {
        inlined[known] = sim_read_function(in->loader, &list->items[i]);
        known += inlined[known] != NULL;
    }
    qsort(inlined, known, sizeof *inlined, compare_indexes);
    for (uint32_t i = 0; i < known; i++)
        if (i == 0 || inlined[i] != inlined[i - 1])
            inlined[action->optimize.inlined_count++] = inlined[i];
}

bool sim_may_inline(const struct sim_action *optimize, const struct sim_action *action)
{
    return action->verb == SIM_CALL && !action->call.depth && !action->call.by_collector &&
           bsearch(&action->routine, optimize->optimize.inlined, optimize->optimize.inlined_count,
                   sizeof action->routine, compare_indexes);
}

static void finish_deopt(const struct sim_action_input *in, struct sim_action *action)
{
    if (!sim_node_find(in->mapping, "of") && in->body->owner->kind != SIM_ROUTINE_FUNCTION)
        sim_error(in->loader, action->place, "outside a function, '%s' needs 'of: FUNCTION'",
                  sim_verb_name(action->verb));
}

static void finish_bailout(const struct sim_action_input *in, struct sim_action *action)
{
    finish_deopt(in, action);
    if (!sim_node_find(in->mapping, "of"))
        action->routine = in->body->owner;
}

static void finish_allocate(const struct sim_action_input *in, struct sim_action *action)
{
    if (!action->text)
        return;
    action->allocate.traced =
        in->loader->traces_all_classes ||
        sim_names_find(&in->loader->traced_classes, action->text) != SIM_NO_NAME;
    sim_names_add(&in->loader->classes, action->text);
}

static const char *const signal_times[] = {"now", "helper", "program",
                                           SIM_STEP_KINDS(SIM_STEP_NAME)};

static void finish_signal(const struct sim_action_input *in, struct sim_action *action)
{
    uint64_t index = read_key(in, action, "signal").number;

    if (index != 2 && sim_node_find(in->mapping, "by"))
        sim_error(in->loader, in->value->place, "'by' goes only with 'signal: program'");
    if (index >= 3) {
        action->signal.time = SIM_SIGNAL_AT_STEP;
        action->signal.kind = (enum sim_step_kind)(index - 3);
    } else if (index == 2) {
        action->signal.time = SIM_SIGNAL_PROGRAM;
    } else if (index == 1) {
        action->signal.time = SIM_SIGNAL_HELPER;
        if (!in->loader->scenario->vm.helper)
            sim_error(in->loader, in->value->place, "'signal: helper' needs 'vm: {helper: true}'");
    }
}

static void finish_tag(const struct sim_action_input *in, struct sim_action *action)
{
    size_t index = action->text ? sim_names_add(&in->loader->tags, action->text) : 0;

    if (index == SIM_MAX_TAGS + 1)
        sim_error(in->loader, in->value->place, "this exceeds the limit of %d tags", SIM_MAX_TAGS);
    action->tag = (uint8_t)index;
}

/* ---- Placement ---- */

static void require(const struct sim_action_input *in, const struct sim_action *action, bool holds,
                    const char *otherwise)
{
    if (!holds)
        sim_error(in->loader, action->place, "%s", otherwise);
}

static void validate_call(const struct sim_action_input *in, const struct sim_action *action)
{
    const struct sim_routine *caller = in->body->routine, *callee = action->routine;
    bool from_internal = caller->kind == SIM_ROUTINE_INTERNAL;

    require(in, action, !action->call.tail || (sim_has_managed_frame(caller) && in->body->at_end),
            "a tail call must be the last action of a function, builtin or regexp, in no block");
    require(in, action, !action->call.tail || !action->call.depth,
            "a tail call cannot have a depth");
    if (!callee)
        return;
    if (callee->kind == SIM_ROUTINE_INTERNAL)
        require(in, action, from_internal || sim_has_exit_frame(caller),
                "only a native with an exit frame, or another internal, may call an internal");
    else
        require(in, action, !from_internal, "an internal may call only internals");
    require(in, action, !action->call.depth || sim_has_managed_frame(callee),
            "a call to a stub or an internal cannot have a depth");
}

static void validate_native(const struct sim_action_input *in, const struct sim_action *action)
{
    require(in, action, in->body->routine->kind != SIM_ROUTINE_SCRIPT,
            "a native leaves managed code, so it must stand in a function");
}

static void validate_idle(const struct sim_action_input *in, const struct sim_action *action)
{
    require(in, action, !sim_has_managed_frame(in->body->routine),
            "only the embedder idles: put this in an isolate's script or in a native");
}

static void validate_corrupt(const struct sim_action_input *in, const struct sim_action *action)
{
    const struct sim_routine *routine = in->body->routine;
    bool unknown = read_key(in, action, "corrupt").number == UINT64_MAX;

    /* Take an unknown word for one that suits the place, so as not to blame the place too. */
    if (unknown ? routine->kind == SIM_ROUTINE_NATIVE : action->corrupt.word == SIM_EXIT_FP)
        require(in, action, sim_has_exit_frame(routine), "only a native has an exit-fp to corrupt");
    else if (action->corrupt.word == SIM_FP_REGISTER || action->corrupt.word == SIM_SP_REGISTER)
        require(in, action, sim_has_managed_frame(routine) || sim_has_exit_frame(routine),
                "only a function, builtin, regexp or native can corrupt this register");
    else
        require(in, action, sim_has_managed_frame(routine),
                "only a function, builtin or regexp can corrupt this word");
    /* The word is found through entry-fp, which the outer block may have damaged. */
    require(in, action, action->corrupt.word != SIM_SAVED_EXIT_FP || !in->body->in_corrupt,
            "saved-exit-fp must be corrupted by the outermost corrupt block");
}

static void require_function(const struct sim_action_input *in, const struct sim_action *action,
                             const struct sim_routine *routine, const char *key)
{
    if (routine && routine->kind != SIM_ROUTINE_FUNCTION)
        sim_error(in->loader, action->place,
                  "'%s' needs the kind 'function', which '%s' does not have", key, routine->name);
}

static void validate_function(const struct sim_action_input *in, const struct sim_action *action)
{
    require_function(in, action, action->routine, sim_verb_name(action->verb));
}

static void validate_optimize(const struct sim_action_input *in, const struct sim_action *action)
{
    validate_function(in, action);
    for (uint32_t i = 0; i < action->optimize.inlined_count; i++)
        require_function(in, action, action->optimize.inlined[i], "inline");
}

static void require_managed(const struct sim_action_input *in, const struct sim_action *action,
                            const struct sim_routine *routine, const char *key)
{
    if (routine && routine->kind == SIM_ROUTINE_INTERNAL)
        sim_error(in->loader, action->place, "'%s' needs managed code, but '%s' is an internal",
                  key, routine->name);
}

static void validate_managed(const struct sim_action_input *in, const struct sim_action *action)
{
    require_managed(in, action, action->routine, sim_verb_name(action->verb));
}

static void validate_finalizer(const struct sim_action_input *in, const struct sim_action *action)
{
    validate_function(in, action);
    require_managed(in, action, action->finalizer, "finalizer");
}

/* ---- Costs ---- */

static void cost_of_code(const struct sim_action *action, struct sim_cost *cost)
{
    sim_cost_add_code(cost, action->routine, NULL);
}

static void cost_of_move(const struct sim_action *action, struct sim_cost *cost)
{
    cost_of_code(action, cost);
    cost->patches_others =
        action->move_others == SIM_OTHERS_PATCHED || action->move_others == SIM_OTHERS_STOPPED;
}

static void cost_of_optimize(const struct sim_action *action, struct sim_cost *cost)
{
    sim_cost_add_code(cost, action->routine, action);
}

static void cost_of_allocate(const struct sim_action *action, struct sim_cost *cost)
{
    cost->requests = action->allocate.traced;
}

static void cost_of_log(const struct sim_action *action, struct sim_cost *cost)
{
    cost->starts = action->on;
}

static void cost_of_drain(const struct sim_action *action, struct sim_cost *cost)
{
    cost->pauses_drain = !action->on;
}

static void cost_of_signal(const struct sim_action *action, struct sim_cost *cost)
{
    cost->signals_steps = action->signal.time == SIM_SIGNAL_AT_STEP;
}

/* ---- The table ---- */

/* clang-format off */
#define TO(member) FIELD(struct sim_action, member)
#define VERB(...) KEYS(__VA_ARGS__, \
    {"line", "The action's line, if not the one below the last.", POSITION(0), TO(line)})
#define DO(is_required) {"do", "The actions of the block.", TYPE(ACTIONS), .required = is_required}
#define OF {"of", "The function, if not the enclosing one.", TYPE(FUNCTION), TO(routine)}
#define FINALIZER {"finalizer", "A function that the collector calls before this ends.", \
    TYPE(FUNCTION), TO(finalizer)}
#define RESTARTS {"restarts", "Each signal makes the time start again from nothing.", \
    BOOLEAN(false), TO(spend.restarts)}
#define COMPILER_STEPS STEPS(COMPILE, OSR)
#define SWITCH_STEPS (STEPS(BODY, NATIVE) | STEPS(SWITCH, SWITCH))

const struct sim_verb_rule sim_verbs[SIM_END + 1] = {
    [SIM_WORK] = {
        VERB({"work", "Spends this long.", TYPE(DURATIONS), TO(duration_ns)},
             {"holds", "The locks of the C library that it holds meanwhile.",
              ONE_OF("nothing", "loader", "malloc", "both"), .what = "lock", TO(spend.holds)},
             RESTARTS),
        .also_in = SIM_ANYWHERE},
    [SIM_CALL] = {
        VERB({"call", "Calls this function.", TYPE(FUNCTION), TO(routine)},
             {"depth", "Stacks this many frames of it, and runs the body in the innermost.",
              NUMBER(1, SIM_MAX_CALL_DEPTH, 0), TO(call.depth)},
             {"tail", "The callee replaces the caller.", BOOLEAN(false), TO(call.tail)}),
        .finish = finish_call, .also_in = SIM_IN_INTERNAL, .validate = validate_call},
    [SIM_NATIVE] = {
        VERB({"native", "Calls C code of this name.", NAME("a native's name")},
             DO(false),
             {"exit", "frame builds an exit frame, fast only publishes an anchor, and none "
              "publishes nothing.", ONE_OF("frame", "fast", "none")},
             {"frame_pointer", "What the C code keeps in the frame pointer.",
              ONE_OF("kept", "junk")}),
        .finish = finish_native, .validate = validate_native},
    [SIM_GC] = {
        VERB({"gc", "Spends this long in the collector.", TYPE(DURATIONS), TO(duration_ns)},
             FINALIZER),
        .validate = validate_finalizer, .runtime_steps = STEPS(STATE, STATE)},
    [SIM_START] = {
        VERB({"start", "Starts a profile with this title.", NAME("a title"), TO(text)},
             {"interval", "Its own interval, rounded up to a multiple of the sampler's.",
              TYPE(INTERVAL), TO(start.interval_ns)},
             {"max_samples", "How many samples to list with their times.",
              NUMBER(0, UINT64_MAX, UINT64_MAX), TO(start.max_samples)}),
        .finish = finish_start, .cost = {.requests = 1, .starts = 1, .titles = 1}},
    [SIM_STOP] = {
        VERB({"stop", "Stops the profile with this title.", NAME("a title"), TO(text)})},
    [SIM_TAKE] = {
        VERB({"take", "Takes what this profile holds so far, and lets it go on.", NAME("a title"),
              TO(text)}),
        .cost = {.starts = 1}},
    [SIM_COMPILE] = {
        VERB({"compile", "Makes this function's code exist before it is called.", TYPE(FUNCTION),
              TO(routine)}),
        .validate = validate_managed,
        .add_cost = cost_of_code, .runtime_steps = COMPILER_STEPS, .compiles = true},
    [SIM_OPTIMIZE] = {
        VERB({"optimize", "Gives later calls of this function optimised code.", TYPE(FUNCTION),
              TO(routine)},
             {"inline", "The functions to inline.", TYPE(NAMES)},
             {"osr", "Also replaces the running frame.", BOOLEAN(false), TO(optimize.osr)}),
        .finish = finish_optimize, .validate = validate_optimize,
        .add_cost = cost_of_optimize, .runtime_steps = COMPILER_STEPS, .compiles = true},
    [SIM_DEOPT] = {
        VERB({"deopt", "Rebuilds optimised frames and discards their code, for this reason.",
              NAME("a reason"), TO(text)},
             OF,
             {"walkable", "Publishes an anchor while frames are rebuilt.", BOOLEAN(true),
              TO(deopt_walkable)},
             FINALIZER),
        .finish = finish_deopt, .validate = validate_finalizer,
        .cost = {.stack_passes = 1, .requests = 1, .code_changes = 1},
        .runtime_steps = COMPILER_STEPS},
    [SIM_BAILOUT] = {
        VERB({"bailout", "Makes a later optimize do nothing, for this reason.", NAME("a reason"),
              TO(text)},
             OF),
        .finish = finish_bailout, .validate = validate_function, .add_cost = cost_of_code},
    [SIM_MOVE] = {
        VERB({"move", "Relocates this function's code and patches its frames.", TYPE(FUNCTION),
              TO(routine)},
             {"others", "Whether other threads go on in the old copy, have their frames patched, "
              "are stopped for a collection too, or are parked by a signal.",
              ONE_OF("running", "patched", "stopped", "signalled"),
              .what = "way to treat other threads", TO(move_others)}),
        .validate = validate_managed,
        .cost.stack_passes = 1, .add_cost = cost_of_move, .runtime_steps = COMPILER_STEPS},
    [SIM_FREE] = {
        VERB({"free", "Discards this function's code when no frame uses it.", TYPE(FUNCTION),
              TO(routine)},
             {"announce", "Sends a code event.", BOOLEAN(true), TO(free_announced)}),
        .validate = validate_managed, .add_cost = cost_of_code, .runtime_steps = COMPILER_STEPS},
    [SIM_THROW] = {
        VERB({"throw", "Continues after the nearest enclosing try, for this reason.",
              NAME("a reason"), TO(text)}),
        .runtime_steps = STEPS(UNWIND, UNWIND)},
    [SIM_RESUME] = {
        VERB({"resume", "Runs this function as a coroutine, until it yields or returns.",
              TYPE(FUNCTION), TO(routine)}),
        .finish = finish_resume, .validate = validate_managed,
        .cost = {.steps = 40, .stack_passes = 1, .stacks = 32}, .runtime_steps = SWITCH_STEPS},
    [SIM_YIELD] = {
        VERB({"yield", "Suspends the innermost coroutine, if there is one.", ONE_OF("now"),
              .what = "time to yield"}),
        .cost = {.steps = 12, .yields = 1}, .runtime_steps = SWITCH_STEPS},
    [SIM_ALLOCATE] = {
        VERB({"allocate", "Allocates one object of this class.", NAME("a class"), TO(text)},
             {"bytes", "Its size.", NUMBER(0, UINT32_MAX, 16), TO(allocate.bytes)}),
        .finish = finish_allocate, .also_in = SIM_IN_CORRUPT, .add_cost = cost_of_allocate},
    [SIM_SAMPLE] = {
        VERB({"sample", "Takes a sample on demand.", ONE_OF("now"), .what = "time to sample"}),
        .also_in = SIM_IN_CORRUPT, .cost.requests = 1},
    [SIM_DUMP] = {
        VERB({"dump", "Dumps the stack, with C frames if native.", ONE_OF("managed", "native"),
              TO(dump.native)},
             {"reenter", "Asks for another dump from inside it.", BOOLEAN(false),
              TO(dump.reenter)}),
        .also_in = SIM_IN_CORRUPT, .cost.requests = 1},
    [SIM_LOG] = {
        VERB({"log", "Switches the raw tick log on or off.", TYPE(BOOLEAN), TO(on)}),
        .finish = finish_log, .add_cost = cost_of_log},
    [SIM_DRAIN] = {
        VERB({"drain", "Pauses or resumes the resolving of ticks.", ONE_OF("pause", "resume"),
              .what = "drain command", TO(on)}),
        .add_cost = cost_of_drain},
    [SIM_MEMORY] = {
        VERB({"memory", "While off, every allocation, thread and timer that the profiler asks for "
              "fails.", TYPE(BOOLEAN), TO(on)})},
    [SIM_SIGNAL] = {
        VERB({"signal", "Places extra signals: here, on the helper thread, here for the program's "
              "own handler, or at each step of the next run of steps of this kind.", TYPE(WORD), WORDS_OF(signal_times),
              .what = "step kind"},
             {"by", "How the program sends its own. With no vm.handler, the core takes one from "
              "raise or kill for a tick.",
              ONE_OF("setitimer", "timer", "raise", "kill", "sigqueue"), .what = "way to send",
              TO(signal.sender)}),
        .finish = finish_signal, .also_in = SIM_ANYWHERE,
        .cost.requests = 1, .add_cost = cost_of_signal},
    [SIM_REPEAT] = {
        VERB({"repeat", "Runs the block this many times.", NUMBER(0, UINT64_MAX, 0),
              TO(repeat_count)},
             DO(true)),
        .opens_block = true, .also_in = SIM_ANYWHERE},
    [SIM_IDLE] = {
        VERB({"idle", "Gives the idle notice, runs the block, waits this long and withdraws the "
              "notice.", TYPE(DURATIONS), TO(duration_ns)},
             DO(false), RESTARTS,
             {"announced", "Tells a profiler that can count a wait without signals.",
              BOOLEAN(false), TO(spend.announced)}),
        .opens_block = true, .validate = validate_idle, .runtime_steps = STEPS(STATE, STATE)},
    [SIM_TRY] = {
        VERB({"try", "Runs these actions and catches what they throw.", TYPE(ACTIONS)}),
        .opens_block = true},
    [SIM_TAG] = {
        VERB({"tag", "Runs the block under this user tag.", NAME("a tag"), TO(text)}, DO(true)),
        .opens_block = true, .finish = finish_tag},
    [SIM_CORRUPT] = {
        VERB({"corrupt", "Damages this word while the block runs.",
              ONE_OF("return-address", "saved-fp", "fp", "sp", "exit-fp", "entry-fp",
                     "saved-exit-fp"),
              .what = "word to corrupt", .fallback = UINT64_MAX, TO(corrupt.word)},
             {"with", "What the word holds meanwhile. loop is the frame's own address, stale one below "
              "sp, outer that of the frame two further out, last the stack's last word, and beyond "
              "the next.",
              ONE_OF("junk", "zero", "loop", "stale", "outer", "unaligned", "last", "beyond"),
              .what = "damage", TO(corrupt.damage)},
             DO(true)),
        .opens_block = true, .also_in = SIM_IN_CORRUPT, .validate = validate_corrupt},
    [SIM_STATE] = {
        VERB({"state", "Publishes this state while the block runs, whatever is true.",
              ONE_OF("embedder", "managed", "native"), TO(state)},
             DO(true)),
        .opens_block = true},
    [SIM_SET_CLOCK] = {
        VERB({"clock", "Sets the real-time clock back or forward.", ONE_OF("back", "forward"),
              .what = "direction", TO(clock.forward)},
             {"by", "How far.", TYPE(DURATION), .required = true, TO(clock.by_ns)})},
    [SIM_FORK] = {
        VERB({"fork", "Forks. The child runs these actions, and the parent skips them.",
              TYPE(ACTIONS)},
             {"then", "What the child does after them.", ONE_OF("exit", "exec"),
              .what = "ending", TO(fork_execs)},
             {"takes", "How long the call takes. Each signal restarts it.", TYPE(DURATIONS),
              TO(duration_ns)}),
        .opens_block = true, .cost = {.steps = SIM_STEPS_PER_FORK, .starts = 1, .titles = 1}},
    [SIM_EXEC] = {
        VERB({"exec", "Tries to execute another program, and goes on.", ONE_OF("fails"),
              .what = "outcome"})},
    [SIM_DISPLACE] = {
        VERB({"displace", "Works this long with a handler of the program's in the profiler's place.",
              TYPE(DURATIONS), TO(duration_ns)},
             {"chains", "That handler goes on to call the profiler's, if that has SA_SIGINFO.", BOOLEAN(false),
              TO(displace_chains)})},
    [SIM_END] = {KEYS({.name = "end"})},
};
/* clang-format on */

const struct sim_key *sim_verb_keys(enum sim_verb verb)
{
    return sim_verbs[verb].keys;
}

const char *sim_verb_name(enum sim_verb verb)
{
    return sim_verbs[verb].keys->name;
}
