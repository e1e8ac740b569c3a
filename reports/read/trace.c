/* Reads the CPU profiles in a Chrome trace. Each thread's comes in chunks, which are joined into a
 * .cpuprofile. The result is their sum. */
#include "read/json.h"

#include <stdlib.h>
#include <string.h>

static const char *const list_keys[] = {"nodes", "samples", "timeDeltas"};

static bool is_part_of_profile(const json_t *event)
{
    const char *name = json_string_value(json_object_get(event, "name"));

    return name && (strcmp(name, "Profile") == 0 || strcmp(name, "ProfileChunk") == 0 ||
                    strcmp(name, "CpuProfile") == 0);
}

/* A profile's id is its own only within its process. Returns NULL if there is no memory. */
static json_t *joined_for(json_t *profiles, const json_t *event)
{
    json_t *ids = json_pack("[O?O?]", json_object_get(event, "pid"), json_object_get(event, "id"));
    char *key = json_dumps(ids, 0);
    json_free_t release;

    if (key && !json_object_get(profiles, key))
        json_object_set_new(profiles, key,
                            json_pack("{s[] s[] s[]}", list_keys[0], list_keys[1], list_keys[2]));

    json_t *joined = key ? json_object_get(profiles, key) : NULL;
    json_get_alloc_funcs(NULL, &release);
    release(key);
    json_decref(ids);
    return joined;
}

static json_t *chunk_member(const json_t *data, const char *key)
{
    json_t *inner = json_object_get(json_object_get(data, "cpuProfile"), key);

    return inner ? inner : json_object_get(data, key);
}

static bool add_chunk(const struct report_document *document, json_t *profiles, const json_t *event,
                      struct report_profile *profile)
{
    const json_t *data = json_object_get(json_object_get(event, "args"), "data");
    json_t *joined = joined_for(profiles, event), *start = chunk_member(data, "startTime");

    profile->failed |= !joined || (start && json_object_set(joined, "startTime", start) != 0);
    for (size_t i = 0; !profile->failed && i < sizeof list_keys / sizeof *list_keys; i++) {
        json_t *list = chunk_member(data, list_keys[i]);

        if (list && !json_is_array(list))
            return report_refuse_value(document, data, list, "this part of a chunk must be a list");
        profile->failed |=
            list && json_array_extend(json_object_get(joined, list_keys[i]), list) != 0;
    }
    return !profile->failed;
}

static double first_start_us(json_t *profiles)
{
    const json_t *first = NULL;

    for (void *at = json_object_iter(profiles); at; at = json_object_iter_next(profiles, at)) {
        const json_t *start = json_object_get(json_object_iter_value(at), "startTime");

        if (!first || json_number_value(start) < json_number_value(first))
            first = start;
    }
    return json_number_value(first);
}

static bool add_profiles(const struct report_document *document, json_t *profiles,
                         struct report_profile *profile)
{
    struct report_profile **parts =
        calloc(json_object_size(profiles), sizeof(struct report_profile *));
    double origin_us = first_start_us(profiles);
    uint64_t total = 0, hits;
    size_t count = 0;
    bool ok = parts != NULL;

    for (void *at = json_object_iter(profiles); ok && at;
         at = json_object_iter_next(profiles, at)) {
        const json_t *joined = json_object_iter_value(at);

        /* A thread that ran nothing has a beginning, and no chunks. */
        if (!json_array_size(json_object_get(joined, "nodes")) &&
            !json_array_size(json_object_get(joined, "samples")))
            continue;

        struct report_profile *part = parts[count++] = report_profile_create("", "");
        ok = part && report_read_cpuprofile(document, joined, origin_us, part);
        if (ok &&
            (!report_profile_hits(part, &hits) || __builtin_add_overflow(total, hits, &total)))
            ok = report_refuse_value(document, NULL, NULL, "the hits add up to more than 2^64 - 1");
    }

    struct report_profile *sum =
        ok ? report_profile_sum("", (const struct report_profile *const *)parts, count, false)
           : NULL;
    if (sum)
        report_profile_merge(profile, sum, true);
    profile->failed |= !sum && !*document->input->error;
    report_profile_free(sum);
    while (count > 0)
        report_profile_free(parts[--count]);
    free(parts);
    return ok;
}

bool report_read_trace(const struct report_document *document, const json_t *events,
                       struct report_profile *profile)
{
    json_t *profiles = json_object();
    bool ok = true;

    for (size_t i = 0; ok && i < json_array_size(events); i++)
        if (is_part_of_profile(json_array_get(events, i)))
            ok = add_chunk(document, profiles, json_array_get(events, i), profile);
    if (ok && json_object_size(profiles) == 0)
        ok = report_refuse_value(
            document, events, NULL,
            "this trace has no CPU profile (no ProfileChunk event); record with "
            "the category disabled-by-default-v8.cpu_profiler, or from profsim write --format "
            "cpuprofile");
    ok = ok && add_profiles(document, profiles, profile);
    json_decref(profiles);
    return ok;
}
