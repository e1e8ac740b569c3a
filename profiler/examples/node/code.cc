#include "code.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>
#include <mutex>
#include <profsymbols.h>
#include <string>
#include <vector>

namespace
{

using std::string_view;

// Most interpreted functions run in a copy of this builtin, which bears their name. A few do not.
constexpr string_view SHARED_INTERPRETER = "Builtin:InterpreterEntryTrampoline";

struct builtin {
    size_t size, row_count;
    prof_frame_row *rows; // from the first tick that meets it
};

// The handler gets no pointer of ours, and the collector's helper threads call it too. This is
// never destroyed, since a worker may still run as the process exits.
struct shared_state {
    std::mutex lock;
    std::map<v8::Isolate *, prof_isolate *> cores;
    std::map<uintptr_t, builtin, std::greater<>> builtins; // by start
} &shared = *new shared_state;

struct description {
    prof_kind kind = PROF_FUNCTION;
    std::string name, script;
    int32_t line = 0, column = 0;
    bool baseline = false;
};

int32_t take_last_number(string_view &text)
{
    size_t colon = text.rfind(':');
    int32_t number = 0;

    if (colon != text.npos &&
        std::from_chars(&text[colon] + 1, text.end(), number).ec == std::errc())
        text = text.substr(0, colon);
    return number;
}

// From "^name script:line:column", where the first character tells the tier.
description describe_function(string_view text)
{
    description function;

    function.baseline = text.starts_with('^') || text.ends_with("-liftoff");
    text.remove_prefix(text.find_first_of("~^+*") == 0);
    function.column = take_last_number(text);
    function.line = take_last_number(text);

    // Both the name and the script may have spaces.
    size_t space = std::min(text.find(" /"), text.rfind(' '));
    function.name = space == 0 ? "(anonymous)" : text.substr(0, space);
    function.script = space == text.npos ? "" : text.substr(space + 1);
    return function;
}

description describe(string_view label)
{
    if (label == SHARED_INTERPRETER)
        return {PROF_BUILTIN, "(interpreted)", ""};
    if (label.starts_with("RegExp"))
        return {PROF_REGEXP, std::string(label), ""};
    return describe_function(label.substr(label.find(':') + 1));
}

// V8 tells nothing of its frames, so the rows come from the instructions. Most code is one more
// copy of the interpreter's entry, and has the rows of the last.
const std::vector<prof_frame_row> &rows_of(string_view bytes, bool baseline)
{
    thread_local std::string last_bytes;
    thread_local std::vector<prof_frame_row> last_rows;

    if (bytes != last_bytes) {
        size_t count;
        prof_frame_row *rows = profsymbols_infer_rows(bytes.data(), bytes.size(), baseline, &count);

        last_bytes = bytes;
        last_rows.assign(rows, rows + count);
        if (!rows)
            last_rows.push_back({0, PROF_FRAME_UNTRUSTED, 0, 0, false, 0});
        free(rows);
    }
    return last_rows;
}

void add_code(prof_isolate *core, uintptr_t start, size_t size, const description &what)
{
    const auto &rows = rows_of({reinterpret_cast<const char *>(start), size}, what.baseline);
    prof_code code = {};

    code.start = start;
    code.size = size;
    code.function = {what.name.c_str(), what.script.c_str(), what.kind, 0,
                     what.line,         what.column,         nullptr,   {}};
    code.frame_rows = rows.data();
    code.frame_row_count = rows.size();
    prof_code_created(core, &code); // If it fails, ticks there count as lost.
}

prof_isolate *core_of(v8::Isolate *v8)
{
    std::lock_guard guard(shared.lock);

    return shared.cores[v8];
}

// No event tells of code that dies. What comes in its place evicts it.
void on_code(const v8::JitCodeEvent *event)
{
    auto start = reinterpret_cast<uintptr_t>(event->code_start);

    if (event->code_type == v8::JitCodeEvent::BYTE_CODE)
        return;
    if (event->type == v8::JitCodeEvent::CODE_MOVED) // only during a collection
        prof_code_moved(core_of(event->isolate), start,
                        reinterpret_cast<uintptr_t>(event->new_code_start), event->code_len);
    if (event->type != v8::JitCodeEvent::CODE_ADDED)
        return;

    string_view label(event->name.str, event->name.len);
    if (label != SHARED_INTERPRETER &&
        (label.starts_with("Builtin:") || label.starts_with("BytecodeHandler:"))) {
        std::lock_guard guard(shared.lock);
        shared.builtins[start].size = event->code_len;
    } else {
        add_code(core_of(event->isolate), start, event->code_len, describe(label));
    }
}

} // namespace

void report_code(v8::Isolate *v8, prof_isolate *core)
{
    {
        std::lock_guard guard(shared.lock);
        shared.cores[v8] = core;
    }
    v8->SetJitCodeEventHandler(v8::kJitCodeEventEnumExisting, core ? on_code : nullptr);
}

bool find_builtin_rule(uintptr_t address, prof_native *native)
{
    std::lock_guard guard(shared.lock);
    auto found = shared.builtins.lower_bound(address);

    if (found == shared.builtins.end() || address - found->first >= found->second.size)
        return false;

    auto &[start, code] = *found;
    if (!code.rows)
        code.rows = profsymbols_infer_rows(reinterpret_cast<void *>(start), code.size, false,
                                           &code.row_count);
    for (size_t i = 0; i < code.row_count && code.rows[i].offset <= address - start; i++) {
        native->rule = code.rows[i].rule;
        native->return_offset = code.rows[i].return_offset;
    }
    return true;
}
