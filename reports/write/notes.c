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
    char *frames;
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

static void begin_note(FILE *out, int indent, const char *kind, const char *name)
{
    fprintf(out, "%*s- %s ", indent, "", kind);
    report_write_quoted(out, name);
}

static bool write_deopts(FILE *out, int indent, const struct report_profile *profile,
                         const struct report_node *node, struct note *notes)
{
    uint32_t count = node->deopt_count;
    bool ok = true;

    for (uint32_t i = 0; i < count; i++) {
        const struct prof_deopt *deopt = &node->deopts[i];

        notes[i] =
            (struct note){deopt->reason, report_deopt_frames(profile, deopt), deopt->count, 0};
        ok = ok && notes[i].frames;
    }
    if (ok)
        qsort(notes, count, sizeof *notes, by_name);
    for (uint32_t i = 0; i < count; i++) {
        if (ok) {
            begin_note(out, indent, "deopt", notes[i].name);
            fputs(" at ", out);
            report_write_quoted(out, notes[i].frames);
            fprintf(out, " count %" PRIu64 "\n", notes[i].count);
        }
        free(notes[i].frames);
    }
    return ok;
}

static void write_allocations(FILE *out, int indent, const struct report_node *node,
                              struct note *notes)
{
    for (uint32_t i = 0; i < node->allocation_count; i++) {
        const struct prof_allocations *made = &node->allocations[i];

        notes[i] = (struct note){made->class_name, NULL, made->count, made->bytes};
    }
    qsort(notes, node->allocation_count, sizeof *notes, by_name);
    for (uint32_t i = 0; i < node->allocation_count; i++) {
        begin_note(out, indent, "allocations", notes[i].name);
        fprintf(out, " count %" PRIu64 " bytes %" PRIu64 "\n", notes[i].count, notes[i].bytes);
    }
}

bool report_write_notes(FILE *out, int indent, const struct report_profile *profile,
                        const struct report_stack *stack)
{
    const struct report_node *node = stack->sums;
    struct note *notes =
        calloc((size_t)node->deopt_count + node->allocation_count + 1, sizeof *notes);
    bool ok = notes && write_deopts(out, indent, profile, node, notes);

    if (ok) {
        if (stack->bailout) {
            begin_note(out, indent, "bailout", stack->bailout);
            fputc('\n', out);
        }
        if (node->requests)
            fprintf(out, "%*s- requests %" PRIu64 "\n", indent, "", node->requests);
        write_allocations(out, indent, node, notes);
    }
    free(notes);
    return ok;
}
