/* Small random scenarios that use every verb. They are valid by construction: a function calls only
 * later ones, and each verb is offered only where it may stand. */
#include "explore/hunt/hunt.h"

#include <ctype.h>
#include <string.h>

enum {
    FUNCTIONS = 4,
    NESTING_MAX = 2,
    WIDTH = 36 /* more than a table is likely to start with */
};

enum where {
    IN_SCRIPT = 1,
    IN_FUNCTION = 2,
    IN_NATIVE = 4,
    ANYWHERE = IN_SCRIPT | IN_FUNCTION | IN_NATIVE,
};

struct generator {
    struct sim_text *out;
    struct sim_random random;
    const struct profsim_adapter *adapter;
    bool starts, forks;
    unsigned first_callee, nesting;
};

/* In a pattern, (a|b) is one of its parts, and a capital stands for a row of this table, or for:
 *   F  any function                    C  a function that may be called
 *   B  a block of actions              N  the same, inside a native
 * A row is left out unless the adapter has its claim or its shape, and so is an action with such a
 * capital. */
static const struct abbreviation {
    const char *pattern;
    unsigned claims, shapes;
} abbreviations['Z' + 1] = {
    ['D'] = {.pattern = "(100us|250us|500us|500us|1ms|1ms|2ms|100us..900us)"},
    ['U'] = {"(|||||||unwind_table: missing, )", .claims = PROFSIM_UNWIND_TABLES},
    ['R'] = {"(|||||||frame_rules: (missing|wrong), )", .shapes = PROFSIM_BAD_FRAME_RULES},
    ['M'] = {", interpreter: machine-stack", .shapes = PROFSIM_MACHINE_STACK},
    ['O'] = {", interpreter: own-stack", .shapes = PROFSIM_OWN_STACK},
    ['W'] = {"(||, frames: sp)", .shapes = PROFSIM_NO_FRAME_POINTER},
    ['E'] = {"(||||, entry_frames: private)", .claims = PROFSIM_NO_ENTRY_FRAMES},
    ['K'] = {"(resume: (F|C|task|task)|resume: task|yield: now)", .shapes = PROFSIM_COROUTINES},
    ['Z'] = {"finalizer: C", .shapes = PROFSIM_FINALIZERS},
    ['V'] = {"state: (embedder|managed|native)", .shapes = PROFSIM_WRONG_STATES},
    ['X'] = {"", .shapes = PROFSIM_PROCESS},
    ['A'] = {", announced: true", .claims = PROFSIM_DOES_NO_HARM},
    ['H'] = {"(signal: program, by: (setitimer|timer|raise|kill|sigqueue)|exec: fails|"
             "displace: D(|, chains: true)|move: F, others: signalled)",
             .claims = PROFSIM_DOES_NO_HARM},
    ['T'] = {"(||\n        ending: abrupt)", .claims = PROFSIM_DOES_NO_HARM},
};

static const struct {
    unsigned weight;
    enum where where;
    const char *pattern;
} actions[] = {
    {14, ANYWHERE, "work: D"},
    {16, ANYWHERE, "call: C"},
    {2, ANYWHERE, "call: C, depth: (2|3|7)"},
    {2, ANYWHERE, "call: (stub|builtin|tail)"},
    {1, ANYWHERE, "call: (leaf, depth: 40|wide)"},
    {2, ANYWHERE, "repeat: (0|2|2|3), do: B"},
    {1, ANYWHERE, "gc: D"},
    {5, ANYWHERE, "K"},
    {1, ANYWHERE, "gc: D, Z"},
    {1, IN_FUNCTION, "deopt: map, Z"},
    {3, IN_FUNCTION | IN_NATIVE, "native: (read|sort), (|frame_pointer: junk, )do: N"},
    {1, IN_FUNCTION | IN_NATIVE,
     "native: fast, exit: (fast|none), (|frame_pointer: junk, )do: [{work: D}]"},
    {1, IN_NATIVE, "call: internal"},
    {2, IN_SCRIPT | IN_NATIVE, "idle: D(|, do: [{call: C}])"},
    {1, IN_SCRIPT | IN_NATIVE, "idle: DA"},
    {2, ANYWHERE, "H"},
    {5, ANYWHERE, "start: (a|b|c)(||, interval: 2ms|, max_samples: 1)"},
    {4, ANYWHERE, "stop: (a|b|c)"},
    {1, ANYWHERE, "take: (a|b|one)"},
    {3, ANYWHERE, "log: (on|off)"},
    {1, ANYWHERE, "drain: (pause|resume)"},
    {1, ANYWHERE, "memory: (off|on|on)"},
    {5, ANYWHERE, "optimize: F, inline: [F, F, f3](|, osr: true)"},
    {3, IN_FUNCTION | IN_NATIVE, "deopt: (map|overflow)(||, walkable: false)"},
    {1, ANYWHERE, "deopt: dependency, of: F"},
    {1, ANYWHERE, "(compile: F|bailout: eval, of: F)"},
    {3, ANYWHERE, "move: F(||, others: patched|, others: stopped)"},
    {3, ANYWHERE, "free: F(||, announce: false)"},
    {1, ANYWHERE, "try: [{call: C}, (|{optimize: thrower, inline: [deeper]}, ){call: thrower}]"},
    {1, ANYWHERE, "tag: (red|green), do: B"},
    {1, ANYWHERE, "clock: (back|forward), by: (300us|5ms|1s)X"},
    {1, ANYWHERE, "(work: D, holds: (malloc|loader|both)|work: 100us, restarts: true)X"},
    {4, ANYWHERE, "fork: (B|B|[{work: D}], then: exec)(||, takes: 100us)X"},
    {1, ANYWHERE, "V, do: B"},
    {2, ANYWHERE, "(allocate: (Point|Line)|sample: now|dump: (managed|native)(|, reenter: true))"},
    {2, ANYWHERE, "signal: (now|prologue|epilogue|exit-frame|entry-frame|deopt|move|unwind)"},
    {1, IN_FUNCTION,
     "corrupt: (return-address|saved-fp|fp|sp|entry-fp|saved-exit-fp), "
     "with: (junk|zero|loop|stale|outer|unaligned|last|beyond), do: [{work: D}]"},
    {1, IN_NATIVE,
     "corrupt: (exit-fp|exit-fp|fp|sp), "
     "with: (junk|zero|loop|stale|outer|unaligned), do: [{work: D}]"},
};

