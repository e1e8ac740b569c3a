/* Builds small profiles, and catches what a writer prints. */
#ifndef REPORT_FIXTURE_H
#define REPORT_FIXTURE_H

#include "report/stacks.h"
#include "report/write.h"
#include "suite.h"

#include <jansson.h>
#include <stdlib.h>

/* For what a test cannot go on without. */
static inline void *must(void *pointer)
{
    if (!pointer)
        abort();
    return pointer;
}

static inline struct report_profile *new_profile(const char *title)
{
    return must(report_profile_create(title, "app"));
}

static inline uint32_t add(struct report_profile *profile, uint32_t parent, const char *name,
                           uint64_t hits)
{
    uint32_t node = report_profile_child(profile, parent, &(struct prof_function){.name = name}, 0);

    report_profile_hit(profile, node, 0, hits);
    return node;
}

/* Compares a string, and frees it. */
static inline void expect_string(char *actual, const char *expected)
{
    CU_ASSERT_STRING_EQUAL(must(actual), expected);
    if (strcmp(actual, expected) != 0)
        printf("\nexpected:\n%s\nactual:\n%s\n", expected, actual);
    free(actual);
}

typedef bool writer_fn(FILE *out, const struct report_profile *profile);

static inline char *written(writer_fn *write, const struct report_profile *profile)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = must(open_memstream(&text, &size));

    CU_ASSERT_TRUE(write(out, profile));
    fclose(out);
    return must(text);
}

static inline bool write_text_alone(FILE *out, const struct report_profile *profile)
{
    return report_write_text(out, profile, NULL);
}

/* Has one of everything: main calls parse from lines 5 and 3. */
static inline struct report_profile *rich_profile(void)
{
    static const char *const tags[] = {"default", "io"};
    static const struct prof_function outer = {
        .name = "main", .script = "a.js", .script_id = 1, .line = 1, .bailout = "too big"};
    static const struct prof_function inner = {
        .name = "parse", .script = "b.js", .script_id = 2, .line = 40};
    static const struct prof_position frames[] = {{2, 42}, {1, 3}, {0, 9}};
    static const struct prof_deopt deopts[] = {
        {.reason = "wrong map", .frames = frames, .depth = 2, .count = 1},
        {.reason = "overflow", .frames = frames + 2, .depth = 1, .count = 2}};
    static const struct prof_allocations made[] = {
        {.class_name = "String", .count = 1, .bytes = 8},
        {.class_name = "Array", .count = 2, .bytes = 64}};
    struct report_profile *profile = new_profile("boot");
    uint32_t caller = report_profile_child(profile, REPORT_ROOT, &outer, 0);
    uint32_t late = report_profile_child(profile, caller, &inner, 5);
    uint32_t early = report_profile_child(profile, caller, &inner, 3);

    report_profile_hit(profile, caller, 0, 1);
    report_profile_hit(profile, late, 44, 3);
    report_profile_hit(profile, late, 42, 2);
    report_profile_hit(profile, early, 42, 2);
    report_profile_add(profile, late,
                       &(struct prof_node){.requests = 1, .deopts = deopts, .deopt_count = 1});
    report_profile_add(profile, early,
                       &(struct prof_node){.inlined = true,
                                           .deopts = deopts,
                                           .deopt_count = 2,
                                           .allocations = made,
                                           .allocation_count = 2});
    profile->interval_ns = 1000000;
    profile->end_ns = 8050000;
    profile->tag_names = tags;
    profile->tag_name_count = 2;
    profile->tag_hits[0] = profile->state_hits[0] = 6;
    profile->tag_hits[1] = profile->state_hits[3] = 2;
    return profile;
}

#endif
