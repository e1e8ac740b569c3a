#include "resolver.h"

#include <string.h>

struct pass {
    struct prof_resolver *resolver;
    const struct prof_tick *tick; /* NULL for a recorded one */
    const struct prof_code_tables *sought;
    struct prof_resolution *resolution;
    size_t depth;
};

static inline struct prof_cache_set *cache_set(const struct prof_resolver *resolver,
                                               uintptr_t address)
{
    uint64_t high_bits = prof_hash_mix(0, address) >> 32;

    return &resolver->cache[high_bits * resolver->cache_sets >> 32];
}

static inline const struct prof_site *cached_site(const struct prof_cached_site *pair,
                                                  uintptr_t address, uint64_t epoch)
{
    const struct prof_cached_site *cached = pair[0].address == address ? &pair[0] : &pair[1];

    return cached->address == address && cached->epoch == epoch ? &cached->site : NULL;
}

static inline uint64_t epoch_of(const struct prof_resolver *resolver)
{
    return resolver->map->removals + 1;
}

static const struct prof_site *find_site(struct prof_resolver *resolver, uintptr_t address)
{
    struct prof_cache_set *set = cache_set(resolver, address);
    uint64_t unmapped_epoch = resolver->map->insertions + 1;
    const struct prof_code_range *code =
        set->unmapped == address && set->unmapped_epoch == unmapped_epoch
            ? NULL
            : prof_code_map_overlapping(resolver->map, address, 1);

    if (!code) {
        set->unmapped = address;
        set->unmapped_epoch = unmapped_epoch;
        return prof_natives_site(&resolver->natives, address);
    }
    set->pair[1] = set->pair[0];
    set->pair[0] = (struct prof_cached_site){
        address, epoch_of(resolver), prof_code_tables_site(code->tables, address - code->start)};
    return &set->pair[0].site;
}

static inline const struct prof_site *site_at(struct prof_resolver *resolver, uintptr_t address)
{
    const struct prof_site *site =
        cached_site(cache_set(resolver, address)->pair, address, epoch_of(resolver));

    return site ? site : find_site(resolver, address);
}

const struct prof_site *prof_resolver_site(struct prof_resolver *resolver, uintptr_t address)
{
    return site_at(resolver, address);
}

enum prof_end prof_resolver_name(struct prof_resolver *resolver, const struct prof_own_frame *frame,
                                 uintptr_t *address)
{
    if (resolver->named_count == resolver->max_depth)
        return PROF_END_DEPTH;

    struct prof_symbol *symbol = prof_function_is_valid(frame->function)
                                     ? prof_functions_intern(resolver->functions, frame->function)
                                     : NULL;
    if (!symbol)
        return PROF_END_FRAME;

    struct prof_frame *named = &resolver->named[resolver->named_count++];
    *named = (struct prof_frame){.function = &symbol->function, .line = frame->line};
    *address = (uintptr_t)named;
    return PROF_END_COMPLETE;
}

void prof_resolver_forget_names(struct prof_resolver *resolver)
{
    while (resolver->named_count > 0)
        prof_functions_release(resolver->functions,
                               prof_symbol_of(resolver->named[--resolver->named_count].function));
}

/* Returns NULL for any address but one from prof_resolver_name. */
static inline const struct prof_frame *named_at(const struct prof_resolver *resolver,
                                                uintptr_t address)
{
    size_t index = (address - (uintptr_t)resolver->named) / sizeof *resolver->named;

    return index < resolver->named_count ? &resolver->named[index] : NULL;
}

/* A call may be the last instruction of its code or inlined range, so look inside the call. */
static inline const struct prof_site *site_of(const struct pass *pass, uintptr_t address,
                                              enum prof_role role)
{
    return site_at(pass->resolver, address - prof_role_follows_call(role));
}

static inline const struct prof_symbol *owner_of(const struct prof_code_tables *tables)
{
    return tables->inlinees[0].symbol;
}

static inline void note_last(const struct prof_site *site, const struct prof_code_tables **last)
{
    if (owner_of(site->tables)->function.kind != PROF_HIDDEN)
        *last = site->tables;
}

/* ---- Steps. Each returns false when the stack ends, having said why. ---- */

static bool cut(const struct pass *pass, enum prof_end end)
{
    pass->resolution->end = end;
    return false;
}

static inline bool add_frame(struct pass *pass, struct prof_frame frame)
{
    if (frame.function->kind == PROF_HIDDEN)
        return true;
    if (pass->depth == pass->resolver->max_depth)
        return cut(pass, PROF_END_DEPTH);
    pass->resolver->frames[pass->depth++] = frame;
    return true;
}

