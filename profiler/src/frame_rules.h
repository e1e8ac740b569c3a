/* Steps through a copied stack by the frame rules of its code, and finds what a dispatch loop runs.
 * This reads the code map, so it is not for the handler. The results are as in walk.h. */
#ifndef PROF_FRAME_RULES_H
#define PROF_FRAME_RULES_H

#include "walk.h"

/* Each goes on until it arrives at a stub's frame: from the origin's registers, or from the caller
 * of the frame `fp`. */
bool prof_rules_follow_registers(struct prof_walk *walk, uintptr_t stub_fp);
bool prof_rules_follow_frame(struct prof_walk *walk, uintptr_t fp, uintptr_t stub_fp);

/* Adds the frame `fp`, which will go on at that address. */
bool prof_rules_add_caller(struct prof_walk *walk, uintptr_t return_address, uintptr_t fp);

#endif
