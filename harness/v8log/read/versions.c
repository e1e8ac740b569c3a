#include "v8log/read/versions.h"

#include "sim/memory.h"
#include "v8log/v8_tick.h"

/* Node.js 8 added its last two at the end. */
static const uint8_t states_of_6_2[] = {V8_JS,       V8_GC,   V8_COMPILER, V8_OTHER,
                                        V8_EXTERNAL, V8_IDLE, V8_PARSER,   V8_BYTECODE_COMPILER};
static const uint8_t states_of_6_3[] = {V8_JS,       V8_GC,    V8_PARSER,   V8_BYTECODE_COMPILER,
                                        V8_COMPILER, V8_OTHER, V8_EXTERNAL, V8_IDLE};

/* The newest comes first. */
static const struct dialect dialects[] = {
    {8, 1, false, NULL, 0},
    {6, 8, false, states_of_6_3, SIM_COUNT(states_of_6_3)},
    {6, 3, true, states_of_6_3, SIM_COUNT(states_of_6_3)},
    {6, 2, true, states_of_6_2, SIM_COUNT(states_of_6_2)},
};

const struct dialect *dialect_of(uint64_t major, uint64_t minor)
{
    for (const struct dialect *row = dialects; row < dialects + SIM_COUNT(dialects); row++)
        if (major > row->major || (major == row->major && minor >= row->minor))
            return row;
    return NULL;
}

bool dialect_unquote(const struct dialect *dialect, struct span *field)
{
    if (!dialect->quotes || span_length(*field) < 2 || *field->at != '"' || field->end[-1] != '"')
        return false;
    field->at++;
    field->end--;
    return true;
}
