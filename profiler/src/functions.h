/* An isolate's functions, each kept once for as long as code or a running profile names it. */
#ifndef PROF_FUNCTIONS_H
#define PROF_FUNCTIONS_H

#include "hash_table.h"
#include "profcore.h"
#include "reason.h"

#define PROF_SYNTHETICS(X)                           \
    X(PROF_ROOT, "(root)")                           \
    X(PROF_PROGRAM, "(program)")                     \
    X(PROF_IDLE, "(idle)")                           \
    X(PROF_GARBAGE_COLLECTOR, "(garbage collector)") \
    X(PROF_TRUNCATED, "(truncated)")                 \
    X(PROF_UNRESOLVED, "(unresolved)")

enum prof_synthetic {
    PROF_SYNTHETICS(PROF_ENUMERATOR) PROF_SYNTHETIC_COUNT
};

/* An interned function: two are the same if their addresses are. */
struct prof_symbol {
    struct prof_link link; /* its hash depends on no address, and so is the same in every run */
    struct prof_function function;
    struct prof_reason *bailout;
    size_t references;
};

struct prof_functions {
    struct prof_hash_table table;
    struct prof_symbol synthetic[PROF_SYNTHETIC_COUNT];
};

static inline bool prof_function_is_valid(const struct prof_function *function)
{
    return function->name && (unsigned)function->kind <= PROF_SYNTHETIC;
}

void prof_functions_init(struct prof_functions *functions);
/* Every symbol must have been released. */
void prof_functions_destroy(struct prof_functions *functions);

/* Returns a new reference, or NULL without memory. */
struct prof_symbol *prof_functions_intern(struct prof_functions *functions,
                                          const struct prof_function *function);
/* Takes NULL. */
void prof_functions_release(struct prof_functions *functions, struct prof_symbol *symbol);

/* Takes over the caller's reference to the reason. */
void prof_symbol_set_bailout(struct prof_symbol *symbol, struct prof_reason *reason);

/* For the function of a frame that the resolver made. */
static inline struct prof_symbol *prof_symbol_of(const struct prof_function *function)
{
    return (struct prof_symbol *)((char *)function - offsetof(struct prof_symbol, function));
}

/* Allocates a zeroed struct that has a copy of the function, less its bailout, at `offset`, and
 * the names behind it. Returns NULL without memory. */
void *prof_function_embed(const struct prof_function *function, size_t struct_bytes, size_t offset);

#endif
