/* libyaml's events to a tree. Events are pulled one at a time, so reading stops at a limit. */
#include "sim/document.h"

#include "bounds.h"
#include "mapping.h"
#include "sim/map.h"
#include "sim/memory.h"
#include "surrogates.h"

#include <string.h>
#include <yaml.h>

enum {
    TEXT_BLOCK_BYTES = 4096,
};

/* Only a plain `<<` merges, so it is told from a quoted one by this address. */
static const char merge_key[] = "<<";

struct anchor {
    struct sim_node node;
    bool complete;
};

struct reader {
    const struct sim_source *source;
    struct sim_arena *arena;
    struct sim_text *errors;

    struct sim_source fed; /* the source, as libyaml is given it */
    yaml_parser_t parser;
    yaml_event_t event;
    size_t fed_bytes, gap_bytes; /* given to libyaml: in all, and since its last event */

    SIM_ARRAY(struct sim_node) pending; /* the children of the open collections */
    struct sim_names anchor_names;
    SIM_ARRAY(struct anchor) anchors;
    size_t node_count, text_bytes;
    size_t bracketed; /* the brackets around each event, summed */
    char *spare;      /* scalars are short, so they are packed without the arena's alignment */
    size_t spare_bytes;
};

#define FAIL(reader, ...) SIM_REFUSE((reader)->errors, (reader)->source, __VA_ARGS__)

/* ---- Events ---- */

static struct sim_place place_between(yaml_mark_t start, yaml_mark_t end)
{
    size_t width =
        end.line == start.line && end.column > start.column ? end.column - start.column : 1;

    return (struct sim_place){(uint32_t)start.line + 1, (uint32_t)start.column + 1,
                              (uint32_t)width};
}

static struct sim_place event_place(const struct reader *reader)
{
    return place_between(reader->event.start_mark, reader->event.end_mark);
}

static int feed(void *context, unsigned char *buffer, size_t size, size_t *size_read)
{
    struct reader *reader = context;
    size_t left = reader->fed.size - reader->fed_bytes;

    *size_read = size < left ? size : left;
    memcpy(buffer, reader->fed.text + reader->fed_bytes, *size_read);
    reader->fed_bytes += *size_read;
    reader->gap_bytes += *size_read;
    return reader->gap_bytes <= SIM_MAX_GAP_MIB << 20;
}

static bool fail_on_bytes(struct reader *reader)
{
    const char *text = reader->fed.text;
    size_t offset = reader->parser.problem_offset;

    if (reader->gap_bytes > SIM_MAX_GAP_MIB << 20)
        return FAIL(reader, event_place(reader),
                    "the value or comment after this is longer than the limit of %d MiB",
                    SIM_MAX_GAP_MIB);

    struct sim_place place = sim_source_place(&reader->fed, offset);
    if (!strstr(reader->parser.problem, "control"))
        return FAIL(reader, place, "this is not valid UTF-8 or UTF-16");
    return FAIL(reader, place, "%s cannot stand in a YAML file",
                text[offset] ? "a control character" : "a NUL byte");
}

/* After a colon it looks like a space, and libyaml stumbles on that line or the next. */
static const char *find_no_break_space(const struct sim_source *source, uint32_t line)
{
    size_t from = sim_source_offset(source, (struct sim_place){.line = line - 1});
    size_t to = sim_source_offset(source, (struct sim_place){.line = line + 1});
    const char *colon = memmem(source->text + from, to - from, ":\xc2\xa0", 3);

    return colon ? colon + 1 : NULL;
}

static bool fail_on_syntax(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    struct sim_place place = place_between(parser->problem_mark, parser->problem_mark);
    size_t offset = sim_source_offset(reader->source, place);

    if (reader->source->text[offset] == '\t')
        return FAIL(reader, place, "a tab cannot indent YAML; use spaces");

    const char *space = find_no_break_space(reader->source, place.line);
    if (space)
        return FAIL(reader,
                    sim_source_place(reader->source, (size_t)(space - reader->source->text)),
                    "this is a no-break space; YAML needs a plain one after a colon");
    /* libyaml ends a file with a line of its own, which the user cannot see. */
    if (offset == reader->source->size && parser->context)
        place = place_between(parser->context_mark, parser->context_mark);
    if (!parser->context)
        return FAIL(reader, place, "%s", parser->problem ? parser->problem : "out of memory");
    return FAIL(reader, place, "%s %s that begins on line %zu", parser->problem, parser->context,
                parser->context_mark.line + 1);
}

static bool next_event(struct reader *reader)
{
    yaml_event_t event;

    if (!yaml_parser_parse(&reader->parser, &event))
        return reader->parser.error == YAML_READER_ERROR ? fail_on_bytes(reader)
                                                         : fail_on_syntax(reader);
    yaml_event_delete(&reader->event);
    reader->event = event;
    reader->gap_bytes = 0;
    reader->bracketed += (size_t)reader->parser.flow_level;
    if (reader->bracketed > SIM_MAX_BRACKETED)
        return FAIL(reader, event_place(reader),
                    "the file exceeds the limit of %d keys and values x the brackets around each",
                    SIM_MAX_BRACKETED);
    return true;
}

