#include "suite/change_groups.h"

#include "suite/results.h"

enum {
    PATHS_SHOWN = 5
};

bool change_groups_add(struct change_groups *groups, const char *path,
                       const struct outcome *outcome)
{
    if (outcome->status != STATUS_FAILED || outcome->change.count == 0)
        return false;

    size_t index =
        sim_names_add(&groups->changes, sim_arena_string(&groups->arena, outcome->change.items));
    word_list *paths = SIM_AT(groups->paths, index);

    *SIM_PUSH(*paths) = path;
    return paths->count > 1;
}

static void describe_group(struct sim_text *out, const char *change, const word_list *paths,
                           bool color)
{
    size_t more = paths->count - 1;

    console_add_label(out, false, color);
    sim_text_add_line(out, "%zu more like %s (golden differs): %.*s", more, paths->items[0],
                      (int)strcspn(change, "\n"), change);
    for (size_t i = 1; i <= SIM_MIN(more, PATHS_SHOWN); i++)
        sim_text_add_line(out, "  %s", paths->items[i]);
    if (more > PATHS_SHOWN)
        sim_text_printf(out, "  and %zu others, which --tap and --review show\n",
                        more - PATHS_SHOWN);
}

bool change_groups_describe(struct sim_text *out, const struct change_groups *groups, bool color)
{
    size_t before = out->count;

    for (size_t i = 0; i < groups->paths.count; i++)
        if (groups->paths.items[i].count > 1)
            describe_group(out, groups->changes.items[i], &groups->paths.items[i], color);
    return out->count > before;
}

void change_groups_free(struct change_groups *groups)
{
    SIM_EACH (paths, groups->paths)
        free(paths->items);
    free(groups->paths.items);
    sim_names_free(&groups->changes);
    sim_arena_free(&groups->arena);
}
