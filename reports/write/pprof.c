/* pprof's profile.proto. Repeated fields may be interleaved, so each string, function and location
 * is written when it is first needed, and none is kept. */
#include "model/pprof.h"
#include "report/stacks.h"
#include "write/labels.h"
#include "write/protobuf.h"

#include <stdlib.h>
#include <string.h>

enum {
    ONLY_MAPPING = 1
};

/* Indices into the table of strings; 0 for none. */
struct label {
    uint64_t key, text;
};

struct pprof {
    struct report_protobuf buffer;
    uint64_t string_count, function_count, location_count;
    uint64_t isolate_key, tag_key, class_key;
    bool has_tags, has_allocations;

    /* The profile that is being written */
    const struct report_profile *profile;
    uint64_t first_function, title_location;
    uint64_t *call_sites; /* for each node, the location that calls it, or 0 */
    uint64_t isolate_name, tag_names[UINT8_MAX + 1];
};

static void put(struct pprof *pprof, unsigned field, uint64_t number)
{
    report_protobuf_number(&pprof->buffer, field, number);
}

/* A ValueType is a name and a unit, a Label a key and a text, and a Line a function and a line. */
static void put_pair(struct pprof *pprof, unsigned field, uint64_t first, uint64_t second)
{
    size_t mark = report_protobuf_open(&pprof->buffer, field);

    put(pprof, 1, first);
    put(pprof, 2, second);
    report_protobuf_close(&pprof->buffer, mark);
}

static uint64_t add_string(struct pprof *pprof, const char *text)
{
    if (!*text && pprof->string_count > 0)
        return 0;
    report_protobuf_string(&pprof->buffer, PROFILE_STRING, text);
    return pprof->string_count++;
}

/* ---- Functions and locations ---- */

/* With a system name as well, pprof would strip from the name whatever looks like C++. */
static uint64_t add_function(struct pprof *pprof, const struct prof_function *function)
{
    uint64_t name = add_string(pprof, *function->name ? function->name : "(anonymous)");
    uint64_t file = add_string(pprof, function->script);
    size_t mark = report_protobuf_open(&pprof->buffer, PROFILE_FUNCTION);

    put(pprof, FUNCTION_ID, ++pprof->function_count);
    put(pprof, FUNCTION_NAME, name);
    put(pprof, FUNCTION_FILE, file);
    put(pprof, FUNCTION_LINE, (uint64_t)function->line);
    report_protobuf_close(&pprof->buffer, mark);
    return pprof->function_count;
}

static size_t open_location(struct pprof *pprof)
{
    size_t mark = report_protobuf_open(&pprof->buffer, PROFILE_LOCATION);

    put(pprof, LOCATION_ID, ++pprof->location_count);
    put(pprof, LOCATION_MAPPING, ONLY_MAPPING);
    return mark;
}

/* What (truncated) stands for is not known, so nothing counts as inlined into it. */
static bool is_inlined(const struct report_profile *profile, uint32_t id)
{
    const struct report_node *node = &profile->nodes[id];

    return node->inlined &&
           profile->functions[profile->nodes[node->parent].function].kind != PROF_SYNTHETIC;
}

/* A location is a physical frame: a node, and those that it is inlined into. */
static uint64_t add_location(struct pprof *pprof, uint32_t id, int32_t line)
{
    size_t mark = open_location(pprof);

    for (bool more = true; more; id = pprof->profile->nodes[id].parent) {
        const struct report_node *node = &pprof->profile->nodes[id];

        put_pair(pprof, LOCATION_LINE, pprof->first_function + node->function, (uint64_t)line);
        line = node->call_line;
        more = is_inlined(pprof->profile, id);
    }
    report_protobuf_close(&pprof->buffer, mark);
    return pprof->location_count;
}

static uint64_t add_title(struct pprof *pprof, const char *title)
{
    uint64_t function = add_function(pprof, &(struct prof_function){.name = title, .script = ""});
    size_t mark = open_location(pprof);

    put_pair(pprof, LOCATION_LINE, function, 0);
    report_protobuf_close(&pprof->buffer, mark);
    return pprof->location_count;
}

static void add_call_sites(struct pprof *pprof)
{
    for (uint32_t id = 0; id < pprof->profile->node_count; id++) {
        const struct report_node *node = &pprof->profile->nodes[id];

        if (node->parent != REPORT_ROOT && !is_inlined(pprof->profile, id))
            pprof->call_sites[id] = add_location(pprof, node->parent, node->call_line);
    }
}

/* ---- Samples ---- */

struct sample {
    uint32_t node;
    int32_t line;
    uint64_t hits, objects, bytes;
    struct label label;
};