/* ---- Limits ---- */

/* Counts one more node, whether it is read or copied for an alias. */
static bool count_node(struct reader *reader, int depth, size_t text_bytes)
{
    bool alias = reader->event.type == YAML_ALIAS_EVENT;
    const char *what = alias ? "this alias expands the file past" : "the file exceeds";

    if (depth > SIM_MAX_NESTING)
        return FAIL(reader, event_place(reader), "%s the limit of %d levels of nesting", what,
                    SIM_MAX_NESTING);
    if (++reader->node_count > SIM_MAX_NODES)
        return FAIL(reader, event_place(reader), "%s the limit of %d keys and values", what,
                    SIM_MAX_NODES);
    reader->text_bytes += text_bytes;
    if (reader->text_bytes > SIM_MAX_TEXT_MIB << 20)
        return FAIL(reader, event_place(reader), "%s the limit of %d MiB of keys and values", what,
                    SIM_MAX_TEXT_MIB);
    return true;
}

/* libyaml takes time in the square of their number, before it gives any event. */
static bool refuse_tag_directives(struct reader *reader)
{
    const char *text = reader->source->text;

    for (const char *at = text; (at = strstr(at, "%TAG")); at++)
        if (sim_source_begins_line(reader->source, (size_t)(at - text)))
            return FAIL(reader, sim_source_place(reader->source, (size_t)(at - text)),
                        "%%TAG directives are not supported");
    return true;
}

/* ---- Mappings ---- */

/* Replaces the entry at `index` with what it merges. */
static bool merge(struct reader *reader, struct sim_node *mapping, uint32_t index)
{
    struct sim_node value = mapping->entries[index].value;
    const struct sim_node *others = value.kind == SIM_NODE_LIST ? value.items : &value;
    uint32_t count = value.kind == SIM_NODE_LIST ? value.count : 1;
    size_t added = 0;

    for (uint32_t i = 0; i < count; i++) {
        if (others[i].kind != SIM_NODE_MAPPING)
            return FAIL(reader, mapping->entries[index].key.place,
                        "'<<' merges a mapping or a list of mappings");
        added += others[i].count;
    }
    /* Merged entries are held twice, so they count twice. */
    reader->node_count += 2 * added;
    if (!count_node(reader, 0, 0))
        return false;
    sim_node_remove(mapping, index);
    sim_mapping_merge(mapping, others, count, added, reader->arena);
    return true;
}

static bool finish_mapping(struct reader *reader, struct sim_node *mapping)
{
    if (!sim_mapping_validate(mapping, reader->source, reader->errors))
        return false;
    for (uint32_t i = 0; i < mapping->count; i++)
        if (mapping->entries[i].key.text == merge_key)
            return merge(reader, mapping, i);
    return true;
}

/* ---- Nodes ---- */

static const char *keep_text(struct reader *reader, const char *text)
{
    size_t size = strlen(text) + 1;

    if (size > TEXT_BLOCK_BYTES / 16)
        return sim_arena_string(reader->arena, text);
    if (size > reader->spare_bytes) {
        reader->spare = sim_arena_alloc(reader->arena, TEXT_BLOCK_BYTES);
        reader->spare_bytes = TEXT_BLOCK_BYTES;
    }
    reader->spare_bytes -= size;
    return memcpy(reader->spare + reader->spare_bytes, text, size);
}

/* Gives the node children of its own in place of those that it shares. */
static bool unshare_node(struct reader *reader, struct sim_node *node, int depth)
{
    if (node->kind == SIM_NODE_SCALAR)
        return count_node(reader, depth, strlen(node->text));
    if (!count_node(reader, depth, 0))
        return false;

    size_t count = sim_node_children(node);
    if (reader->node_count + count > SIM_MAX_NODES) {
        reader->node_count += count;
        return count_node(reader, depth, 0);
    }
    node->items = sim_arena_copy(reader->arena, node->items, count * sizeof *node->items);
    for (size_t i = 0; i < count; i++)
        if (!unshare_node(reader, &node->items[i], depth + 1))
            return false;
    return true;
}

static bool read_alias(struct reader *reader, struct sim_node *node, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const struct sim_names *names = &reader->anchor_names;
    size_t index = sim_names_find(names, name);

    if (index >= reader->anchors.count) {
        SIM_AUTO struct sim_text message = {0};

        sim_text_add_unknown(&message, "anchor", name, names->items, names->count);
        return FAIL(reader, node->place, "%s", message.items);
    }
    if (!reader->anchors.items[index].complete)
        return FAIL(reader, node->place, "the alias '%s' stands inside its own anchor", name);
    *node = reader->anchors.items[index].node;
    return unshare_node(reader, node, depth);
}

