/* Folded stacks, in the order of their bytes.
 *
 * That is not the order of a walk with children sorted by name: `a.b` comes after `a` but before
 * `a;c`. So each child is sorted twice among its siblings, as `a` for its own line and as `a;` for
 * all the lines below it, and no stack has to be spelled out just to be compared. */
#include "model/storage.h"
#include "report/stacks.h"
#include "report/write.h"
#include "write/escape.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct entry {
    const struct report_stack *stack;
    size_t offset; /* of its name in the path */
    char end;      /* '\0' for its own line, ';' for those below */
};

struct walk {
    const struct report_stacks *stacks;
    struct entry *pending; /* the next is the last */
    size_t pending_count;
    uint8_t *path;
    size_t path_capacity;
    bool to_terminal; /* which a name must not steer. Other readers get its bytes. */
};

static int last_first(const void *a, const void *b)
{
    const struct entry *x = a, *y = b;
    const char *p = x->stack->name, *q = y->stack->name;

    for (; *p && *p == *q; p++)
        q++;
    return (unsigned char)(*q ? *q : y->end) - (unsigned char)(*p ? *p : x->end);
}

static void push_children(struct walk *walk, const struct report_stack *parent, size_t offset)
{
    struct entry *entries = walk->pending + walk->pending_count;
    size_t count = 0;

    for (uint32_t i = 0; i < parent->child_count; i++) {
        const struct report_stack *child = &walk->stacks->items[parent->children[i]];

        if (child->self)
            entries[count++] = (struct entry){child, offset, '\0'};
        if (child->total > child->self)
            entries[count++] = (struct entry){child, offset, ';'};
    }
    qsort(entries, count, sizeof *entries, last_first);
    walk->pending_count += count;
}

static bool is_terminal(FILE *out)
{
    int error = errno;
    bool terminal = isatty(fileno(out));

    errno = error;
    return terminal;
}

static void write_line(FILE *out, const struct walk *walk, uint64_t count)
{
    if (walk->to_terminal)
        report_write_printable(out, (const char *)walk->path);
    else
        fputs((const char *)walk->path, out);
    fprintf(out, " %" PRIu64 "\n", count);
}

static bool visit(FILE *out, struct walk *walk, struct entry entry)
{
    size_t length = strlen(entry.stack->name), end = entry.offset + length;

    if (!report_reserve(&walk->path, &walk->path_capacity, end + 1))
        return false;
    memcpy(walk->path + entry.offset, entry.stack->name, length);
    walk->path[end] = (uint8_t)entry.end;
    if (entry.end)
        push_children(walk, entry.stack, end + 1);
    else
        write_line(out, walk, entry.stack->self);
    return !ferror(out);
}

bool report_write_folded(FILE *out, const struct report_profile *profile)
{
    struct report_stacks *stacks = report_stacks_create(profile, NULL);

    if (!stacks)
        return false;

    struct walk walk = {.stacks = stacks,
                        .to_terminal = is_terminal(out),
                        .pending = calloc(stacks->count, 2 * sizeof(struct entry))};
    bool ok = walk.pending != NULL;

    if (ok)
        push_children(&walk, &stacks->items[REPORT_ROOT], 0);
    while (ok && walk.pending_count)
        ok = visit(out, &walk, walk.pending[--walk.pending_count]);
    free(walk.pending);
    free(walk.path);
    report_stacks_free(stacks);
    return ok && fflush(out) == 0 && !ferror(out);
}

bool report_write_folded_set(FILE *out, const struct report_set *set)
{
    return report_write_sum(out, set, report_write_folded);
}
