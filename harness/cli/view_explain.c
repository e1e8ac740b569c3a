/* `run --explain N`. */
#include "cli/output.h"
#include "cli/view.h"
#include "views/explain/story.h"

#include <inttypes.h>

struct explain_view {
    const struct subject *subject;
    const char *output;
    struct witness witness;
};

static void *begin(const struct view_options *options, const struct subject *subject,
                   struct run_request *request)
{
    struct explain_view *view = sim_alloc(1, sizeof *view);

    view->subject = subject;
    view->output = options->output;
    witness_begin(&view->witness, options->tick.value, request);
    return view;
}

static enum status explain(const struct explain_view *view)
{
    const struct witness *witness = &view->witness;
    struct sim_text story = {0};

    if (witness->number > witness->tick_count)
        return program_error("there is no tick %" PRIu64 ": the run has %" PRIu64 " tick%s",
                             witness->number, witness->tick_count,
                             witness->tick_count == 1 ? "" : "s");
    tick_story_add(&story, witness, view->subject->scenario, view->subject->adapter);

    bool written = output_write(view->output, &story);
    sim_text_free(&story);
    return written ? STATUS_OK : STATUS_BAD;
}

static enum status end(void *state, const struct run_result *result)
{
    struct explain_view *view = state;
    enum status status = result ? explain(view) : STATUS_BAD;

    witness_free(&view->witness);
    free(view);
    return status;
}

const struct view view_explain = {begin, end};
