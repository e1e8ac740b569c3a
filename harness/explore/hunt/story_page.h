/* What a hunt found, as a page with a lane for each thread. */
#ifndef HARNESS_STORY_PAGE_H
#define HARNESS_STORY_PAGE_H

#include "explore/hunt/story.h"

/* The story is all zeros if no run failed. Says why before it returns false. */
bool story_write_page(const char *path, const struct subject *subject,
                      const struct sim_text *summary, const struct story *story);

#endif
