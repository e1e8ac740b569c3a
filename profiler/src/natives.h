/* Addresses in no reported code, as the embedder's name_native describes them. */
#ifndef PROF_NATIVES_H
#define PROF_NATIVES_H

#include "code_tables.h"

struct prof_natives {
    const struct prof_options *options;
    struct prof_functions *functions;
    struct prof_hash_table answers; /* by address; refusals are not kept, so junk takes no room */
};

void prof_natives_init(struct prof_natives *natives, const struct prof_options *options,
                       struct prof_functions *functions);
void prof_natives_destroy(struct prof_natives *natives);

/* Returns NULL if the embedder has no name for the address, or without memory. */
const struct prof_site *prof_natives_site(struct prof_natives *natives, uintptr_t address);

#endif
