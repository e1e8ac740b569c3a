#include "cli/review.h"

#include "cli/output.h"
#include "suite/results.h"

#include <strings.h>
#include <unistd.h>

struct answer {
    const char *words[4];
    bool accepts;
    enum review_state next;
};

static const struct answer answers[] = {
    {{"a", "accept", "y", "yes"}, true, REVIEW_ASKING},
    {{"s", "skip", "n", "no"}, false, REVIEW_ASKING},
    {{"r", "reject", ""}, false, REVIEW_ASKING},
    {{"all"}, true, REVIEW_ACCEPTING_ALL},
    {{"q", "quit"}, false, REVIEW_OVER},
};

static const struct answer *find_answer(char *line)
{
    char *rest;
    const char *word = strtok_r(line, " \t\r\n", &rest);

    if (word && strtok_r(NULL, " \t\r\n", &rest))
        return NULL;
    for (size_t i = 0; i < SIM_COUNT(answers); i++)
        for (size_t w = 0; w < SIM_COUNT(answers[i].words) && answers[i].words[w]; w++)
            if (strcasecmp(word ? word : "", answers[i].words[w]) == 0)
                return &answers[i];
    return NULL;
}

static const struct answer *ask(void)
{
    static const struct answer no_input = {.next = REVIEW_OVER};
    const struct answer *answer = NULL;
    SIM_AUTO char *line = NULL;
    size_t capacity = 0;

    while (!answer) {
        fputs("a to accept, s to skip, all to accept the rest too, q to skip the rest: ", stdout);
        /* Nothing is accepted that could not be shown. */
        answer = output_flush_stdout() && getline(&line, &capacity, stdin) >= 0 ? find_answer(line)
                                                                                : &no_input;
        if (answer == &no_input || !isatty(STDIN_FILENO))
            fputs("\n", stdout);
    }
    return answer;
}

bool review_outcome(enum review_state *state, struct outcome *outcome, bool color)
{
    bool asks = *state == REVIEW_ASKING, accepted = *state == REVIEW_ACCEPTING_ALL;

    if (asks) {
        SIM_AUTO struct sim_text text = {0};

        console_add_failures(&text, outcome, color);
        fputs(sim_text_string(&text), stdout);

        const struct answer *answer = ask();
        accepted = answer->accepts;
        *state = answer->next;
    }
    if (accepted) {
        outcome->status = STATUS_OK;
        sim_text_clear(&outcome->reasons);
        sim_text_clear(&outcome->failures);
    } else {
        sim_text_clear(&outcome->accepted);
    }
    return asks;
}