static void put_stack(struct pprof *pprof, uint64_t leaf, uint32_t id)
{
    size_t mark = report_protobuf_open(&pprof->buffer, SAMPLE_LOCATIONS);

    report_protobuf_item(&pprof->buffer, leaf);
    for (; id != REPORT_ROOT; id = pprof->profile->nodes[id].parent)
        if (pprof->call_sites[id])
            report_protobuf_item(&pprof->buffer, pprof->call_sites[id]);
    if (pprof->title_location)
        report_protobuf_item(&pprof->buffer, pprof->title_location);
    report_protobuf_close(&pprof->buffer, mark);
}

static void put_values(struct pprof *pprof, const struct sample *sample)
{
    __uint128_t ns = (__uint128_t)sample->hits * pprof->profile->interval_ns;
    __uint128_t values[] = {sample->hits, ns, sample->objects, sample->bytes};
    size_t mark = report_protobuf_open(&pprof->buffer, SAMPLE_VALUES);

    for (size_t i = 0; i < (pprof->has_allocations ? 4 : 2); i++)
        report_protobuf_item(&pprof->buffer,
                             values[i] > INT64_MAX ? INT64_MAX : (uint64_t)values[i]);
    report_protobuf_close(&pprof->buffer, mark);
}

static void add_sample(struct pprof *pprof, const struct sample *sample)
{
    uint64_t leaf = add_location(pprof, sample->node, sample->line);
    size_t mark = report_protobuf_open(&pprof->buffer, PROFILE_SAMPLE);

    put_stack(pprof, leaf, sample->node);
    put_values(pprof, sample);
    if (pprof->isolate_name)
        put_pair(pprof, SAMPLE_LABEL, pprof->isolate_key, pprof->isolate_name);
    if (sample->label.text)
        put_pair(pprof, SAMPLE_LABEL, sample->label.key, sample->label.text);
    report_protobuf_close(&pprof->buffer, mark);
}

static struct label tag_label(struct pprof *pprof, uint8_t tag)
{
    if (pprof->has_tags && !pprof->tag_names[tag]) {
        struct report_labels tags = report_tags(pprof->profile);
        const char *name = report_label_name(&tags, tag);
        char number[sizeof "255"];

        snprintf(number, sizeof number, "%u", tag);
        pprof->tag_names[tag] = add_string(pprof, name ? name : number);
    }
    return (struct label){pprof->tag_key, pprof->tag_names[tag]};
}

static void add_hits(struct pprof *pprof, uint32_t id, struct prof_tag_hits hits)
{
    if (hits.hits)
        add_sample(pprof, &(struct sample){.node = id,
                                           .line = hits.line,
                                           .hits = hits.hits,
                                           .label = tag_label(pprof, hits.tag)});
}

static int by_line(const void *a, const void *b)
{
    return REPORT_COMPARE(((const struct prof_line_hits *)a)->line,
                          ((const struct prof_line_hits *)b)->line);
}

/* A node counts only the hits that have a line or a tag. The rest are what is left over. */
static void add_node_hits(struct pprof *pprof, uint32_t id)
{
    const struct report_node *node = &pprof->profile->nodes[id];
    size_t count = (size_t)node->line_count + 1;
    struct prof_line_hits *untagged = calloc(count, sizeof *untagged);

    if (!untagged) {
        pprof->buffer.failed = true;
        return;
    }

    struct prof_line_hits *lineless = &untagged[node->line_count];
    lineless->hits = node->self;
    for (uint32_t i = 0; i < node->line_count; i++) {
        untagged[i] = node->lines[i];
        lineless->hits -= node->lines[i].hits;
    }
    for (uint32_t i = 0; i < node->tag_count; i++) {
        struct prof_line_hits key = {.line = node->tags[i].line};
        struct prof_line_hits *line = bsearch(&key, untagged, count - 1, sizeof key, by_line);

        (line ? line : lineless)->hits -= node->tags[i].hits;
        add_hits(pprof, id, node->tags[i]);
    }
    for (size_t i = 0; i < count; i++)
        add_hits(pprof, id,
                 (struct prof_tag_hits){.line = untagged[i].line, .hits = untagged[i].hits});
    free(untagged);
}

static void add_node_allocations(struct pprof *pprof, uint32_t id)
{
    const struct report_node *node = &pprof->profile->nodes[id];

    for (uint32_t i = 0; i < node->allocation_count; i++) {
        const struct prof_allocations *made = &node->allocations[i];
        struct label label = {pprof->class_key, add_string(pprof, made->class_name)};

        add_sample(pprof,
                   &(struct sample){
                       .node = id, .objects = made->count, .bytes = made->bytes, .label = label});
    }
}