static inline bool add_frames(struct pass *pass, const struct prof_site *site)
{
    int32_t line = site->line;

    if (site->frame->interprets) /* Only a walk by frame rules can tell what it runs. */
        return cut(pass, PROF_END_FRAME);
    for (uint32_t id = site->inline_id;;) {
        const struct prof_inlinee *inlinee = &site->tables->inlinees[id];
        const struct prof_function *function = &inlinee->symbol->function;

        if (!add_frame(pass,
                       (struct prof_frame){.function = function, .line = line, .inlined = id != 0}))
            return false;
        if (id == 0)
            break;
        line = inlinee->call_line;
        id = inlinee->caller_id;
    }
    if (pass->sought && site->tables == pass->sought && pass->resolution->sought_depth == 0)
        pass->resolution->sought_depth = pass->depth;
    return true;
}

/* For code whose frame a chain of frame pointers cannot be trusted to pass. */
static bool end_at(const struct pass *pass, enum prof_frame_rule rule)
{
    bool whole = rule == PROF_FRAME_OUTERMOST && pass->tick->open_ended;

    return cut(pass, whole ? PROF_END_COMPLETE : PROF_END_FRAME);
}

/* The walker went on through this code's frame, so it had better have had one. */
static inline bool add_caller(struct pass *pass, const struct prof_site *site)
{
    return add_frames(pass, site) &&
           (site->frame->rule == PROF_FRAME_BUILT || end_at(pass, site->frame->rule));
}

/* If the leaf had no frame, fp was its caller's, and the walker stepped over that caller. */
static bool recover_caller(struct pass *pass, enum prof_frame_rule rule,
                           const struct prof_code_tables **last)
{
    const struct prof_tick *tick = pass->tick;
    size_t word = rule == PROF_FRAME_PUSHED ? 1 : 0;

    if (rule == PROF_FRAME_BUILT)
        return true;
    if (rule >= PROF_FRAME_UNTRUSTED || word >= tick->top_count)
        return end_at(pass, rule);
    pass->resolution->caller_recovered = true;
    if (tick->called_by_stub)
        return true;

    const struct prof_site *site = site_of(pass, tick->top[word], PROF_ROLE_RETURN);
    if (!site)
        return cut(pass, PROF_END_UNRESOLVED);
    note_last(site, last);
    return add_caller(pass, site);
}

/* `last` is the code of the last frame shown, if that may be a C frame. */
static inline bool add_address(struct pass *pass, const struct prof_site *site, enum prof_role role,
                               const struct prof_code_tables **last)
{
    bool repeated = *last && owner_of(site->tables) == owner_of(*last);

    note_last(site, last);
    if (role == PROF_ROLE_CALLEE)
        *last = NULL;
    if (role == PROF_ROLE_RETURN)
        return add_caller(pass, site);
    if (role == PROF_ROLE_PC)
        return add_frames(pass, site) && recover_caller(pass, site->frame->rule, last);
    /* The native walker meets a callee twice: as a C frame, and in the exit frame. */
    return (repeated && role == PROF_ROLE_CALLEE && pass->tick->walk == PROF_WALK_NATIVE) ||
           add_frames(pass, site);
}

/* Most of a stack is callers that give one frame each and have been seen before. Adds those from
 * `i` on, and returns the index of the first address that needs more thought. */
static uint32_t add_plain_callers(struct pass *pass, uint32_t i,
                                  const struct prof_code_tables **last)
{
    struct prof_resolver *resolver = pass->resolver;
    const uintptr_t *addresses = pass->tick->addresses;
    const uint8_t *roles = prof_tick_roles(pass->tick);
    const uint64_t epoch = epoch_of(resolver);
    const struct prof_site *site = NULL;
    size_t room = pass->sought ? 0 : resolver->max_depth - pass->depth;
    uint32_t first = i, end = pass->tick->count - i < room ? pass->tick->count : i + (uint32_t)room;

    for (struct prof_frame *frame = resolver->frames + pass->depth; i < end; i++, frame++) {
        uintptr_t in_call = addresses[i] - 1;
        const struct prof_site *next =
            cached_site(cache_set(resolver, in_call)->pair, in_call, epoch);

        if (roles[i] != PROF_ROLE_RETURN || !next || !next->plain)
            break;
        site = next;
        *frame = (struct prof_frame){.function = site->plain, .line = site->line};
    }
    if (site)
        *last = site->tables;
    pass->depth += i - first;
    return i;
}

