#include "write/notes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    INDENTED_DEPTH_MAX = 24
};

int report_indent(uint32_t depth)
{
    return 2 * (int)(depth < INDENTED_DEPTH_MAX ? depth : INDENTED_DEPTH_MAX);
}

void report_write_indent(FILE *out, uint32_t depth)
{
    fprintf(out, "%*s", report_indent(depth), "");
    if (depth > INDENTED_DEPTH_MAX)
        fprintf(out, "[%" PRIu32 "] ", depth);
}

char *report_deopt_frames(const struct report_profile *profile, const struct prof_deopt *deopt)
{
    size_t size = 1, end = 0;

    for (uint32_t i = 0; i < deopt->depth; i++) {
        const char *script = report_profile_script(profile, deopt->frames[i].script_id);

        size += (script ? strlen(script) : 0) + sizeof ";:-2147483648";
    }

    char *text = calloc(size, 1);
    for (uint32_t i = 0; text && i < deopt->depth; i++) {
        const char *script = report_profile_script(profile, deopt->frames[i].script_id);

        end += (size_t)snprintf(text + end, size - end, "%s%s%s%" PRId32, i ? ";" : "",
                                script ? script : "", script ? ":" : "", deopt->frames[i].position);
    }
    return text;
}

/* A deopt by its reason and frames, or allocations by their class. */
struct note {
    const char *name;
    char *frames; /* NULL for allocations */
    uint64_t count, bytes;
};

static int by_name(const void *a, const void *b)
{
    const struct note *x = a, *y = b;
    int order = strcmp(x->name, y->name);

    if (!order && x->frames)
        order = strcmp(x->frames, y->frames);
    return order ? order : REPORT_COMPARE(x->count, y->count);
}

static void write_sorted(FILE *out, int indent, struct note *notes, uint32_t count)
{
    qsort(notes, count, sizeof *notes, by_name);
    for (const struct note *note = notes; note < notes + count; note++) {
        fprintf(out, "%*s- %s ", indent, "", note->frames ? "deopt" : "allocations");
        report_write_quoted(out, note->name);
        if (note->frames) {
            fputs(" at ", out);
            report_write_quoted(out, note->frames);
            fprintf(out, " count %" PRIu64 "\n", note->count);
        } else {
            fprintf(out, " count %" PRIu64 " bytes %" PRIu64 "\n", note->count, note->bytes);
        }
    }
}

bool report_write_notes(FILE *out, int indent, const struct report_profile *profile,
                        const struct report_stack *stack)
{
    const struct report_node *node = stack->sums;
    struct note *notes =
        calloc((size_t)node->deopt_count + node->allocation_count + 1, sizeof *notes);
    bool ok = notes != NULL;

    for (uint32_t i = 0; ok && i < node->deopt_count; i++) {
        const struct prof_deopt *deopt = &node->deopts[i];

        notes[i] =
            (struct note){deopt->reason, report_deopt_frames(profile, deopt), deopt->count, 0};
        ok = notes[i].frames != NULL;
    }
    if (ok) {
        struct note *allocations = notes + node->deopt_count;

        write_sorted(out, indent, notes, node->deopt_count);
        if (stack->bailout) {
            fprintf(out, "%*s- bailout ", indent, "");
            report_write_quoted(out, stack->bailout);
            fputc('\n', out);
        }
        if (node->requests)
            fprintf(out, "%*s- requests %" PRIu64 "\n", indent, "", node->requests);
        for (uint32_t i = 0; i < node->allocation_count; i++) {
            const struct prof_allocations *made = &node->allocations[i];

            allocations[i] = (struct note){made->class_name, NULL, made->count, made->bytes};
        }
        write_sorted(out, indent, allocations, node->allocation_count);
    }
    for (uint32_t i = 0; notes && i < node->deopt_count; i++)
        free(notes[i].frames);
    free(notes);
    return ok;
}
