#include "suite/discover.h"

#include "sim/map.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

struct walk {
    struct discovery *found;
    const word_list *filters;
    struct sim_names seen;
    word_list folders, linked_folders; /* yet to be read */
};

size_t discover_stem_length(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');

    return dot && dot != name ? (size_t)(dot - path) : strlen(path);
}

static bool has_extension(const char *path, const char *extension)
{
    return strcmp(path + discover_stem_length(path), extension) == 0;
}

static bool names_scenario(const char *path)
{
    return has_extension(path, ".yaml") || has_extension(path, ".yml");
}

bool discover_names_input(const char *path)
{
    return names_scenario(path) || has_extension(path, ".golden");
}

static bool has_sibling(const char *path, const char *extension)
{
    SIM_AUTO struct sim_text sibling = {0};
    struct stat status;

    sim_text_append(&sibling, path, discover_stem_length(path));
    sim_text_add(&sibling, extension);

    return stat(sibling.items, &status) == 0;
}

bool discover_has_twin(const char *path)
{
    return has_extension(path, ".yml") && has_sibling(path, ".yaml");
}

static bool has_scenario(const char *path)
{
    return has_sibling(path, ".yaml") || has_sibling(path, ".yml");
}

/* It may be NAME.golden or NAME.PROFILER.golden. */
static bool is_orphan(const char *golden)
{
    SIM_AUTO char *stem = sim_copy_string(golden);

    stem[discover_stem_length(stem)] = '\0';

    return !has_scenario(golden) && !has_scenario(stem);
}

/* A glob may match the whole path or any tail of it that begins after a slash. */
static bool matches(const char *path, const char *filter)
{
    if (strstr(path, filter) || fnmatch(filter, path, 0) == 0)
        return true;
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (fnmatch(filter, slash + 1, 0) == 0)
            return true;
    return false;
}

static bool is_wanted(const struct walk *walk, const char *path)
{
    SIM_EACH (filter, *walk->filters)
        if (matches(path, *filter))
            return true;
    return walk->filters->count == 0;
}

/* A file is known by its folder and its name, not by its inode: a link to a scenario has a golden
 * of its own. A folder is known by the name "". */
static bool first_visit(struct walk *walk, const char *folder, const char *name)
{
    SIM_AUTO struct sim_text key = {0};
    struct stat status;
    size_t count = walk->seen.count;

    if (stat(folder, &status) != 0)
        return true;
    sim_text_printf(&key, "%jx %jx %s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino, name);
    sim_names_add(&walk->seen, sim_arena_string(&walk->found->arena, key.items));
    return walk->seen.count > count;
}

static void add_scenario(struct walk *walk, const char *path)
{
    SIM_AUTO struct sim_text folder = {0};

    sim_text_printf(&folder, "%.*s.", (int)(strlen(path) - strlen(basename(path))), path);
    if (!is_wanted(walk, path))
        walk->found->filtered_out++;
    else if (first_visit(walk, folder.items, basename(path)))
        *SIM_PUSH(walk->found->scenarios) = path;
}

static void add_entry(struct walk *walk, const char *path)
{
    struct stat status, link;
    bool found = stat(path, &status) == 0;

    if (!found && errno != ENOENT && errno != ELOOP) {
        file_error(&walk->found->errors, path, "cannot look at this: %s", strerror(errno));
    } else if (found && S_ISDIR(status.st_mode)) {
        bool linked = lstat(path, &link) == 0 && S_ISLNK(link.st_mode);
        word_list *list = linked ? &walk->linked_folders : &walk->folders;

        *SIM_PUSH(*list) = path;
    } else if (names_scenario(path)) {
        if (!found || S_ISREG(status.st_mode))
            add_scenario(walk, path);
    } else if (has_extension(path, ".golden") && is_wanted(walk, path) && is_orphan(path)) {
        *SIM_PUSH(walk->found->orphans) = path;
    }
}

static int entries_by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void read_folder(struct walk *walk, const char *folder)
{
    const char *slash = *basename(folder) ? "/" : "";
    SIM_AUTO struct sim_text path = {0};
    struct dirent **entries;

    if (!first_visit(walk, folder, ""))
        return;

    int count = scandir(folder, &entries, NULL, entries_by_bytes);
    if (count < 0) {
        file_error(&walk->found->errors, folder, "cannot read this folder: %s", strerror(errno));
        return;
    }
    for (int i = 0; i < count; i++) {
        sim_text_clear(&path);
        sim_text_printf(&path, "%s%s%s", folder, slash, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.')
            add_entry(walk, sim_arena_string(&walk->found->arena, path.items));
        free(entries[i]);
    }
    free(entries);
}

static int paths_by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void discover(struct discovery *found, const word_list *paths, const word_list *filters)
{
    struct walk walk = {.found = found, .filters = filters};
    struct stat status;

    *found = (struct discovery){0};
    SIM_EACH (path, *paths) {
        if (stat(*path, &status) == 0 && S_ISDIR(status.st_mode))
            *SIM_PUSH(walk.folders) = *path;
        else
            add_scenario(&walk, *path);
    }
    /* Links come last, so that a folder which can be reached both ways goes by its real name. */
    for (size_t real = 0, linked = 0;
         real < walk.folders.count || linked < walk.linked_folders.count;)
        read_folder(&walk, real < walk.folders.count ? walk.folders.items[real++]
                                                     : walk.linked_folders.items[linked++]);
    SIM_SORT(found->scenarios, paths_by_bytes);
    SIM_SORT(found->orphans, paths_by_bytes);
    free(walk.folders.items);
    free(walk.linked_folders.items);
    sim_names_free(&walk.seen);
}

void discovery_free(struct discovery *found)
{
    free(found->scenarios.items);
    free(found->orphans.items);
    sim_text_free(&found->errors);
    sim_arena_free(&found->arena);
}
