/* The records in which code and its functions come, move and go. */
#include "v8log/read/importer.h"
#include "v8log/read/names.h"

enum {
    JS_KIND_MIN = 9, /* bytecode is 9 or 10, by the version of V8, and the other tiers follow */
    MARK_LENGTH_MAX = 3
};

/* ---- Shared functions ---- */

struct shared_function *shared_function_at(const struct importer *importer, uintptr_t address)
{
    const uint64_t *slot = sim_map_find(&importer->shared_functions, address);

    return slot ? (struct shared_function *)*slot : NULL;
}

/* Functions die unannounced, so whatever stood there is gone. `shared` may be NULL. */
static void put_shared(struct importer *importer, uintptr_t address, struct shared_function *shared)
{
    free(shared_function_at(importer, address));
    if (shared)
        *sim_map_at(&importer->shared_functions, address) = (uintptr_t)shared;
    else
        sim_map_remove(&importer->shared_functions, address);
}

static void remember_shared(struct importer *importer, uintptr_t address,
                            const struct prof_function *function)
{
    const struct shared_function *old = shared_function_at(importer, address);
    size_t name_bytes = strlen(function->name) + 1;
    struct shared_function *shared = sim_alloc(1, sizeof *shared + name_bytes);

    shared->function = *function;
    shared->function.name = memcpy(shared->name, function->name, name_bytes);
    shared->log_script_id =
        old && old->function.script == function->script ? old->log_script_id : -1;
    put_shared(importer, address, shared);
}

void shared_functions_free(struct importer *importer)
{
    struct sim_map *map = &importer->shared_functions;

    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key)
            free((void *)map->slots[i].value);
    sim_map_free(map);
}

/* sfi-move,FROM,TO */
bool read_sfi_move(struct importer *importer, struct span fields)
{
    uintptr_t from, to;

    if (!address_field(&fields, &from) || !address_field(&fields, &to) || to == 0)
        return false;

    struct shared_function *shared = shared_function_at(importer, from);
    sim_map_remove(&importer->shared_functions, from);
    put_shared(importer, to, shared);
    return true;
}

/* ---- code-creation,TAG,KIND,TIME,ADDRESS,SIZE,NAME[,SFI_ADDRESS,MARK] ---- */

struct creation {
    struct span tag, name, mark;
    int32_t kind;
    uintptr_t start, shared_address;
    uint64_t size;
    bool has_function, quoted;
};

/* From the right, since a function's name may have raw commas. */
static bool cut_function(struct creation *creation)
{
    struct span name = without_last_blanks(creation->name), address, mark;
    uintptr_t shared_address;

    if (!cut_last(&name, ',', &mark) || span_length(mark) > MARK_LENGTH_MAX ||
        !cut_last(&name, ',', &address) || !address_field(&address, &shared_address))
        return false;
    creation->name = name;
    creation->mark = mark;
    creation->shared_address = shared_address;
    return true;
}

static bool parse_creation(const struct importer *importer, struct span fields,
                           struct creation *creation)
{
    uint64_t time_us;

    *creation = (struct creation){.tag = next_field(&fields)};
    if (!int32_field(&fields, &creation->kind) || !decimal_field(&fields, &time_us) ||
        !address_field(&fields, &creation->start) || !take_decimal(&fields, &creation->size) ||
        !take_char(&fields, ','))
        return false;
    creation->name = fields;
    creation->has_function = cut_function(creation);
    creation->quoted = dialect_unquote(importer->dialect, &creation->name);
    return true;
}

static enum prof_kind kind_of(const struct creation *creation)
{
    static const struct {
        const char *tag;
        enum prof_kind kind;
    } tags[] = {
        {"BytecodeHandler", PROF_HIDDEN}, {"Builtin", PROF_BUILTIN}, {"RegExp", PROF_REGEXP},
        {"Callback", PROF_CALLBACK},      {"Stub", PROF_STUB},
    };

    for (size_t i = 0; i < SIM_COUNT(tags); i++)
        if (span_is(creation->tag, tags[i].tag))
            return tags[i].kind;
    /* Where names are quoted, inline caches have the higher kinds too. */
    return creation->has_function || (creation->kind >= JS_KIND_MIN && !creation->quoted)
               ? PROF_FUNCTION
               : PROF_STUB;
}

bool code_creation_is_unfinished(const struct importer *importer, struct span fields)
{
    struct creation creation;

    return parse_creation(importer, fields, &creation) && !creation.has_function &&
           kind_of(&creation) == PROF_FUNCTION;
}

/* Bytecode that will never be optimised has an empty mark. */
static bool is_bytecode(const struct creation *creation)
{
    return creation->has_function &&
           (span_is(creation->mark, "~") ||
            (span_is(creation->mark, "") && creation->kind >= JS_KIND_MIN));
}

bool read_code_creation(struct importer *importer, struct span fields)
{
    struct prof_code *code = &importer->code;
    struct creation creation;

    code->size = 0;
    if (!parse_creation(importer, fields, &creation) ||
        creation.size > UINTPTR_MAX - creation.start)
        return false;
    *code = (struct prof_code){.start = creation.start,
                               .size = creation.size,
                               .function.kind = kind_of(&creation),
                               .interpreted = is_bytecode(&creation)};
    names_read(&code->function, creation.name, !creation.quoted, &importer->scripts,
               &importer->code_name);
    importer->code_shared_address = creation.shared_address;
    if (creation.shared_address)
        remember_shared(importer, creation.shared_address, &code->function);
    importer->code_created++;
    return code->size == 0 || core_accepts(prof_code_created(importer->isolate, code));
}

/* code-move,FROM,TO */
bool read_code_move(struct importer *importer, struct span fields)
{
    uintptr_t from, to;

    if (!address_field(&fields, &from) || !address_field(&fields, &to))
        return false;
    /* The size matters only for unknown code, which has at least its first byte. */
    prof_code_moved(importer->isolate, from, to, 1);
    importer->code.size = 0;
    importer->code_moved++;
    return true;
}

/* code-delete,ADDRESS */
bool read_code_delete(struct importer *importer, struct span fields)
{
    uintptr_t start;

    if (!address_field(&fields, &start))
        return false;
    prof_code_freed(importer->isolate, start);
    importer->code.size = 0;
    return true;
}
