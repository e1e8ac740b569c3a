// V8's code events, as reports to the core.
#ifndef CODE_H
#define CODE_H

#include <profcore.h>
#include <v8.h>

// Reports the code that V8 has, and then every change, until it is called with no `core`.
void report_code(v8::Isolate *v8, prof_isolate *core);

// The builtins are many and never move, so they are not reported, but read when a tick meets one.
bool find_builtin_rule(uintptr_t address, prof_native *native);

#endif
