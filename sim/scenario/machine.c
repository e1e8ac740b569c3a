/* The sections that set up the machine: sampler, profiler, vm and hunt. */
#include "values.h"

enum {
    DEFAULT_INTERVAL_NS = 1000000,
    DEFAULT_MAX_DEPTH = 1024,
    DEFAULT_RING = 64,
    DEFAULT_HUNT_RUNS = 2000,
    MAX_HUNT_RUNS = 1000000000,
};

static const char *const sampler_keys[] = {"interval", "jitter", "latency", "granularity",
                                           "clock",    "target", "delivery"};
static const char *const profiler_keys[] = {"name",   "max_depth", "ring",
                                            "walker", "lines",     "allocations"};

const char *sim_section_of(const char *key)
{
    if (sim_words_find(SIM_WORDS_OF(sampler_keys), key) != SIM_NO_NAME)
        return "sampler";
    return sim_words_find(SIM_WORDS_OF(profiler_keys), key) != SIM_NO_NAME ? "profiler" : NULL;
}

static unsigned read_option(struct sim_loader *loader, const struct sim_node *section,
                            const char *key, struct sim_words choices)
{
    return sim_read_choice(loader, sim_node_find(section, key), key, choices);
}

static void read_sampler(struct sim_loader *loader, const struct sim_node *node)
{
    __typeof__(loader->scenario->sampler) *sampler = &loader->scenario->sampler;

    sim_validate_keys(loader, node, SIM_WORDS_OF(sampler_keys));
    sampler->interval_ns =
        sim_read_interval(loader, sim_node_find(node, "interval"), DEFAULT_INTERVAL_NS);
    sampler->jitter_ns = sim_read_duration(loader, sim_node_find(node, "jitter"), 0);
    sampler->latency_ns = sim_read_duration(loader, sim_node_find(node, "latency"), 0);
    sampler->granularity_ns = sim_read_duration(loader, sim_node_find(node, "granularity"), 0);
    sampler->cpu_clock = read_option(loader, node, "clock", SIM_WORDS("wall", "cpu"));
    sampler->signal_first = read_option(loader, node, "target", SIM_WORDS("any", "first"));
    sampler->safepoints = read_option(loader, node, "delivery", SIM_WORDS("anywhere", "safepoint"));
}

static void read_traced_classes(struct sim_loader *loader, const struct sim_node *list)
{
    uint32_t count = sim_read_list(loader, list, "a list of classes");

    loader->traces_all_classes = !list;
    for (uint32_t i = 0; list && i < count; i++)
        if (sim_peek_text(loader, &list->items[i], "a class"))
            sim_names_add(&loader->traced_classes, list->items[i].text);
}

static void read_profiler(struct sim_loader *loader, const struct sim_node *node)
{
    __typeof__(loader->scenario->profiler) *profiler = &loader->scenario->profiler;
    bool short_form = node && node->kind == SIM_NODE_SCALAR && !sim_node_is_blank(node);
    const struct sim_node *name = short_form ? node : sim_node_find(node, "name");
    const struct sim_node *ring = sim_node_find(node, "ring");

    if (!short_form)
        sim_validate_keys(loader, node, SIM_WORDS_OF(profiler_keys));
    profiler->name = sim_read_text(loader, name, "a profiler's name");
    if (name)
        profiler->name_place = name->place;
    profiler->max_depth = (uint32_t)sim_read_number(loader, sim_node_find(node, "max_depth"), 1,
                                                    SIM_MAX_SAMPLE_DEPTH, DEFAULT_MAX_DEPTH);
    profiler->ring = (uint32_t)sim_read_number(loader, ring, 1, SIM_MAX_RING, DEFAULT_RING);
    if (ring && (uint64_t)profiler->ring * profiler->max_depth > SIM_MAX_RING_FRAMES)
        sim_error(loader, ring->place, "ring x max_depth exceeds the limit of %d frames",
                  SIM_MAX_RING_FRAMES);
    profiler->walker = read_option(loader, node, "walker", SIM_WORDS("auto", "native", "pc-only"));
    profiler->caller_lines = sim_read_choice(loader, sim_node_find(node, "lines"), "line mode",
                                             SIM_WORDS("leaf", "caller"));
    read_traced_classes(loader, sim_node_find(node, "allocations"));
}

static void read_vm(struct sim_loader *loader, const struct sim_node *node)
{
    static const char *const price_keys[] = {"step", SIM_STEP_KINDS(SIM_STEP_NAME)};
    const struct sim_node *prices = sim_node_find(node, "prices");

    sim_validate_keys(loader, node, SIM_WORDS("helper", "prices"));
    loader->scenario->vm.helper = sim_read_bool(loader, sim_node_find(node, "helper"), false);
    sim_validate_keys(loader, prices, SIM_WORDS_OF(price_keys));

    uint64_t step_ns = sim_read_duration(loader, sim_node_find(prices, "step"), 0);
    for (size_t kind = 0; kind < SIM_STEP_KIND_COUNT; kind++)
        loader->scenario->vm.price_ns[kind] =
            sim_read_duration(loader, sim_node_find(prices, sim_step_names[kind]), step_ns);
}

static void read_hunt(struct sim_loader *loader, const struct sim_node *node)
{
    __typeof__(loader->scenario->hunt) *hunt = &loader->scenario->hunt;
    const struct sim_node *token = sim_node_find(node, "token");

    if (!node)
        return;
    sim_validate_keys(loader, node,
                      SIM_WORDS("strategy", "bound", "seed", "runs", "blocks", "faults", "token"));
    hunt->strategy = read_option(loader, node, "strategy", SIM_WORDS_OF(sim_strategy_names));
    hunt->bound =
        sim_read_number(loader, sim_node_find(node, "bound"), 0, SIM_MAX_BOUND, SIM_DEFAULT_BOUND);
    hunt->seed =
        sim_read_number(loader, sim_node_find(node, "seed"), 0, UINT64_MAX, loader->scenario->seed);
    hunt->runs =
        sim_read_number(loader, sim_node_find(node, "runs"), 1, MAX_HUNT_RUNS, DEFAULT_HUNT_RUNS);
    hunt->blocks = sim_read_bool(loader, sim_node_find(node, "blocks"), false);
    hunt->faults = sim_read_bool(loader, sim_node_find(node, "faults"), true);
    hunt->token = sim_read_text(loader, token, "a token");
    if (token)
        hunt->token_place = token->place;
}

void sim_read_machine(struct sim_loader *loader, const struct sim_node *root)
{
    read_sampler(loader, sim_node_find(root, "sampler"));
    read_profiler(loader, sim_node_find(root, "profiler"));
    read_vm(loader, sim_node_find(root, "vm"));
    read_hunt(loader, sim_node_find(root, "hunt"));
}
