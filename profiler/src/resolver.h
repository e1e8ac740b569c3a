/* Turns a tick's addresses into frames, against the code map as it stands. */
#ifndef PROF_RESOLVER_H
#define PROF_RESOLVER_H

#include "code_map.h"
#include "natives.h"
#include "tick.h"

#define PROF_SITE_CACHE_SIZE 128

/* Starts as zeros, with the first six fields set. */
struct prof_resolver {
    const struct prof_code_map *map;
    struct prof_functions *functions;
    struct prof_frame *frames; /* room for max_depth */
    struct prof_frame *named;  /* as many again, for frames that the VM gives by name */
    size_t max_depth;
    struct prof_natives natives;
    size_t named_count;

    struct prof_cached_site {
        uintptr_t address;
        uint64_t epoch; /* one more than the map's removals, so that zeros never match */
        struct prof_site site;
    } cache[PROF_SITE_CACHE_SIZE];
};

struct prof_resolution {
    struct prof_sample sample; /* all but cause and thread_data; it holds until the next resolve */
    enum prof_end end;
    bool caller_recovered;
    size_t sought_depth; /* frames up to and including the sought code's own; 0 if it was not met */

    /* Of a recorded tick. */
    bool leaf_unresolved;
    size_t skipped_frames;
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
