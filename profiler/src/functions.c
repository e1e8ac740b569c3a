#include "functions.h"

#include <stdlib.h>
#include <string.h>

#define NAME(id, name) [id] = (name),

void prof_functions_init(struct prof_functions *functions)
{
    static const char *const names[] = {PROF_SYNTHETICS(NAME)};

    prof_hash_table_init(&functions->table);
    /* These stay out of the table, and their first reference is never released. */
    for (size_t i = 0; i < PROF_SYNTHETIC_COUNT; i++)
        functions->synthetic[i] = (struct prof_symbol){
            .link.hash = i,
            .function = {.name = names[i], .script = "", .kind = PROF_SYNTHETIC},
            .references = 1};
}

void prof_functions_destroy(struct prof_functions *functions)
{
    prof_hash_table_destroy(&functions->table);
}

static const char *script_of(const struct prof_function *function)
{
    return function->script ? function->script : "";
}

void *prof_function_embed(const struct prof_function *function, size_t struct_bytes, size_t offset)
{
    size_t name_bytes = strlen(function->name) + 1;
    size_t script_bytes = strlen(script_of(function)) + 1;
    char *block = malloc(struct_bytes + name_bytes + script_bytes);

    if (!block)
        return NULL;
    memset(block, 0, struct_bytes);
    struct prof_function *copy = (struct prof_function *)(block + offset);
    *copy = *function;
    copy->name = memcpy(block + struct_bytes, function->name, name_bytes);
    copy->script = memcpy(block + struct_bytes + name_bytes, script_of(function), script_bytes);
    copy->bailout = NULL;
    return block;
}

static uint64_t hash_of(const struct prof_function *function)
{
    uint64_t place = (uint64_t)(uint32_t)function->line << 32 |
                     (uint32_t)(function->column ^ function->script_id);

    return prof_hash_mix_text(
        prof_hash_mix_text(prof_hash_mix(function->kind, place), function->name),
        script_of(function));
}

static bool are_same(const struct prof_function *a, const struct prof_function *b)
{
    return a->kind == b->kind && a->script_id == b->script_id && a->line == b->line &&
           a->column == b->column && strcmp(a->name, b->name) == 0 &&
           strcmp(script_of(a), script_of(b)) == 0;
}

static struct prof_symbol *find_or_add(struct prof_hash_table *table,
                                       const struct prof_function *function)
{
    uint64_t hash = hash_of(function);

    for (struct prof_link *link = prof_hash_table_chain(table, hash); link; link = link->next)
        if (are_same(&((struct prof_symbol *)link)->function, function))
            return (struct prof_symbol *)link;

    struct prof_symbol *symbol =
        prof_function_embed(function, sizeof *symbol, offsetof(struct prof_symbol, function));
    if (symbol)
        prof_hash_table_add(table, &symbol->link, hash);
    return symbol;
}

struct prof_symbol *prof_functions_intern(struct prof_functions *functions,
                                          const struct prof_function *function)
{
    struct prof_reason *reason = NULL;

    if (function->bailout && !(reason = prof_reason_create(function->bailout)))
        return NULL;
    struct prof_symbol *symbol = find_or_add(&functions->table, function);
    if (!symbol) {
        prof_reason_release(reason);
        return NULL;
    }
    symbol->references++;
    if (reason)
        prof_symbol_set_bailout(symbol, reason);
    return symbol;
}

void prof_functions_release(struct prof_functions *functions, struct prof_symbol *symbol)
{
    if (!symbol || --symbol->references > 0)
        return;
    prof_hash_table_remove(&functions->table, &symbol->link);
    prof_reason_release(symbol->bailout);
    free(symbol);
}

void prof_symbol_set_bailout(struct prof_symbol *symbol, struct prof_reason *reason)
{
    prof_reason_release(symbol->bailout);
    symbol->bailout = reason;
    symbol->function.bailout = reason->text;
}
