/* JSON spells a character above U+FFFF as a pair of escapes, \ud83d\ude00, which libyaml refuses.
 * Only libyaml knows what stands in double quotes, so every pair is hidden from it, and is then
 * decoded or put back in the scalar that it gives. */
#ifndef SIM_SURROGATES_H
#define SIM_SURROGATES_H

#include "sim/source.h"

/* Returns a source whose characters have the same lines and columns. If it had any pair, its text
 * is in `storage`, which starts empty. */
struct sim_source sim_surrogates_hide(const struct sim_source *source, struct sim_text *storage);
/* Works in place, since the scalar can only shrink. */
void sim_surrogates_reveal(char *scalar, bool double_quoted);

#endif