static bool read_scalar(struct reader *reader, struct sim_node *node, int depth)
{
    char *text = (char *)reader->event.data.scalar.value;
    size_t length = reader->event.data.scalar.length;
    bool plain = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;

    if (strlen(text) != length)
        return FAIL(reader, node->place, "a value cannot hold a NUL byte");
    sim_surrogates_reveal(text, reader->event.data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    length = strlen(text);
    if (length > SIM_MAX_SCALAR_BYTES)
        return FAIL(reader, node->place, "this value is longer than the limit of %d bytes",
                    SIM_MAX_SCALAR_BYTES);
    node->text = plain && strcmp(text, merge_key) == 0 ? merge_key : keep_text(reader, text);
    return count_node(reader, depth, length);
}

static bool read_node(struct reader *reader, struct sim_node *node, int depth);

static bool read_collection(struct reader *reader, struct sim_node *node, int depth)
{
    bool is_list = reader->event.type == YAML_SEQUENCE_START_EVENT;
    size_t first = reader->pending.count;

    if (!count_node(reader, depth, 0))
        return false;
    for (;;) {
        struct sim_node child;

        if (!next_event(reader))
            return false;
        if (reader->event.type == (is_list ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT))
            break;
        if (!read_node(reader, &child, depth + 1))
            return false;
        *SIM_PUSH(reader->pending) = child;
    }

    size_t count = reader->pending.count - first;
    if (count > 0)
        node->items =
            sim_arena_copy(reader->arena, &reader->pending.items[first], count * sizeof *node);
    reader->pending.count = first;
    node->kind = is_list ? SIM_NODE_LIST : SIM_NODE_MAPPING;
    node->count = (uint32_t)(is_list ? count : count / 2);
    return is_list || count == 0 || finish_mapping(reader, node);
}

static bool read_content(struct reader *reader, struct sim_node *node, int depth)
{
    return reader->event.type == YAML_SCALAR_EVENT ? read_scalar(reader, node, depth)
                                                   : read_collection(reader, node, depth);
}

static bool read_anchored(struct reader *reader, struct sim_node *node, int depth, const char *name)
{
    size_t index = sim_names_find(&reader->anchor_names, name);

    if (index >= reader->anchors.count) {
        reader->text_bytes += strlen(name);
        index = sim_names_add(&reader->anchor_names, keep_text(reader, name));
        *SIM_PUSH(reader->anchors) = (struct anchor){0};
    }
    if (index >= SIM_MAX_ANCHORS)
        return FAIL(reader, node->place, "the file exceeds the limit of %d anchors",
                    SIM_MAX_ANCHORS);
    reader->anchors.items[index].complete = false;
    if (!read_content(reader, node, depth))
        return false;
    reader->anchors.items[index] = (struct anchor){*node, true};
    return true;
}

/* Reads the node that the current event begins. */
static bool read_node(struct reader *reader, struct sim_node *node, int depth)
{
    const yaml_event_t *event = &reader->event;

    *node = (struct sim_node){.place = event_place(reader)};
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, node, depth);

    /* The events of scalars, lists and mappings all begin with these two members. */
    const char *anchor = (const char *)event->data.scalar.anchor;
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && strstr(tag, "tag:yaml.org,") != tag)
        return FAIL(reader, node->place, "YAML takes '%s' for a tag; put text with a '!' in quotes",
                    tag);
    return anchor ? read_anchored(reader, node, depth, anchor) : read_content(reader, node, depth);
}

/* A blank document, such as a closing `---` makes, does not count. */
static bool read_stream(struct reader *reader, struct sim_node *root)
{
    while (next_event(reader)) {
        struct sim_node node;

        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;

        struct sim_place start = event_place(reader);
        if (!next_event(reader) || !read_node(reader, &node, 1))
            return false;
        if (sim_node_is_blank(&node))
            continue;
        if (!sim_node_is_blank(root))
            return FAIL(reader, start, "a second document begins here; a file holds only one");
        *root = node;
    }
    return false;
}

bool sim_document_read(struct sim_document *document, const struct sim_source *source,
                       struct sim_text *errors)
{
    struct reader reader = {.source = source, .arena = &document->arena, .errors = errors};
    SIM_AUTO struct sim_text hidden = {0};

    *document = (struct sim_document){.root = {.place = {1, 1, 1}, .text = ""}};
    if (!yaml_parser_initialize(&reader.parser))
        return FAIL(&reader, (struct sim_place){0}, "out of memory");
    reader.fed = sim_surrogates_hide(source, &hidden);
    yaml_parser_set_input(&reader.parser, feed, &reader);
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);

    bool valid = refuse_tag_directives(&reader) && read_stream(&reader, &document->root);

    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    free(reader.pending.items);
    free(reader.anchors.items);
    sim_names_free(&reader.anchor_names);
    return valid;
}
