/* All that the host prints about a profile. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include <profcore.h>

/* Prints the call tree, and then every counter that is not 0. */
void print_profile(const struct prof_profile *profile, const struct prof_isolate *isolate);

#endif