static unsigned draw(struct generator *generator, unsigned bound)
{
    return (unsigned)sim_random_below(&generator->random, bound);
}

static void add_block(struct generator *generator, enum where where, unsigned most);

/* Returns the `|` or `)` that ends the part at which `at` stands. */
static const char *end_of_part(const char *at)
{
    for (unsigned open = 0; open > 0 || (*at != '|' && *at != ')'); at++)
        open += *at == '(' ? 1 : *at == ')' ? -1u : 0;
    return at;
}

static void expand(struct generator *generator, const char *at, const char *end, enum where where);

/* Expands one part of the group that opens at `at`, and returns where that closes. */
static const char *expand_group(struct generator *generator, const char *at, enum where where)
{
    const char *parts[16];
    unsigned count = 0;

    do {
        parts[count++] = at + 1;
        at = end_of_part(at + 1);
    } while (*at == '|');

    const char *part = parts[draw(generator, count)];
    expand(generator, part, end_of_part(part), where);
    return at;
}

static void add_callee(struct generator *generator)
{
    unsigned first = generator->first_callee;

    if (first < FUNCTIONS)
        sim_text_printf(generator->out, "f%u", first + draw(generator, FUNCTIONS - first));
    else
        sim_text_add(generator->out, "leaf");
}

static bool is_claimed(const struct generator *generator, char letter)
{
    const struct abbreviation *row = &abbreviations[isupper(letter) ? letter : 0];

    return !(row->claims & ~generator->adapter->claims) &&
           !(row->shapes & ~generator->adapter->shapes);
}

/* `end` may be NULL for the end of the string. */
static void expand(struct generator *generator, const char *at, const char *end, enum where where)
{
    for (; *at && at != end; at++) {
        if (*at == '(')
            at = expand_group(generator, at, where);
        else if (*at == 'F')
            sim_text_printf(generator->out, "f%u", draw(generator, FUNCTIONS));
        else if (*at == 'C')
            add_callee(generator);
        else if (*at == 'B' || *at == 'N')
            add_block(generator, *at == 'N' ? IN_NATIVE : where, 3);
        else if (!isupper(*at) || !abbreviations[(int)*at].pattern)
            sim_text_append(generator->out, at, 1);
        else if (is_claimed(generator, *at))
            expand(generator, abbreviations[(int)*at].pattern, NULL, where);
    }
}

static bool may_stand(const struct generator *generator, const char *pattern)
{
    if (generator->nesting > NESTING_MAX && strpbrk(pattern, "BN"))
        return false;
    for (const char *at = pattern; *at; at++)
        if (!is_claimed(generator, *at))
            return false;
    /* libgcc trusts the stack, so every hunt would end in the same crash. */
    if (generator->adapter->claims & PROFSIM_UNWIND_TABLES && strncmp(pattern, "corrupt", 7) == 0)
        return false;
    if (strncmp(pattern, "fork", 4) == 0)
        return generator->forks;
    return generator->starts || strncmp(pattern, "start", 5) != 0;
}