static void add_profile(struct pprof *pprof, const struct report_profile *profile, bool under_title)
{
    pprof->profile = profile;
    pprof->call_sites = calloc(profile->node_count, sizeof *pprof->call_sites);
    if (pprof->call_sites && !profile->failed) {
        memset(pprof->tag_names, 0, sizeof pprof->tag_names);
        pprof->isolate_name = add_string(pprof, profile->isolate);
        pprof->title_location = under_title ? add_title(pprof, profile->title) : 0;
        pprof->first_function = pprof->function_count + 1;
        for (uint32_t i = 0; i < profile->function_count; i++)
            add_function(pprof, &profile->functions[i]);
        add_call_sites(pprof);
        for (uint32_t id = 0; id < profile->node_count && !pprof->buffer.failed; id++) {
            add_node_hits(pprof, id);
            add_node_allocations(pprof, id);
        }
    } else {
        pprof->buffer.failed = true;
    }
    free(pprof->call_sites);
}

/* ---- What holds for the whole file ---- */

static uint64_t add_type(struct pprof *pprof, unsigned field, const char *name, const char *unit)
{
    uint64_t index = add_string(pprof, name);

    put_pair(pprof, field, index, add_string(pprof, unit));
    return index;
}

static void add_types(struct pprof *pprof, const struct report_set *set)
{
    const char *clock = set->cpu_time ? "cpu" : "wall";
    bool has_hits = false, has_times = true;

    for (size_t i = 0; i < set->count; i++) {
        for (uint32_t id = 0; id < set->profiles[i]->node_count; id++) {
            const struct report_node *node = &set->profiles[i]->nodes[id];

            has_hits |= node->self > 0;
            has_times &= node->self == 0 || set->profiles[i]->interval_ns > 0;
            pprof->has_tags |= node->tag_count > 0;
            pprof->has_allocations |= node->allocation_count > 0;
        }
    }
    add_type(pprof, PROFILE_PERIOD_TYPE, clock, "nanoseconds");

    uint64_t samples = add_type(pprof, PROFILE_SAMPLE_TYPE, "samples", "count");
    uint64_t time = add_type(pprof, PROFILE_SAMPLE_TYPE, clock, "nanoseconds");
    if (pprof->has_allocations) {
        add_type(pprof, PROFILE_SAMPLE_TYPE, "alloc_objects", "count");
        add_type(pprof, PROFILE_SAMPLE_TYPE, "alloc_space", "bytes");
    }
    if (has_hits) /* or else the last is shown */
        put(pprof, PROFILE_DEFAULT_TYPE, has_times ? time : samples);
}

/* There is no time of day, so that the same run gives the same bytes. */
static void add_times(struct pprof *pprof, const struct report_set *set)
{
    uint64_t start_ns = UINT64_MAX, end_ns = 0;
    uint64_t period_ns = set->count ? set->profiles[0]->interval_ns : 0;

    for (size_t i = 0; i < set->count; i++) {
        const struct report_profile *profile = set->profiles[i];

        start_ns = profile->start_ns < start_ns ? profile->start_ns : start_ns;
        end_ns = profile->end_ns > end_ns ? profile->end_ns : end_ns;
        period_ns = profile->interval_ns == period_ns ? period_ns : 0;
    }
    put(pprof, PROFILE_DURATION, end_ns > start_ns ? end_ns - start_ns : 0);
    put(pprof, PROFILE_PERIOD, period_ns);
}

/* It says that all is named already, or pprof would look for a binary. */
static void add_mapping(struct pprof *pprof)
{
    size_t mark = report_protobuf_open(&pprof->buffer, PROFILE_MAPPING);

    put(pprof, MAPPING_ID, ONLY_MAPPING);
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++)
        put(pprof, field, true);
    report_protobuf_close(&pprof->buffer, mark);
}

bool report_write_pprof(FILE *out, const struct report_set *set)
{
    struct pprof pprof = {0};

    report_protobuf_begin(&pprof.buffer, out);
    add_string(&pprof, "");
    pprof.isolate_key = add_string(&pprof, "isolate");
    pprof.tag_key = add_string(&pprof, "tag");
    pprof.class_key = add_string(&pprof, "class");
    add_types(&pprof, set);
    add_times(&pprof, set);
    add_mapping(&pprof);
    for (size_t i = 0; i < set->count; i++)
        add_profile(&pprof, set->profiles[i], set->under_titles);
    return report_protobuf_end(&pprof.buffer);
}
