#include "cli/show.h"

#include "views/titles.h"
#include "workers/scratch.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

const struct view *show_choose(const char *name, const char *output_path, struct sim_text *errors)
{
    const struct view *view = format_choose(name, output_path, format_name, NULL, errors);

    if (!view || !view->binary || !output_is_stdout(output_path) || !isatty(STDOUT_FILENO))
        return view;
    (void)command_error(errors, "%s is binary, and is not written to a terminal; use -o FILE",
                        view->name);
    return NULL;
}

/* A run cannot be unwound from within, and nothing would come of the rest of it. */
static void give_up(struct showing *showing, int error)
{
    struct show *show = (struct show *)(void *)((char *)showing - offsetof(struct show, showing));

    output_close(&show->live, error);
    _exit(STATUS_BAD);
}

bool show_begin(struct show *show, struct run_request *request, struct sim_text *errors)
{
    const struct view *view = show->view;
    struct showing *showing = &show->showing;

    /* A spool takes constant memory, and a run that crashes leaves nothing behind. */
    if (view->timing == VIEW_SPOOLED && !(showing->stream = scratch_open())) {
        (void)command_error(errors, "cannot make a temporary file (see TMPDIR): %s",
                            strerror(errno));
        return false;
    }
    if (view->timing == VIEW_LIVE) {
        if (!output_open(&show->live, show->path))
            return false;
        showing->stream = show->live.file;
        showing->give_up = give_up;
    }
    showing->state = sim_alloc(1, view->state_size + 1);
    request->list_samples = view->lists_samples && !view->on_event;
    request->listener = (struct run_listener){view->kinds, view->on_event, showing};
    return true;
}

static bool copy_spool(FILE *spool, FILE *out)
{
    char block[1 << 16];

    if (fseek(spool, 0, SEEK_SET) != 0)
        return false;
    while (!feof(spool) && !ferror(spool) && !ferror(out))
        fwrite(block, 1, fread(block, 1, sizeof block, spool), out);
    return !ferror(spool) && !ferror(out);
}

static bool write_view(FILE *out, const struct view *view, const struct showing *showing)
{
    SIM_AUTO SIM_ARRAY(const struct report_profile *) shown = {0};

    if (view->write)
        return view->write(out, showing);
    SIM_EACH (profile, showing->result->profiles)
        if (sim_names_find(&showing->titles, profile->sampled->title) != SIM_NO_NAME)
            *SIM_PUSH(shown) = profile->sampled;
    return view->write_set(out,
                           &(struct report_set){shown.items, shown.count, showing->titles.count > 1,
                                                showing->result->cpu_time});
}

enum status show_write(struct show *show, const struct run_result *result, struct sim_text *errors)
{
    struct showing *showing = &show->showing;
    enum status status = STATUS_BAD;
    struct output output;

    /* This replaces profiles, so nothing may point into them yet. JSON has a key for losses. */
    SIM_EACH (profile, result->profiles)
        if (show->view != &json_view && !report_profile_show_losses(&profile->sampled))
            sim_out_of_memory();
    showing->result = result;
    if (titles_select(&result->profiles, showing->title, &showing->titles, "profsim", errors) &&
        output_open(&output, show->path)) {
        showing->by_title = titles_group(&result->profiles, &showing->titles);
        errno = ENOMEM; /* the cause, unless a write gives another */
        bool written = showing->stream ? copy_spool(showing->stream, output.file)
                                       : write_view(output.file, show->view, showing);

        status = output_close(&output, written ? 0 : errno) ? STATUS_OK : STATUS_BAD;
        titles_free_groups(showing->by_title, &showing->titles);
    }
    sim_names_free(&showing->titles);
    return status;
}

enum status show_end(struct show *show, const struct run_result *result, struct sim_text *errors)
{
    const struct view *view = show->view;
    uint64_t tick = show->showing.tick, ticks = result ? result->ticks : 0;
    enum status status = STATUS_BAD;

    /* Even without a result a live view is kept: it shows how far a replay got. */
    if (view->timing == VIEW_LIVE)
        status = output_close(&show->live, 0) && result ? STATUS_OK : STATUS_BAD;
    else if (result && tick > ticks)
        status =
            command_error(errors, "there is no tick %" PRIu64 ": the run has %" PRIu64 " tick%s",
                          tick, ticks, ticks == 1 ? "" : "s");
    else if (result)
        status = show_write(show, result, errors);
    if (view->timing == VIEW_SPOOLED)
        fclose(show->showing.stream);
    if (view->release)
        view->release(show->showing.state);
    free(show->showing.state);
    return status;
}
