/* Two ways to supply the core with the frames of SIM_OWN_STACK. */
#ifndef HARNESS_CORE_FRAMES_H
#define HARNESS_CORE_FRAMES_H

#include "profcore.h"
#include "profsim.h"

/* By address, in the handler. */
prof_supply_fn core_frames_at_once;
/* At a safepoint: by name if it remembers the code, and otherwise by address. */
prof_supply_fn core_frames_later;
/* Tells the second of code that is new at its address. */
void core_frames_note(const struct sim_code *code, struct prof_function function);

#endif
