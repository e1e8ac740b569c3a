/* Prints the JSON Schema of scenarios, from the tables that the loader reads them by. */
#include "run/run.h"
#include "sim/keys.h"

#include <jansson.h>

#define DURATION "([0-9]+(\\.[0-9]+)?|\\.[0-9]+)[ \u00a0\u202f]*(ns|us|\u00b5s|\u03bcs|ms|s)"
#define PERCENT "[-+]?[0-9]+(\\.[0-9]{1,2})? *%"
#define OPEN_RANGE(end) "^ *(" end "( *\\.\\. *(" end ")?)?|\\.\\. *" end ") *$"
#define BOOLEAN \
    "^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy][Ee][Ss]|[Nn][Oo]|[Oo][Nn]|[Oo][Ff][Ff])$"

static json_t *describe(const struct sim_key *key, bool with_default);

static json_t *with(json_t *object, const char *keyword, json_t *value)
{
    json_object_set_new(object, keyword, value);
    return object;
}

static json_t *one_of(const char *const *words, size_t count)
{
    json_t *list = json_array();

    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_string(words[i]));
    return json_pack("{so}", "enum", list);
}

/* An editor gives YAML's scalars these types, though the loader takes them all as text. */
static json_t *text(void)
{
    return json_pack("{s[ssss]}", "type", "string", "number", "boolean", "null");
}

static json_t *name(void)
{
    return with(text(), "minLength", json_integer(1));
}

static json_t *number(const char *pattern, uint64_t min, uint64_t max)
{
    return json_pack("{s[ss] ss sI so*}", "type", "integer", "string", "pattern", pattern,
                     "minimum", (json_int_t)min, "maximum",
                     max < UINT64_MAX ? json_integer((json_int_t)max) : NULL);
}

static json_t *spelt(const char *pattern, json_t *examples)
{
    return json_pack("{ss ss so}", "type", "string", "pattern", pattern, "examples", examples);
}

static json_t *list_of(json_t *item)
{
    return json_pack("{s[ss] so}", "type", "array", "null", "items", item);
}

/* `others` describes the value of any key that is not a property. */
static json_t *mapping(bool required, json_t *others)
{
    return json_pack("{so so}", "type",
                     required ? json_string("object") : json_pack("[ss]", "object", "null"),
                     "additionalProperties", others);
}

/* The first key of an action is its verb. */
static json_t *section(const struct sim_key *keys, bool required, bool is_action)
{
    json_t *properties = json_object(), *needed = json_array();

    for (const struct sim_key *key = keys; key->name; key++) {
        bool is_verb = is_action && key == keys;

        with(properties, key->name, describe(key, !is_verb));
        if (key->required || is_verb)
            json_array_append_new(needed, json_string(key->name));
    }
    return with(with(mapping(required, json_false()), "required", needed), "properties",
                properties);
}

static json_t *section_or_short_form(const struct sim_key *keys)
{
    json_t *short_form = keys->type == SIM_TYPE_NAME ? text() : describe(keys, false);

    return json_pack("{s{ss} so so}", "if", "type", "object", "then", section(keys, true, false),
                     "else", short_form);
}

/* A subject needs the qualifiers that are required, and a qualifier some subject that takes it. */
static json_t *expectation(void)
{
    json_t *properties = json_object(), *dependencies = json_object();

    for (const struct sim_subject_rule *rule = sim_subjects; rule->key.name; rule++) {
        with(properties, rule->key.name, describe(&rule->key, false));
        with(dependencies, rule->key.name, json_array());
    }
    for (const struct sim_key *key = sim_qualifier_keys; key->name; key++) {
        json_t *takers = json_array();

        for (const struct sim_subject_rule *rule = sim_subjects; rule->key.name; rule++) {
            if (!(rule->qualifiers >> (key - sim_qualifier_keys) & 1))
                continue;
            json_array_append_new(takers, json_pack("{s[s]}", "required", rule->key.name));
            if (key->required && rule->subject != SIM_EXPECT_CHECK)
                json_array_append_new(json_object_get(dependencies, rule->key.name),
                                      json_string(key->name));
        }
        with(properties, key->name, describe(key, false));
        with(dependencies, key->name, json_pack("{so}", "anyOf", takers));
    }
    /* The loader leaves these names to the harness. */
    json_object_update_new(json_object_get(properties, "verdict"),
                           one_of(verdict_names, VERDICT_COUNT));
    json_object_update_new(json_object_get(properties, "check"), one_of(check_names, CHECK_COUNT));
    return json_pack("{ss ss sb si so so}", "description", "What the profile must show.", "type",
                     "object", "additionalProperties", false, "minProperties", 1, "properties",
                     properties, "dependencies", dependencies);
}

