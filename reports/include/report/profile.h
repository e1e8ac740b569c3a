/* A finished profile in the one form that every writer reads, whichever profiler made it. */
#ifndef REPORT_PROFILE_H
#define REPORT_PROFILE_H

#include "profcore.h"

enum {
    REPORT_ROOT = 0
};

struct report_node {
    uint32_t parent;   /* less than the node's own id; the root is its own */
    uint32_t function; /* an index into the profile's functions */
    int32_t call_line; /* in the parent, or 0 */
    bool inlined;      /* in at least one sample */
    uint64_t self;     /* hits; in a profile of the truth, nanoseconds */
    uint64_t requests;
    struct prof_line_hits *lines; /* sorted by line */
    struct prof_deopt *deopts;
    struct prof_allocations *allocations;
    struct prof_tag_hits *tags;
    uint32_t line_count, deopt_count, allocation_count, tag_count;
};

/* It owns everything that it points to, but for the names of states and tags. */
struct report_profile {
    const char *title, *isolate;
    uint64_t interval_ns; /* 0 if unknown, or if its parts had different ones */
    uint64_t start_ns, end_ns;

    struct prof_function *functions;
    struct report_node *nodes;
    uint32_t function_count, node_count;
    uint64_t listed_count;
    uint64_t lost; /* ticks that gave no hit, and are in no node */

    uint64_t state_hits[64], tag_hits[256];
    const char *const *state_names, *const *tag_names; /* may be NULL */
    size_t state_name_count, tag_name_count;

    bool failed; /* memory ran out. Whatever was added since is missing, and writers refuse it. */
    struct report_profile_storage *storage;
};

/* Returns one that has only its root, or NULL if there is no memory. */
struct report_profile *report_profile_create(const char *title, const char *isolate);
void report_profile_free(struct report_profile *profile);

/* Finds or adds a child. Functions are the same as profcore.h has it. Returns the root once the
 * profile has failed. */
uint32_t report_profile_child(struct report_profile *profile, uint32_t parent,
                              const struct prof_function *function, int32_t call_line);
/* `line` may be 0 for none. */
void report_profile_hit(struct report_profile *profile, uint32_t node, int32_t line,
                        uint64_t count);
/* Says that some hits, which are counted apart from this, fell under a tag. */
void report_profile_tag(struct report_profile *profile, uint32_t node,
                        const struct prof_tag_hits *tagged);
/* Adds the hits, lines, tags, requests, deopts, allocations and `inlined` of `counts` to a node. */
void report_profile_add(struct report_profile *profile, uint32_t node,
                        const struct prof_node *counts);
/* Adds up the hits of all nodes. Returns false if that passes 2^64 - 1. */
bool report_profile_hits(const struct report_profile *profile, uint64_t *hits);
/* Returns a node as the core would give it. It holds until the profile changes. */
struct prof_node report_profile_node(const struct report_profile *profile, uint32_t node);
/* Returns the first name that a function gave to a script id, or NULL. Id 0 is no script. */
const char *report_profile_script(const struct report_profile *profile, int32_t script_id);

struct report_sample {
    uint64_t time_ns;
    uint32_t node;
    uint8_t state, tag;
};

/* Lists a sample, without counting it as a hit. A time earlier than the last is raised to it. */
void report_profile_list(struct report_profile *profile, const struct report_sample *sample);

struct report_cursor {
    struct report_sample sample;
    size_t offset;
    int64_t step_ns;
};

/* Moves a cursor, which starts as zeros, to the next sample. Returns false after the last. */
bool report_profile_next(const struct report_profile *profile, struct report_cursor *cursor);

/* Adds all that another profile holds, but its list only if asked, and widens the span of time. */
void report_profile_merge(struct report_profile *profile, const struct report_profile *source,
                          bool with_list);

#define REPORT_LOST "(lost)"

/* Replaces a profile that has lost ticks by one in which they are the hits of a node REPORT_LOST,
 * so that any writer shows them. Returns false, having changed nothing, if there is no memory. */
bool report_profile_show_losses(struct report_profile **profile);

/* Returns a copy of a profile of the core. Without memory it is NULL, or has failed. */
struct report_profile *report_profile_of_core(const char *title, const char *isolate,
                                              const struct prof_profile *source);

/* Returns the sum of some profiles, with their samples in order of time, or NULL if there is no
 * memory. With `under_titles`, each one's stacks hang under a synthetic frame with its title. */
struct report_profile *report_profile_sum(const char *title,
                                          const struct report_profile *const *profiles,
                                          size_t count, bool under_titles);

#endif
