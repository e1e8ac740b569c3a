#include "resolver.h"

#include <string.h>

struct pass {
    struct prof_resolver *resolver;
    const struct prof_tick *tick;
    const struct prof_code_tables *sought;
    struct prof_resolution *resolution;
    size_t depth;
};

/* An address may stand in either slot of a pair, the newer first. With one slot each, two callers
 * in a stack of sixteen would more often than not evict each other at every tick. */
static inline struct prof_cached_site *cache_pair(struct prof_resolver *resolver, uintptr_t address)
{
    uint64_t high_bits = prof_hash_mix(0, address) >> 32;

    return &resolver->cache[(high_bits * (PROF_SITE_CACHE_SIZE / 2) >> 32) * 2];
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

static inline const struct prof_site *site_at(struct prof_resolver *resolver, uintptr_t address)
{
    struct prof_cached_site *pair = cache_pair(resolver, address);
    uint64_t epoch = epoch_of(resolver);
    const struct prof_site *site = cached_site(pair, address, epoch);

    if (site)
        return site;

    const struct prof_code_range *code = prof_code_map_overlapping(resolver->map, address, 1);
    if (!code)
        return prof_natives_site(&resolver->natives, address);
    pair[1] = pair[0];
    pair[0] = (struct prof_cached_site){address, epoch,
                                        prof_code_tables_site(code->tables, address - code->start)};
    return &pair[0].site;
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
        const struct prof_site *next = cached_site(cache_pair(resolver, in_call), in_call, epoch);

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

/* ---- Callers that are kept from one tick to the next ---- */

static uint64_t map_changes(const struct prof_resolver *resolver)
{
    return resolver->map->insertions + resolver->map->removals;
}

/* Says whether their frames follow from their addresses and roles alone. */
static bool may_keep_callers(const struct pass *pass)
{
    const struct prof_tick *tick = pass->tick;

    return tick->count - 1 <= PROF_KEPT_CALLERS_MAX && !pass->sought &&
           pass->resolver->named_count == 0 && tick->walk != PROF_WALK_NATIVE;
}

static bool has_kept_callers(const struct pass *pass)
{
    const struct prof_kept_callers *kept = &pass->resolver->kept;
    const struct prof_tick *tick = pass->tick;

    return kept->callers.id && kept->count == tick->count - 1 && kept->leaf_depth == pass->depth &&
           kept->end == tick->end && kept->map_changes == map_changes(pass->resolver) &&
           may_keep_callers(pass) &&
           memcmp(kept->addresses, tick->addresses + 1, kept->count * sizeof(uintptr_t)) == 0 &&
           memcmp(kept->roles, prof_tick_roles(tick) + 1, kept->count) == 0;
}

static void keep_callers(const struct pass *pass, size_t leaf_depth)
{
    struct prof_kept_callers *kept = &pass->resolver->kept;
    const struct prof_tick *tick = pass->tick;

    pass->resolution->callers = (struct prof_callers){++kept->last_id, pass->depth - leaf_depth};
    kept->map_changes = map_changes(pass->resolver);
    kept->leaf_depth = leaf_depth;
    kept->count = tick->count - 1;
    kept->end = tick->end;
    memcpy(kept->addresses, tick->addresses + 1, kept->count * sizeof(uintptr_t));
    memcpy(kept->roles, prof_tick_roles(tick) + 1, kept->count);
}

/* ---- Whole ticks ---- */

static void add_callers(struct pass *pass, const struct prof_code_tables *last)
{
    size_t leaf_depth = pass->depth;

    if (has_kept_callers(pass)) {
        pass->resolution->callers = pass->resolver->kept.callers;
        pass->depth += pass->resolution->callers.depth;
        return;
    }
    for (uint32_t i = 1; (i = add_plain_callers(pass, i, &last)) < pass->tick->count; i++)
        if (!add_address_at(pass, i, &last))
            return;
    if (pass->depth > leaf_depth && may_keep_callers(pass))
        keep_callers(pass, leaf_depth);
}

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

void prof_resolve(struct prof_resolver *resolver, const struct prof_tick *tick,
                  const struct prof_code_tables *sought, struct prof_resolution *resolution)
{
    struct pass pass = {resolver, tick, sought, resolution, 0};
    const struct prof_code_tables *last = NULL;

    resolution->end = tick->end;
    resolution->caller_recovered = false;
    resolution->sought_depth = 0;
    resolution->leaf_unresolved = false;
    resolution->callers = (struct prof_callers){0};
    if (tick->count > 0 && add_address_at(&pass, 0, &last))
        add_callers(&pass, last);
    resolver->kept.callers = resolution->callers;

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

    /* A look-up that finds nothing leaves the cache, and so `site`, as it was. */
    const struct prof_site *call = site_at(resolver, address - 1);
    return call ? call : site;
}

static void add_recorded_addresses(struct pass *pass, const struct prof_raw_tick *tick)
{
    struct prof_resolution *resolution = pass->resolution;
    const struct prof_site *site = site_at(pass->resolver, tick->addresses[0]);
    bool going = true;

    resolution->leaf_unresolved = !site;
    if (site)
        going = add_frames(pass, site);
    else
        add_synthetic(pass, PROF_UNRESOLVED);
    for (size_t i = 1; going && i < tick->count; i++) {
        site = recorded_caller(pass->resolver, tick->addresses[i]);
        if (site)
            going = add_frames(pass, site);
        else
            resolution->skipped_frames++;
    }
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

    *resolution =
        (struct prof_resolution){.end = tick->truncated ? PROF_END_DEPTH : PROF_END_COMPLETE};
    resolver->kept.callers = resolution->callers;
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