static void add_action(struct generator *generator, enum where where)
{
    const char *chosen = NULL;
    unsigned total = 0;

    for (size_t i = 0; i < SIM_COUNT(actions); i++) {
        if (!(actions[i].where & where) || !may_stand(generator, actions[i].pattern))
            continue;
        total += actions[i].weight;
        if (draw(generator, total) < actions[i].weight)
            chosen = actions[i].pattern;
    }
    sim_text_add(generator->out, "{");
    expand(generator, chosen ? chosen : actions[0].pattern, NULL, where);
    sim_text_add(generator->out, "}");
}

static void add_block(struct generator *generator, enum where where, unsigned most)
{
    generator->nesting++;
    sim_text_add(generator->out, "[");
    if (where == IN_SCRIPT && generator->nesting == 1 && generator->starts)
        expand(generator, "({start: a}, |{start: b}, |{log: on}, |)", NULL, where);
    for (unsigned i = 0, count = 1 + draw(generator, most); i < count; i++) {
        sim_text_add(generator->out, i ? ", " : "");
        add_action(generator, where);
    }
    sim_text_add(generator->out, "]");
    generator->nesting--;
}

static void add_isolate(struct generator *generator, const char *name)
{
    static const char *const threads[] = {"\n    threads:\n      second:", "\n      third:"};

    sim_text_printf(generator->out, "  %s:\n", name);
    expand(generator, "(|||    after: 700us\n)    body: ", NULL, IN_SCRIPT);
    add_block(generator, IN_SCRIPT, 8);
    for (unsigned i = 0; i < SIM_COUNT(threads) && draw(generator, i ? 2 : 3) == 0; i++) {
        sim_text_add(generator->out, threads[i]);
        /* In the core's table, three of these want the last slot, and the fourth the first. */
        expand(generator,
               "(|\n        handle: (5792|11584|17376|17497))T"
               "\n        after: (0ms|0ms|1ms|300us)\n        body: ",
               NULL, IN_SCRIPT);
        add_block(generator, IN_SCRIPT, 5);
    }
    sim_text_add(generator->out, "\n");
}

/* In a few scenarios it has enough natives to make a profiler's tables grow. */
static void add_wide(struct generator *generator)
{
    sim_text_add(generator->out, "  wide: [{work: 100us}");
    for (unsigned i = 0, count = draw(generator, 8) ? 0 : WIDTH; i < count; i++)
        sim_text_printf(generator->out, ", {native: n%u, do: [{signal: now}]}", i);
    sim_text_add(generator->out, "]\n");
}

void generate_scenario(struct sim_text *out, uint64_t seed, uint64_t number,
                       const struct profsim_adapter *adapter)
{
    static const char head[] =
        "sampler: {interval: (1ms|1ms|500us)(||, jitter: 300us)(||, latency: (10us|400us|1500us))"
        "(|||||, granularity: 2ms)(|||||, clock: cpu)(|||||||, delivery: safepoint)}\n"
        "profiler: {max_depth: (64|64|64|3), ring: (64|8|2|1)(||||, walker: "
        "(native|native|pc-only))"
        "(||, lines: caller)(|||||, timer: true)(|||||||, stack_bytes: (60|200|500))}\n"
        "vm: {helper: (false|false|true)(||||, prices: {step: 20us})(|, code: packed)"
        "(||, natives: unannounced)(|||, handler: (plain|siginfo))"
        "(|||||, teardown: abrupt)(||M|O)WE}\n"
        "functions:\n"
        "  leaf: {UR(|||bailout: too big, )body: [{work: D}]}\n"
        "  stub: {kind: stub, body: [{work: D}]}\n"
        "  builtin: {URkind: builtin, body: [{call: stub}]}\n"
        "  internal: {kind: internal, body: [{work: D}]}\n"
        "  task: [{work: D}, ({yield: now}|{native: wait, do: [{yield: now}]}), {call: f3}]\n"
        "  tail: [{work: 100us}, {call: leaf, tail: true}]\n"
        "  thrower: [({call: deeper}|{native: each, do: [{call: deeper}]})]\n"
        "  deeper: [{work: 100us}, (|{deopt: map}, ){throw: error}]\n";
    struct generator generator = {.out = out,
                                  .adapter = adapter,
                                  .random = sim_random_stream(seed, SIM_FOR_SCENARIOS, number)};

    generator.starts = draw(&generator, 3) > 0;
    generator.forks = draw(&generator, 12) == 0; /* One costs as much as several runs. */
    expand(&generator, head, NULL, IN_SCRIPT);
    add_wide(&generator);
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        generator.first_callee = i + 1;
        sim_text_printf(out, "  f%u: ", i);
        add_block(&generator, IN_FUNCTION, 5);
        sim_text_add(out, "\n");
    }
    generator.first_callee = 0;
    sim_text_add(out, "isolates:\n");
    add_isolate(&generator, "one");
    if (draw(&generator, 3) == 0)
        add_isolate(&generator, "two");
}