static inline bool add_address_at(struct pass *pass, uint32_t i,
                                  const struct prof_code_tables **last)
{
    uintptr_t address = pass->tick->addresses[i];
    enum prof_role role = prof_tick_roles(pass->tick)[i];
    const struct prof_frame *named = named_at(pass->resolver, address);

    if (named) {
        *last = NULL;
        return add_frame(pass, *named);
    }

    const struct prof_site *site = site_of(pass, address, role);
    if (site)
        return add_address(pass, site, role, last);
    pass->resolution->leaf_unresolved = i == 0;
    return cut(pass, PROF_END_UNRESOLVED);
}

/* ---- Callers, which are kept from one tick to the next ---- */

static uint64_t map_changes(const struct prof_resolver *resolver)
{
    return resolver->map->insertions + resolver->map->removals;
}

/* Says whether the sample before had these, after a leaf of as many frames. */
static bool are_kept(const struct pass *pass, const uintptr_t *callers, size_t count)
{
    const struct prof_kept_callers *kept = &pass->resolver->kept;

    return kept->number + 1 == pass->resolver->sample_count && kept->count == count &&
           kept->leaf_depth == pass->depth && kept->end == pass->resolution->end &&
           kept->recorded == !pass->tick && kept->map_changes == map_changes(pass->resolver) &&
           memcmp(kept->addresses, callers, count * sizeof *callers) == 0;
}

static void add_kept(struct pass *pass)
{
    pass->depth += pass->resolution->overlap.depth = pass->resolver->kept.depth;
    pass->resolver->kept.number++;
}

static void keep(const struct pass *pass, const uintptr_t *callers, size_t count, size_t leaf_depth)
{
    struct prof_kept_callers *kept = &pass->resolver->kept;

    kept->number = pass->resolver->sample_count;
    kept->map_changes = map_changes(pass->resolver);
    kept->count = count;
    kept->leaf_depth = leaf_depth;
    kept->depth = pass->depth - leaf_depth;
    kept->end = pass->resolution->end;
    kept->recorded = !pass->tick;
    memcpy(kept->addresses, callers, count * sizeof *callers);
}

static void add_callers(struct pass *pass, const struct prof_code_tables *last)
{
    const struct prof_tick *tick = pass->tick;
    const uint8_t *roles = prof_tick_roles(tick) + 1;
    size_t leaf_depth = pass->depth, count = tick->count - 1;
    /* Their frames must follow from their addresses and roles alone. */
    bool keepable = count <= PROF_KEPT_CALLERS_MAX && !pass->sought &&
                    pass->resolver->named_count == 0 && tick->walk != PROF_WALK_NATIVE;

    if (keepable && are_kept(pass, tick->addresses + 1, count) &&
        memcmp(pass->resolver->kept.roles, roles, count) == 0) {
        add_kept(pass);
        return;
    }
    for (uint32_t i = 1; (i = add_plain_callers(pass, i, &last)) < tick->count; i++)
        if (!add_address_at(pass, i, &last))
            return;
    if (keepable) {
        keep(pass, tick->addresses + 1, count, leaf_depth);
        memcpy(pass->resolver->kept.roles, roles, count);
    }
}

/* ---- Whole ticks ---- */

static void add_synthetic(struct pass *pass, enum prof_synthetic which)
{
    pass->resolver->frames[pass->depth++] =
        (struct prof_frame){.function = &pass->resolver->functions->synthetic[which].function};
}

static enum prof_synthetic state_of(bool in_gc, bool idle)
{
    if (in_gc)
        return PROF_GARBAGE_COLLECTOR;
    return idle ? PROF_IDLE : PROF_PROGRAM;
}

static void begin(const struct pass *pass, enum prof_end end)
{
    struct prof_resolution *resolution = pass->resolution;

    resolution->overlap = (struct prof_overlap){++pass->resolver->sample_count, 0};
    resolution->end = end;
    resolution->caller_recovered = resolution->leaf_unresolved = false;
    resolution->sought_depth = resolution->skipped_frames = 0;
}

