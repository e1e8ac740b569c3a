/* Values as bytes, for a fork to send to its parent. Both sides are one program, so a value crosses
 * as it is, and so does a pointer to what is static. */
#ifndef HARNESS_WIRE_H
#define HARNESS_WIRE_H

#include "run/result.h"

void wire_put(struct sim_text *wire, const void *bytes, size_t size);
void wire_put_string(struct sim_text *wire, const char *string);
void wire_put_result(struct sim_text *wire, const struct run_result *result); /* but no profile */
void wire_put_profile(struct sim_text *wire, const struct report_profile *profile);

/* Each reads what its namesake put, and moves `*at` past it. */
void wire_get(const char **at, void *bytes, size_t size);
const char *wire_get_string(const char **at);
void wire_get_result(const char **at, struct run_result *result);
struct report_profile *wire_get_profile(const char **at);

#endif
