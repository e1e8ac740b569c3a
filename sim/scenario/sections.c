/* The keys at the top of a scenario, and the sections that set up the machine. */
#include "routines.h"

#include <inttypes.h>

enum {
    LANGUAGE_VERSION = 1
};

#define TO(member) FIELD(struct sim_scenario, member)
#define PLACE_TO(member) .place_offset = offsetof(struct sim_scenario, member)

static const struct sim_key sampler_keys[] = {
    {"interval", "The time between ticks.", TYPE(INTERVAL), .fallback = 1000000,
     TO(sampler.interval_ns)},
    {"jitter", "Each timer of the profiler is late by up to this much.", TYPE(DURATION),
     TO(sampler.jitter_ns)},
    {"latency", "The delay between raising a signal and delivering it.", TYPE(DURATION),
     TO(sampler.latency_ns)},
    {"granularity", "Timers wait for the next multiple of this.", TYPE(DURATION),
     TO(sampler.granularity_ns)},
    {"clock", "Which time the sampler follows.", ONE_OF("wall", "cpu"), TO(sampler.cpu_clock)},
    {"target", "Which busy thread gets a CPU-time signal for the process.", ONE_OF("any", "first"),
     TO(sampler.signal_first)},
    {"delivery", "safepoint holds a signal until a function entry or a loop's back edge.",
     ONE_OF("anywhere", "safepoint"), TO(sampler.safepoints)},
    {0}};

static const struct sim_key profiler_keys[] = {
    {"name", "The profiler under test, such as core or naive.", NAME("a profiler's name"),
     TO(profiler.name), PLACE_TO(profiler.name_place)},
    {"max_depth", "The frames kept in a sample.", NUMBER(1, SIM_MAX_SAMPLE_DEPTH, 1024),
     TO(profiler.max_depth)},
    {"ring", "The slots in the tick ring.", NUMBER(1, SIM_MAX_RING, SIM_USUAL_RING),
     TO(profiler.ring)},
    {"stack_bytes",
     "How much of the stack a tick copies, if not as much as the VM's shape needs. With 0 there is "
     "no copy, and under own-stack the core then shows only interpreted frames.",
     NUMBER(0, SIM_MAX_STACK_COPY, UINT64_MAX), TO(profiler.stack_bytes)},
    {"timer", "Asks for ticks from kernel timers, and not from a thread.", BOOLEAN(false),
     TO(profiler.by_timer)},
    {"walker", "How stacks are walked.", ONE_OF("auto", "native", "pc-only"), TO(profiler.walker)},
    {"lines", "caller also tells nodes apart by the line that called them.",
     ONE_OF("leaf", "caller"), .what = "line mode", TO(profiler.caller_lines)},
    {"check_races", "Turns on the check data-race, which makes a run slower.", BOOLEAN(false),
     TO(profiler.check_races)},
    {"allocations", "The classes whose allocations are traced, if not all.", TYPE(NAMES)},
    {0}};

#define PRICE(kind, name) \
    {name, "The price of each " name " step.", TYPE(DURATION), TO(vm.price_ns[kind])},
static const struct sim_key price_keys[] = {
    {"step", "The price of every kind not given.", TYPE(DURATION)}, SIM_STEP_KINDS(PRICE){0}};

static const struct sim_key vm_keys[] = {
    {"interpreter", "Where interpreted frames live, if functions start in an interpreter.",
     ONE_OF("none", "machine-stack", "own-stack"), TO(vm.interpreter)},
    {"frames", "With sp, code keeps no frame pointer.", ONE_OF("fp", "sp"), .what = "kind of frame",
     TO(vm.no_frame_pointer)},
    {"unwind_tables", "All code has .eh_frame data.", BOOLEAN(false), TO(vm.unwind_tables)},
    {"helper", "Adds a helper thread that writes the VM's heap.", BOOLEAN(false), TO(vm.helper)},
    {"code", "packed leaves no gap between one piece of code and the next, and joins free blocks.",
     ONE_OF("spaced", "packed"), .what = "code layout", TO(vm.packed)},
    {"handler", "The handler that the program already has for the sampling signal.",
     ONE_OF("none", "plain", "siginfo"), .what = "kind of handler", TO(vm.handler)},
    {"natives", "unannounced sends no events for C code, if the profiler can look it up.",
     ONE_OF("announced", "unannounced"), .what = "way to tell of natives",
     TO(vm.unannounced_natives)},
    {"entry_frames", "private publishes no entry or exit frame, if the profiler can do without.",
     ONE_OF("published", "private"), .what = "way to keep entry frames", TO(vm.no_entry_frames)},
    {"teardown",
     "abrupt destroys an isolate with its profiles running, if the profiler can bear it.",
     ONE_OF("orderly", "abrupt"), TO(vm.abrupt_teardown)},
    {"prices", "The time that a step takes.", TYPE(SECTION), .keys = price_keys},
    {0}};