void prof_resolve(struct prof_resolver *resolver, const struct prof_tick *tick,
                  const struct prof_code_tables *sought, struct prof_resolution *resolution)
{
    struct pass pass = {resolver, tick, sought, resolution, 0};
    const struct prof_code_tables *last = NULL;

    begin(&pass, tick->end);
    if (tick->count > 0 && add_address_at(&pass, 0, &last))
        add_callers(&pass, last);

    bool complete = resolution->end == PROF_END_COMPLETE;

    if (pass.depth == 0 && complete)
        add_synthetic(&pass, state_of(tick->in_gc, tick->idle));
    enum prof_counter loss =
        resolution->leaf_unresolved ? PROF_LOST_UNRESOLVED : PROF_LOST_UNWALKABLE;
    resolution->sample = (struct prof_sample){.time_ns = tick->time_ns,
                                              .frames = resolver->frames,
                                              .depth = pass.depth,
                                              .truncated = pass.depth > 0 && !complete,
                                              .lost_to = pass.depth > 0 ? PROF_RESOLVED : loss,
                                              .state = tick->state,
                                              .tag = tick->tag};
}

/* ---- Recorded ticks, whose addresses come with no roles ---- */

/* The code tells what the address is. Bytecode and callbacks are named by an address inside them,
 * which may be their first. Any other is a return address, unless no code comes before it. */
static inline const struct prof_site *recorded_caller(struct prof_resolver *resolver,
                                                      uintptr_t address)
{
    const struct prof_site *site = site_at(resolver, address);

    if (site &&
        (site->tables->interpreted || owner_of(site->tables)->function.kind == PROF_CALLBACK))
        return site;

    /* A look-up that finds nothing leaves the cached sites, and so `site`, as they were. */
    const struct prof_site *call = site_at(resolver, address - 1);
    return call ? call : site;
}

/* name_native may have learnt of one since it was last asked. */
static bool kept_are_still_skipped(struct prof_resolver *resolver)
{
    const struct prof_kept_callers *kept = &resolver->kept;

    for (size_t i = 0; i < kept->skipped_count; i++)
        if (recorded_caller(resolver, kept->addresses[kept->skipped[i]]))
            return false;
    return true;
}

static void add_recorded_callers(struct pass *pass, const uintptr_t *callers, size_t count)
{
    struct prof_kept_callers *kept = &pass->resolver->kept;
    size_t leaf_depth = pass->depth, *skipped = &pass->resolution->skipped_frames;
    bool keepable = count <= PROF_KEPT_CALLERS_MAX;

    if (are_kept(pass, callers, count) && kept_are_still_skipped(pass->resolver)) {
        add_kept(pass);
        *skipped = kept->skipped_count;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const struct prof_site *site = recorded_caller(pass->resolver, callers[i]);

        if (site && !add_frames(pass, site))
            return;
        if (!site && keepable)
            kept->skipped[*skipped] = (uint8_t)i;
        *skipped += !site;
    }
    if (keepable) {
        keep(pass, callers, count, leaf_depth);
        kept->skipped_count = *skipped;
    }
}

static void add_recorded_addresses(struct pass *pass, const struct prof_raw_tick *tick)
{
    struct prof_resolution *resolution = pass->resolution;
    const struct prof_site *site = site_at(pass->resolver, tick->addresses[0]);

    resolution->leaf_unresolved = !site;
    if (!site)
        add_synthetic(pass, PROF_UNRESOLVED);
    if (!site || add_frames(pass, site))
        add_recorded_callers(pass, tick->addresses + 1, tick->count - 1);
    if (resolution->leaf_unresolved && resolution->skipped_frames == tick->count - 1 &&
        (tick->outside || tick->idle) && !tick->truncated) {
        resolution->leaf_unresolved = false;
        pass->depth = 0;
    }
}

void prof_resolve_recorded(struct prof_resolver *resolver, const struct prof_raw_tick *tick,
                           bool in_gc, struct prof_resolution *resolution)
{
    struct pass pass = {.resolver = resolver, .resolution = resolution};

    begin(&pass, tick->truncated ? PROF_END_DEPTH : PROF_END_COMPLETE);
    if (!in_gc && tick->count > 0)
        add_recorded_addresses(&pass, tick);
    if (pass.depth == 0) {
        add_synthetic(&pass, state_of(in_gc, tick->idle));
        resolution->end = PROF_END_COMPLETE;
    }
    resolution->sample = (struct prof_sample){.cause = PROF_BY_TICK,
                                              .thread_data = tick->thread_data,
                                              .time_ns = tick->time_ns,
                                              .frames = resolver->frames,
                                              .depth = pass.depth,
                                              .truncated = resolution->end != PROF_END_COMPLETE,
                                              .lost_to = PROF_RESOLVED,
                                              .state = tick->state,
                                              .tag = tick->tag};
}
