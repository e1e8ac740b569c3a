/* The profsim_report functions: takes what the adapter reports to the judge and the ledger. */
#ifndef HARNESS_REPORTS_H
#define HARNESS_REPORTS_H

#include "run/ledger.h"

void reports_begin(const struct run *run, const struct run_request *request,
                   struct run_result *result, struct ledger *ledger, struct sim_arena *arena);

const struct sim_code *reports_find_native(uintptr_t address);

/* Call it when the adapter has been torn down, and so can report no more. */
void reports_finish(void);

#endif
