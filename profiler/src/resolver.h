/* Turns a tick's addresses into frames, against the code map as it stands. */
#ifndef PROF_RESOLVER_H
#define PROF_RESOLVER_H

#include "call_tree.h"
#include "code_map.h"
#include "natives.h"
#include "tick.h"

#define PROF_KEPT_CALLERS_MAX 128

/* All but the first address of the latest tick. Their frames still stand in the resolver, so the
 * next tick, which often has the same, need resolve only its leaf. */
struct prof_kept_callers {
    uint64_t number, map_changes; /* of that sample, and by then */
    size_t count, leaf_depth, depth, skipped_count;
    enum prof_end end;
    bool recorded;
    union {
        uint8_t roles[PROF_KEPT_CALLERS_MAX];
        uint8_t skipped[PROF_KEPT_CALLERS_MAX]; /* if it was recorded: the indexes with no name */
    };
    uintptr_t addresses[PROF_KEPT_CALLERS_MAX];
};

/* An address may stand in either slot, the newer first. With one slot each, two callers in a stack
 * of sixteen would more often than not evict each other at every tick. Each epoch is one more than
 * a count of the map's, so that zeros never match. */
struct prof_cache_set {
    struct prof_cached_site {
        uintptr_t address;
        uint64_t epoch; /* of removals */
        struct prof_site site;
    } pair[2];
    uintptr_t unmapped;      /* an address that no code had */
    uint64_t unmapped_epoch; /* of insertions */
};

/* Starts as zeros, with the first eight fields set. */
struct prof_resolver {
    const struct prof_code_map *map;
    struct prof_functions *functions;
    struct prof_frame *frames; /* room for max_depth */
    struct prof_frame *named;  /* as many again, for frames that the VM gives by name */
    size_t max_depth;
    struct prof_cache_set *cache; /* zeros */
    size_t cache_sets;
    struct prof_natives natives;
    size_t named_count;
    uint64_t sample_count;
    struct prof_kept_callers kept;
};

struct prof_resolution {
    struct prof_sample sample; /* all but cause and thread_data; it holds until the next resolve */
    struct prof_overlap overlap;
    enum prof_end end;
    bool caller_recovered, leaf_unresolved;
    size_t sought_depth; /* frames up to and including the sought code's own; 0 if it was not met */
    size_t skipped_frames; /* of a recorded tick */
};

/* Returns NULL for an address in no known code. The site holds until the next look-up. */
const struct prof_site *prof_resolver_site(struct prof_resolver *resolver, uintptr_t address);
/* Gives a frame that comes by name an address, which holds until the names are forgotten. Returns
 * PROF_END_COMPLETE, or why the stack must be cut there. */
enum prof_end prof_resolver_name(struct prof_resolver *resolver, const struct prof_own_frame *frame,
                                 uintptr_t *address);
void prof_resolver_forget_names(struct prof_resolver *resolver);
/* `sought` may be NULL. */
void prof_resolve(struct prof_resolver *resolver, const struct prof_tick *tick,
                  const struct prof_code_tables *sought, struct prof_resolution *resolution);
void prof_resolve_recorded(struct prof_resolver *resolver, const struct prof_raw_tick *tick,
                           bool in_gc, struct prof_resolution *resolution);

#endif
