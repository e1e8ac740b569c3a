/* Loads each line of its input as a scenario, and answers with a line of JSON: the errors, and each
 * list of words that some unknown word was compared with. */
#include "adapters/adapters.h"
#include "suite/expect.h"
#include "suite/load.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

static json_t *lists;

__typeof__(sim_text_add_unknown) __wrap_sim_text_add_unknown;

void __wrap_sim_text_add_unknown(struct sim_text *out, const char *kind, const char *name,
                                 const char *const *candidates, size_t count)
{
    json_t *words = json_array();

    for (size_t i = 0; i < count; i++)
        json_array_append_new(words, json_string(candidates[i]));
    json_array_append_new(lists,
                          json_pack("{ss ss so}", "kind", kind, "for", name, "words", words));
    sim_text_printf(out, "unknown %s", kind);
}

static void answer(const char *text)
{
    struct sim_source source = {.path = "line", .text = text, .size = strlen(text)};
    struct subject_options options = {0};
    struct sim_text errors = {0};
    struct subject subject;

    lists = json_array();
    if (subject_parse(&subject, &source, &options, &errors)) {
        expect_validate(&subject, &errors);
        subject_free(&subject);
    }

    json_t *reply = json_pack("{ss so}", "errors", sim_text_string(&errors), "lists", lists);
    json_dumpf(reply, stdout, 0);
    putchar('\n');
    json_decref(reply);
    sim_text_free(&errors);
}

int main(void)
{
    char *line = NULL;
    size_t capacity = 0;

    program_init(NULL, &core_adapter);
    while (getline(&line, &capacity, stdin) > 0)
        answer(line);
    free(line);
    return 0;
}
