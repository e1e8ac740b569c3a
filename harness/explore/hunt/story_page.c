#include "explore/hunt/story_page.h"

#include "views/page/document.h"

#include <string.h>

static json_t *line_json(const struct story_line *line)
{
    static const char *const marks[] = {[STORY_POINT] = "point",
                                        [STORY_EVENT] = "event",
                                        [STORY_DEVIATION] = "deviation",
                                        [STORY_GAP] = "gap"};

    return json_pack("{ss sI so so so}", "mark", marks[line->mark], "timeNs",
                     page_number(line->time_ns), "thread", report_json_string(line->thread), "text",
                     report_json_string(line->text), "source", report_json_string(line->source));
}

bool story_write_page(const char *path, const struct subject *subject,
                      const struct sim_text *summary, const struct story *story)
{
    const char *title = subject->scenario ? basename(subject->path) : "Generated scenarios";
    json_t *lines = json_array();

    SIM_EACH (line, story->lines)
        page_append(&lines, line_json(line));
    return page_write_file(path, json_pack("{ss so so so so}", "kind", "hunt", "title",
                                           report_json_string(title), "summary", page_text(summary),
                                           "failure", page_text(&story->failure), "lines", lines));
}
