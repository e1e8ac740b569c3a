/* The profile, in one of the formats. */
#include "cli/view.h"
#include "views/formats.h"
#include "views/titles.h"

struct profile_view {
    const struct view_options *options;
    const struct subject *subject;
    const struct format *format;
    void *watched;
};

static void *begin(const struct view_options *options, const struct subject *subject,
                   struct run_request *request)
{
    const struct format *format = format_choose(options->format, options->output);
    void *watched = NULL;

    if (!format)
        return NULL;
    request->list_samples = format->lists_samples;
    if (format->watcher && !(watched = format->watcher->begin(subject, options->title, request)))
        return NULL;

    struct profile_view *view = sim_alloc(1, sizeof *view);
    *view = (struct profile_view){options, subject, format, watched};
    return view;
}

static enum status write_profiles(const struct profile_view *view, const struct run_result *result)
{
    const struct view_options *options = view->options;
    struct sim_names titles = titles_of(&result->profiles);
    struct format_input input = {.profiles = &result->profiles,
                                 .counters = &result->counters,
                                 .titles = options->title ? &options->title : titles.items,
                                 .title_count = options->title ? 1 : titles.count,
                                 .subject = view->subject,
                                 .result = result,
                                 .watched = view->watched};
    enum status status = titles_include(&titles, options->title)
                             ? format_write(view->format, &input, options->output)
                             : STATUS_BAD;

    sim_names_free(&titles);
    return status;
}

static enum status end(void *state, const struct run_result *result)
{
    struct profile_view *view = state;
    enum status status = result ? write_profiles(view, result) : STATUS_BAD;

    if (view->format->watcher)
        view->format->watcher->release(view->watched);
    free(view);
    return status;
}

const struct view view_profile = {begin, end};
