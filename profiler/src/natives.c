#include "natives.h"

#include "callbacks.h"

#include <stdlib.h>

struct answer {
    struct prof_link link;
    uintptr_t address;
    struct prof_code_tables *tables;
    struct prof_site site;
};

void prof_natives_init(struct prof_natives *natives, const struct prof_options *options,
                       struct prof_functions *functions)
{
    natives->options = options;
    natives->functions = functions;
    prof_hash_table_init(&natives->answers);
}

void prof_natives_destroy(struct prof_natives *natives)
{
    for (size_t i = 0; i <= natives->answers.mask; i++) {
        for (struct prof_link *link = natives->answers.buckets[i], *next; link; link = next) {
            next = link->next;
            prof_code_tables_release(natives->functions, ((struct answer *)link)->tables);
            free(link);
        }
    }
    prof_hash_table_destroy(&natives->answers);
}

/* An answer is held as code of one byte, so the resolver treats it like any other. */
static struct answer *ask(const struct prof_natives *natives, uintptr_t address)
{
    struct prof_native native = {.function.kind = PROF_CALLBACK, .rule = PROF_FRAME_UNTRUSTED};
    bool named;

    PROF_CALL_BACK(named = natives->options->name_native(natives->options->data, address, &native));
    if (!named)
        return NULL;

    struct prof_code code = {.start = address,
                             .size = 1,
                             .function = native.function,
                             .frame_rows =
                                 &(struct prof_frame_row){.rule = native.rule,
                                                          .return_offset = native.return_offset,
                                                          .fp_offset = native.fp_offset},
                             .frame_row_count = 1};
    struct answer *answer = prof_code_is_valid(&code) ? malloc(sizeof *answer) : NULL;
    if (!answer || !(answer->tables = prof_code_tables_create(natives->functions, &code))) {
        free(answer);
        return NULL;
    }
    answer->address = address;
    answer->site = prof_code_tables_site(answer->tables, 0);
    return answer;
}

const struct prof_site *prof_natives_site(struct prof_natives *natives, uintptr_t address)
{
    uint64_t hash = prof_hash_mix(0, address);

    if (!natives->options->name_native)
        return NULL;
    for (struct prof_link *link = prof_hash_table_chain(&natives->answers, hash); link;
         link = link->next)
        if (((struct answer *)link)->address == address)
            return &((struct answer *)link)->site;

    struct answer *answer = ask(natives, address);
    if (!answer)
        return NULL;
    prof_hash_table_add(&natives->answers, &answer->link, hash);
    return &answer->site;
}
