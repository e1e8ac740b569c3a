/* A story as text, and as a page. */
#include "explore/hunt/story.h"

#include "views/page/document.h"

enum {
    ALIGNED_MAX = 72 /* A longer source moves only the rest of its own line. */
};

static void add_column(struct sim_text *out, const char *text, size_t width)
{
    size_t start = out->count;

    sim_text_add_printable(out, text);
    while (out->count - start < width)
        sim_text_add(out, " ");
    sim_text_add(out, "  ");
}

void story_describe(struct sim_text *out, const struct story *story)
{
    size_t thread_width = 0, source_width = 0;

    SIM_EACH (line, story->lines) {
        thread_width = SIM_MAX(thread_width, strlen(line->thread));
        if (strlen(line->source) <= ALIGNED_MAX)
            source_width = SIM_MAX(source_width, strlen(line->source));
    }
    SIM_EACH (line, story->lines) {
        sim_text_printf(out, "%c %9s  ", line->mark == STORY_DEVIATION ? '>' : ' ',
                        line->mark == STORY_GAP ? "" : sim_duration(line->time_ns).text);
        add_column(out, line->thread, thread_width);
        add_column(out, line->source, source_width);
        sim_text_add_line(out, "%s", line->text);
    }
}

json_t *story_page(const struct subject *subject, const struct sim_text *summary,
                   const struct story *story)
{
    static const char *const marks[] = {[STORY_POINT] = "point",
                                        [STORY_EVENT] = "event",
                                        [STORY_DEVIATION] = "deviation",
                                        [STORY_VIOLATION] = "violation",
                                        [STORY_GAP] = "gap"};
    const char *title = !subject->path      ? "Generated scenarios"
                        : subject->scenario ? basename(subject->path)
                                            : subject->path;
    json_t *lines = json_array();

    SIM_EACH (line, story->lines)
        json_array_append_new(lines, json_pack("{ss sI so so so}", "mark", marks[line->mark],
                                               "timeNs", page_number(line->time_ns), "thread",
                                               report_json_string(line->thread), "text",
                                               report_json_string(line->text), "source",
                                               report_json_string(line->source)));
    return json_pack("{ss so so so so so}", "kind", "hunt", "title", report_json_string(title),
                     "summary", page_text(summary), "failure", page_text(&story->failure), "saved",
                     page_text(&story->saved), "lines", lines);
}
