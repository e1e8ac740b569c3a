/* What the reader and the writer of V8 logs both know of V8's ticks. */
#ifndef HARNESS_V8_TICK_H
#define HARNESS_V8_TICK_H

#include "sim/os.h"

/* As V8 has numbered them since 8.1. */
#define V8_STATES(X)                             \
    X(V8_JS, "js")                               \
    X(V8_GC, "gc")                               \
    X(V8_PARSER, "parser")                       \
    X(V8_BYTECODE_COMPILER, "bytecode_compiler") \
    X(V8_COMPILER, "compiler")                   \
    X(V8_OTHER, "other")                         \
    X(V8_EXTERNAL, "external")                   \
    X(V8_ATOMICS_WAIT, "atomics_wait")           \
    X(V8_IDLE, "idle")                           \
    X(V8_LOGGING, "logging")                     \
    X(V8_IDLE_EXTERNAL, "idle_external")

enum v8_state {
    V8_STATES(SIM_ENUMERATOR)
};

enum {
    V8_CALLERS_MAX = 255 /* where its walker stops, with no mark */
};

#endif
