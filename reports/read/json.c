/* Parses JSON, tells which kind of profile it holds, and finds the place of a wrong value. */
#include "read/json.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

enum {
    FLAGS = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL
};

/* ---- Input errors ----
 *
 * Jansson keeps no positions, so the text is gone through again. It does limit the depth. */

static const char *skip_separators(const char *text)
{
    return text + strspn(text, BLANKS ",:");
}

/* Moves past a value, and says whether it was the string `wanted`, which may be NULL. */
static bool skip_value(const char **text, const char *end, const char *wanted)
{
    json_error_t error;
    json_t *value = json_loadb(*text, (size_t)(end - *text),
                               FLAGS | JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
    bool found = wanted && json_is_string(value) && strcmp(json_string_value(value), wanted) == 0;

    *text = value ? skip_separators(*text + error.position) : end;
    json_decref(value);
    return found;
}

/* A step from the root towards a value. */
struct step {
    struct step *outer;
    const char *key; /* or NULL for an item */
    size_t index;
};

static const char *follow(const struct report_input *input, const struct step *step)
{
    if (!step)
        return skip_separators(input->text);

    const char *end = input->text + input->size, *holder = follow(input, step->outer);
    if (*holder != (step->key ? '{' : '['))
        return holder;

    const char *at = skip_separators(holder + 1);
    for (size_t i = 0; i < step->index; i++)
        skip_value(&at, end, NULL);
    while (step->key && at < end && !skip_value(&at, end, step->key))
        skip_value(&at, end, NULL);
    return at;
}

/* Returns NULL if `wanted` is not within the value. */
static const char *locate(const struct report_input *input, json_t *value, struct step *path,
                          const json_t *wanted)
{
    const char *found = value == wanted ? follow(input, path) : NULL;
    struct step step = {.outer = path};

    for (; !found && step.index < json_array_size(value); step.index++)
        found = locate(input, json_array_get(value, step.index), &step, wanted);
    for (void *at = json_object_iter(value); !found && at; at = json_object_iter_next(value, at)) {
        step.key = json_object_iter_key(at);
        found = locate(input, json_object_iter_value(at), &step, wanted);
    }
    return found;
}

bool report_refuse_value(const struct report_document *document, const json_t *holder,
                         const json_t *value, const char *message)
{
    /* Jansson has one null, one true and one false for the whole document. */
    bool is_unique = value && !json_is_null(value) && !json_is_boolean(value);
    const char *at = locate(document->input, document->root, NULL, is_unique ? value : holder);

    return report_refuse(document->input, at ? at : skip_separators(document->input->text), "%s",
                         message);
}

/* ---- Kinds ---- */

static const struct {
    const char *keys[2], *what;
} other_kinds[] = {
    {{"shared", "profiles"},
     "this is speedscope's own format; give the profile that it was made from"},
    {{"version", "profiles"},
     "this is profsim's own --format json; write --format folded, cpuprofile or pprof"},
    {{"meta", "threads"}, "this is the Firefox Profiler's format; convert it to folded stacks"},
    {{"snapshot", "edges"}, "this is a heap snapshot, not a CPU profile"},
    {{"head", "startTime"},
     "this .cpuprofile has 'head' in place of 'nodes', as before 2016; that form is not read"},
    {{"head", "samples"}, "this is a .heapprofile, not a CPU profile"},
    {{"code", "ticks"},
     "this is the output of node --prof-process --preprocess; give the log itself"},
    {{"isolates", "isolates"}, "this is a scenario; name it NAME.yaml"},
};

static bool read_document(const struct report_document *document, struct report_profile *profile)
{
    const json_t *root = document->root;
    const json_t *events = json_is_array(root) ? root : json_object_get(root, "traceEvents");

    if (events)
        return report_read_trace(document, events, profile);
    for (size_t i = 0; i < sizeof other_kinds / sizeof *other_kinds; i++)
        if (json_object_get(root, other_kinds[i].keys[0]) &&
            json_object_get(root, other_kinds[i].keys[1]))
            return report_refuse_value(document, root, NULL, other_kinds[i].what);
    if (!json_object_get(root, "nodes"))
        return report_refuse_value(document, root, NULL,
                                   "this JSON is no profile: a .cpuprofile needs 'nodes', and a "
                                   "Chrome trace 'traceEvents'");
    return report_read_cpuprofile(document, root,
                                  json_number_value(json_object_get(root, "startTime")), profile);
}

/* A trace in array form may lack its last bracket, so that a program can be killed as it writes. */
static json_t *load_open_array(const struct report_input *input, bool *failed)
{
    size_t size = input->size;

    while (size > 0 && strchr(BLANKS ",", input->text[size - 1]))
        size--;

    char *closed = malloc(size + 1);
    *failed |= !closed;
    if (!closed)
        return NULL;
    memcpy(closed, input->text, size);
    closed[size] = ']';

    json_t *root = json_loadb(closed, size + 1, FLAGS, NULL);
    free(closed);
    return root;
}

static bool read_json(struct report_input *input, struct report_profile *profile)
{
    json_error_t error;
    struct report_document document = {input, json_loadb(input->text, input->size, FLAGS, &error)};
    bool is_cut = !document.root && json_error_code(&error) == json_error_premature_end_of_input;

    if (is_cut && *skip_separators(input->text) == '[')
        document.root = load_open_array(input, &profile->failed);
    if (!document.root)
        return report_refuse(input, input->text + (error.position > 0 ? error.position - 1 : 0),
                             "cannot read this as JSON: %s",
                             is_cut ? "the file is cut short" : error.text);

    bool ok = read_document(&document, profile);
    json_decref(document.root);
    return ok;
}

/* A bracket is not enough, since folded stacks may begin with {main} or [unknown]. */
static bool begins_as_json(const char *text, size_t size)
{
    const char *end = text + size;

    text += strspn(text, BLANKS);
    if (*text == '[')
        text += 1 + strspn(text + 1, BLANKS);
    if (*text != '{')
        return false;
    text += 1 + strspn(text + 1, BLANKS);
    if (*text != '"' || !(text = memchr(text + 1, '"', (size_t)(end - text - 1))))
        return false;
    return text[1 + strspn(text + 1, BLANKS)] == ':';
}

const struct report_reader report_json_reader = {
    {".cpuprofile", ".json"}, .recognizes = begins_as_json, .read = read_json};
