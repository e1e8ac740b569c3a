#include "suite/diff.h"

#include "sim/memory.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

enum {
    CONTEXT_LINES = 3,
    EDITS_MAX = 1024, /* the search costs its square in memory */
};

struct line {
    const char *text;
    size_t length;
    bool changed; /* the other side lacks it */
};

struct side {
    struct line *items;
    size_t count, capacity;
};

/* How many lines of each side come before a place. */
struct position {
    size_t was, now;
};

static struct side split(const char *text)
{
    struct side side = {0};

    while (*text) {
        size_t length = strcspn(text, "\n");

        *SIM_PUSH(side) = (struct line){text, length, true};
        text += length + (text[length] == '\n');
    }
    return side;
}

static bool same(const struct line *a, const struct line *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

/* ---- The search of Myers, "An O(ND) Difference Algorithm and Its Variations" ----
 *
 * Row d holds, for each diagonal k = x - y from -d to d in steps of 2, the furthest x that d edits
 * reach, where x counts old lines and y new ones. */

static ptrdiff_t *reach(ptrdiff_t *rows, ptrdiff_t d, ptrdiff_t k)
{
    return &rows[d * (d + 1) / 2 + (k + d) / 2];
}

static bool comes_by_insertion(ptrdiff_t *rows, ptrdiff_t d, ptrdiff_t k)
{
    return k == -d || (k != d && *reach(rows, d - 1, k - 1) < *reach(rows, d - 1, k + 1));
}

/* The x just after the d-th edit. */
static ptrdiff_t after_edit(ptrdiff_t *rows, ptrdiff_t d, ptrdiff_t k)
{
    if (d == 0)
        return 0;
    return comes_by_insertion(rows, d, k) ? *reach(rows, d - 1, k + 1)
                                          : *reach(rows, d - 1, k - 1) + 1;
}

static void keep_path(struct side *was, struct side *now, ptrdiff_t *rows, ptrdiff_t d, ptrdiff_t k)
{
    for (; d >= 0; d--) {
        for (ptrdiff_t x = after_edit(rows, d, k); x < *reach(rows, d, k); x++)
            was->items[x].changed = now->items[x - k].changed = false;
        k += comes_by_insertion(rows, d, k) ? 1 : -1;
    }
}

/* Finds the lines that the sides share, unless that costs too much. */
static void search(struct side *was, struct side *now)
{
    ptrdiff_t was_count = (ptrdiff_t)was->count, now_count = (ptrdiff_t)now->count;
    SIM_AUTO ptrdiff_t *rows = sim_alloc((EDITS_MAX + 1) * (EDITS_MAX + 2) / 2, sizeof *rows);
    bool found = false;

    for (ptrdiff_t d = 0; d <= EDITS_MAX && !found; d++) {
        for (ptrdiff_t k = -d; k <= d && !found; k += 2) {
            ptrdiff_t x = after_edit(rows, d, k);

            while (x < was_count && x - k < now_count && same(&was->items[x], &now->items[x - k]))
                x++;
            *reach(rows, d, k) = x;
            found = x == was_count && x - k == now_count;
            if (found)
                keep_path(was, now, rows, d, k);
        }
    }
}

/* Takes copies, to narrow them to what lies between a common head and tail. */
static void mark_changes(struct side was, struct side now)
{
    for (; was.count && now.count && same(was.items, now.items); was.count--, now.count--)
        was.items++->changed = now.items++->changed = false;
    for (; was.count && now.count && same(SIM_LAST(was), SIM_LAST(now)); was.count--, now.count--)
        SIM_LAST(was)->changed = SIM_LAST(now)->changed = false;
    if (was.count && now.count)
        search(&was, &now);
}

/* ---- Hunks ---- */

static bool changed_at(const struct side *side, size_t index)
{
    return index < side->count && side->items[index].changed;
}

static bool at_change(const struct side *was, const struct side *now, struct position at)
{
    return changed_at(was, at.was) || changed_at(now, at.now);
}

static struct position skip_common(const struct side *was, const struct side *now,
                                   struct position at, size_t most)
{
    for (; most > 0 && at.was < was->count && !at_change(was, now, at); most--)
        at = (struct position){at.was + 1, at.now + 1};
    return at;
}

/* Changes whose contexts would touch share a hunk. */
static struct position hunk_end(const struct side *was, const struct side *now, struct position at)
{
    for (;;) {
        while (changed_at(was, at.was))
            at.was++;
        while (changed_at(now, at.now))
            at.now++;

        struct position next = skip_common(was, now, at, (size_t)2 * CONTEXT_LINES);
        if (!at_change(was, now, next))
            return skip_common(was, now, at, CONTEXT_LINES);
        at = next;
    }
}

static void add_line(struct sim_text *out, const char *sign, const struct line *line)
{
    sim_text_add_line(out, "%s%.*s", sign, (int)line->length, line->text);
}

static void add_range(struct sim_text *out, const char *sign, size_t start, size_t end)
{
    sim_text_printf(out, " %s%zu", sign, start + (end > start));
    if (end - start != 1)
        sim_text_printf(out, ",%zu", end - start);
}

static void add_hunk(struct sim_text *out, const struct side *was, const struct side *now,
                     struct position at, struct position end)
{
    sim_text_add(out, "@@");
    add_range(out, "-", at.was, end.was);
    add_range(out, "+", at.now, end.now);
    sim_text_add(out, " @@\n");
    while (at.was < end.was || at.now < end.now) {
        if (changed_at(was, at.was)) {
            add_line(out, "-", &was->items[at.was++]);
        } else if (changed_at(now, at.now)) {
            add_line(out, "+", &now->items[at.now++]);
        } else {
            assert(at.was < was->count); /* the sides have as many common lines as each other */
            add_line(out, " ", &was->items[at.was]);
            at = skip_common(was, now, at, 1);
        }
    }
}

static void add_heading(struct sim_text *out, const char *sign, const char *path, const char *role)
{
    sim_text_add(out, sign);
    if (path) {
        sim_text_add_printable(out, path);
        sim_text_add(out, "\t"); /* by which patch knows where a name with spaces ends */
    }
    sim_text_printf(out, "%s\n", role);
}

void diff_unified(struct sim_text *out, const char *path, const char *expected, const char *actual)
{
    struct side was = split(expected), now = split(actual);

    mark_changes(was, now);

    struct position at = skip_common(&was, &now, (struct position){0, 0}, SIZE_MAX);
    if (at_change(&was, &now, at)) {
        add_heading(out, "--- ", path, "expected");
        add_heading(out, "+++ ", path, "actual");
    }
    while (at_change(&was, &now, at)) {
        size_t context = SIM_MIN(at.was, CONTEXT_LINES);
        struct position end = hunk_end(&was, &now, at);

        add_hunk(out, &was, &now, (struct position){at.was - context, at.now - context}, end);
        at = skip_common(&was, &now, end, SIZE_MAX);
    }
    free(was.items);
    free(now.items);
}
