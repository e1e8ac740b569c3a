/* What the text tree and the golden lines say in the same words. */
#ifndef REPORT_NOTES_H
#define REPORT_NOTES_H

#include "report/stacks.h"
#include "report/write.h"

/* Returns the columns to indent by. It stops growing, or a deep tree's size would be quadratic. */
int report_indent(uint32_t depth);
/* Indents, and gives the depth as `[N] ` where the indent no longer shows it. */
void report_write_indent(FILE *out, uint32_t depth);

/* Writes a line for each deopt, the bailout, the requests and each class allocated, in an order
 * that does not depend on which came first. Returns false if there is no memory. */
bool report_write_notes(FILE *out, int indent, const struct report_profile *profile,
                        const struct report_stack *stack);

#endif