static const struct sim_key hunt_keys[] = {
    {"strategy", "How schedules are chosen.", TYPE(WORD), WORDS_OF(sim_strategy_names),
     TO(hunt.strategy)},
    {"bound", "The most preemptions, for exhaustive.", NUMBER(0, SIM_MAX_BOUND, SIM_DEFAULT_BOUND),
     TO(hunt.bound)},
    {"seed", "The source of the schedules, if not the scenario's seed.",
     NUMBER(0, UINT64_MAX, UINT64_MAX), TO(hunt.seed)},
    {"runs", "The most runs.", NUMBER(1, 1000000000, 2000), TO(hunt.runs)},
    {"blocks", "Basic blocks are points too, in a build that has them.", BOOLEAN(false),
     TO(hunt.blocks)},
    {"memory", "With c11, an atomic load may see an older store.", ONE_OF("c11", "sc"),
     TO(hunt.sequential)},
    {"faults", "Injects spurious wake-ups, EINTR and refused resources.", BOOLEAN(true),
     TO(hunt.injects)},
    {"token", "A schedule to replay in place of the hunt.", NAME("a token"), TO(hunt.token),
     PLACE_TO(hunt.token_place)},
    {0}};

static const struct sim_key scenario_keys[] = {
    {"version", "The language's version.", NUMBER(1, LANGUAGE_VERSION, LANGUAGE_VERSION)},
    {"about", "What the scenario shows.", TYPE(TEXT), TO(about)},
    {"seed", "The source of every random choice.", NUMBER(0, UINT64_MAX, 1), TO(seed)},
    {"sampler", "When ticks fall, and how their signals arrive.", TYPE(SECTION),
     .keys = sampler_keys},
    {"profiler", "The profiler under test: its name, or its settings.", TYPE(SECTION),
     .keys = profiler_keys, .has_short_form = true},
    {"vm", "The simulated VM.", TYPE(SECTION), .keys = vm_keys},
    {"functions", "The functions, by name.", TYPE(BY_NAME), .keys = &sim_function_key},
    {"isolates", "The isolates, by name.", TYPE(BY_NAME), .keys = &sim_isolate_key,
     .required = true},
    {"expect", "The expectations that profsim check holds a run to.", TYPE(EXPECTATIONS)},
    {"hunt", "Makes profsim check explore schedules too.", TYPE(SECTION), .keys = hunt_keys},
    {0}};

const struct sim_key sim_scenario_key = {
    "profsim scenario", "What a simulated VM runs, and what its profile must show.", TYPE(SECTION),
    .keys = scenario_keys, .required = true};

const char *sim_section_of(const char *key)
{
    if (sim_find_key(sampler_keys, key))
        return "sampler";
    if (sim_find_key(vm_keys, key))
        return "vm";
    return sim_find_key(profiler_keys, key) ? "profiler" : NULL;
}

/* A newer file is not read further: its other errors would only be noise. */
static bool validate_version(struct sim_loader *loader, const struct sim_node *node)
{
    static const struct sim_key any = {NUMBER(1, UINT64_MAX, LANGUAGE_VERSION)};
    uint64_t version = sim_read_value(loader, node, &any).number;

    if (node && version > LANGUAGE_VERSION)
        sim_error(loader, node->place,
                  "version %" PRIu64 " needs a newer profsim; this one reads version %d", version,
                  LANGUAGE_VERSION);
    return version == LANGUAGE_VERSION;
}

static void finish_profiler(struct sim_loader *loader, const struct sim_node *node)
{
    const struct sim_scenario *scenario = loader->scenario;
    const struct sim_node *ring = sim_node_find(node, "ring");
    const struct sim_node *classes = sim_node_find(node, "allocations");
    uint32_t count = sim_read_list(loader, classes, "a list of classes");

    if (ring &&
        (uint64_t)scenario->profiler.ring * scenario->profiler.max_depth > SIM_MAX_RING_FRAMES)
        sim_error(loader, ring->place, "ring x max_depth exceeds the limit of %d frames",
                  SIM_MAX_RING_FRAMES);
    if (ring && scenario->profiler.stack_bytes != UINT64_MAX &&
        scenario->profiler.ring * scenario->profiler.stack_bytes > SIM_MAX_RING_BYTES)
        sim_error(loader, ring->place, "ring x stack_bytes exceeds the limit of %d bytes",
                  SIM_MAX_RING_BYTES);
    loader->traces_all_classes = !classes;
    for (uint32_t i = 0; classes && i < count; i++)
        if (sim_peek_text(loader, &classes->items[i], "a class"))
            sim_names_add(&loader->traced_classes, classes->items[i].text);
}

static void finish_prices(struct sim_loader *loader, const struct sim_node *node)
{
    uint64_t step_ns = sim_read_value(loader, sim_node_find(node, "step"), price_keys).number;

    for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++)
        if (!sim_node_find(node, sim_step_names[kind]))
            loader->scenario->vm.price_ns[kind] = step_ns;
}

void sim_read_sections(struct sim_loader *loader, const struct sim_node *root)
{
    struct sim_scenario *scenario = loader->scenario;
    const struct sim_node *hunt = sim_node_find(root, "hunt");

    if (!validate_version(loader, sim_node_find(root, "version")))
        return;
    sim_read_into(loader, root, &sim_scenario_key, scenario);
    finish_profiler(loader, sim_node_find(root, "profiler"));
    finish_prices(loader, sim_node_find(sim_node_find(root, "vm"), "prices"));
    if (!hunt)
        scenario->hunt = (__typeof__(scenario->hunt)){0};
    else if (!sim_node_find(hunt, "seed"))
        scenario->hunt.seed = scenario->seed;
    sim_read_routines(loader, root);
    sim_read_expectations(loader, sim_node_find(root, "expect"));
}
