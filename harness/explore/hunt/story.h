/* One schedule, told in order: which thread did what, where, and where the signals landed. */
#ifndef HARNESS_STORY_H
#define HARNESS_STORY_H

#include "explore/hunt/schedule.h"
#include "workers/subject.h"

enum story_mark {
    STORY_POINT, /* a step, a call or an atomic operation */
    STORY_EVENT,
    STORY_DEVIATION, /* what the hunt did to the default schedule */
    STORY_VIOLATION,
    STORY_GAP, /* lines that are left out */
};

struct story_line {
    enum story_mark mark;
    uint64_t time_ns;
    char thread[48], text[512]; /* not escaped */
    char *source;               /* a line of the profiler or the scenario, or "" */
};

struct story {
    SIM_ARRAY(struct story_line) lines;
    struct sim_text failure; /* the violations, or what a crash or a sanitizer printed */
    struct sim_text saved;   /* the file that holds it as a test, if one does */
    bool fits, failed;
};

/* Replays the schedule in a fork. `repeat_command` goes into the failure's text. */
void story_replay(struct story *story, const struct subject *subject,
                  const struct schedule *schedule, const char *repeat_command);
void story_describe(struct sim_text *out, const struct story *story);
void story_free(struct story *story);

/* Returns the data of a page with a lane for each thread. The story is zeros if no run failed. */
struct json_t *story_page(const struct subject *subject, const struct sim_text *summary,
                          const struct story *story);

#endif