static json_t *form_of(const struct sim_key *key)
{
    switch (key->type) {
    case SIM_TYPE_TEXT:
        return text();
    case SIM_TYPE_NAME:
    case SIM_TYPE_FUNCTION:
    case SIM_TYPE_WORD:
        return key->words.count ? one_of(key->words.items, key->words.count) : name();
    case SIM_TYPE_BOOLEAN:
        return json_pack("{s[ss] ss s[bb]}", "type", "boolean", "string", "pattern", BOOLEAN,
                         "examples", true, false);
    case SIM_TYPE_NUMBER:
        return number("^[0-9]+$", key->min, key->max);
    case SIM_TYPE_DURATION:
        return spelt("^" DURATION "$", json_pack("[s]", "1ms"));
    case SIM_TYPE_INTERVAL:
        return spelt("^(?=.*[1-9])" DURATION "$", json_pack("[s]", "1ms"));
    case SIM_TYPE_DURATIONS:
        return spelt("^ *" DURATION "( *\\.\\. *" DURATION ")? *$",
                     json_pack("[ss]", "1ms", "1ms..3ms"));
    case SIM_TYPE_COUNT:
        return with(number(OPEN_RANGE("[0-9]+"), 0, UINT64_MAX), "examples",
                    json_pack("[isss]", 3, "3..5", "3..", "..5"));
    case SIM_TYPE_PERCENTS:
        return spelt(OPEN_RANGE(PERCENT), json_pack("[s]", "-1.5%..1.5%"));
    case SIM_TYPE_SECTION:
        return key->has_short_form ? section_or_short_form(key->keys)
                                   : section(key->keys, key->required, false);
    case SIM_TYPE_NAMES:
        return list_of(name());
    case SIM_TYPE_ACTIONS:
        return json_pack("{ss}", "$ref", "#/definitions/actions");
    case SIM_TYPE_EXPECTATIONS:
        return list_of(expectation());
    case SIM_TYPE_BY_NAME:
        return with(mapping(key->required, describe(key->keys, false)), "minProperties",
                    json_integer(key->required));
    }
    return NULL;
}

/* Returns NULL if there is none. */
static json_t *default_of(const struct sim_key *key)
{
    if (key->fallback == UINT64_MAX)
        return NULL;
    if (key->type == SIM_TYPE_WORD)
        return json_string(key->words.items[key->fallback]);
    if (key->type == SIM_TYPE_BOOLEAN)
        return json_boolean(key->fallback);
    if (key->type == SIM_TYPE_NUMBER)
        return key->fallback >= key->min ? json_integer((json_int_t)key->fallback) : NULL;
    return key->fallback ? json_string(sim_duration(key->fallback).text) : NULL;
}

static json_t *describe(const struct sim_key *key, bool with_default)
{
    json_t *schema = json_pack("{ss so*}", "description", key->about, "default",
                               with_default ? default_of(key) : NULL);

    json_object_update_new(schema, form_of(key));
    return schema;
}

int main(void)
{
    json_t *verbs = json_array();

    for (enum sim_verb verb = 0; verb < SIM_END; verb++)
        json_array_append_new(verbs, section(sim_verb_keys(verb), true, true));

    json_t *action = json_pack("{ss so}", "description", "An action: one verb, and its options.",
                               "anyOf", verbs);
    json_t *schema = json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", sim_scenario_key.name);
    json_object_update_new(schema, describe(&sim_scenario_key, false));
    with(schema, "definitions", json_pack("{so}", "actions", list_of(action)));

    bool failed =
        json_dumpf(schema, stdout, JSON_INDENT(2)) != 0 || puts("") < 0 || fflush(stdout) != 0;
    json_decref(schema);
    return failed;
}
