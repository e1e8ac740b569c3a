/* `run --replay`: one run on the schedule that a token spells. */
#ifndef HARNESS_REPLAY_H
#define HARNESS_REPLAY_H

#include "run/run.h"

struct replay;

/* Sets the request up to follow the token. Returns NULL, having said why, if the token cannot be
 * read. */
struct replay *replay_begin(const char *token, struct run_request *request);
/* Frees it. Returns false, having said where they parted, if the token did not fit the run. */
bool replay_end(struct replay *replay);

#endif
