/* The names that scenarios, the VM and reports share for where a thread stands. */
#ifndef SIM_STEPS_H
#define SIM_STEPS_H

#define SIM_STEP_KINDS(X)                                                                        \
    X(SIM_STEP_BODY, "body")               /* in a body, about to do some action */              \
    X(SIM_STEP_CALL, "call")               /* about to call, or to jump for a tail call */       \
    X(SIM_STEP_PROLOGUE, "prologue")       /* building a frame */                                \
    X(SIM_STEP_EPILOGUE, "epilogue")       /* taking one down */                                 \
    X(SIM_STEP_STUB, "stub")               /* in frameless code */                               \
    X(SIM_STEP_INLINE, "inline")           /* at the first instruction of an inlined function */ \
    X(SIM_STEP_ENTRY_FRAME, "entry-frame") /* in the invocation stub */                          \
    X(SIM_STEP_EXIT_FRAME, "exit-frame")   /* in the stub that calls C */                        \
    X(SIM_STEP_NATIVE, "native")           /* in C code */                                       \
    X(SIM_STEP_STATE, "state")             /* around a collection or an idle notice */           \
    X(SIM_STEP_COMPILE, "compile")         /* compiling one function */                          \
    X(SIM_STEP_MOVE, "move")               /* patching frames after code has moved */            \
    X(SIM_STEP_DEOPT, "deopt")             /* patching or rebuilding frames for a deopt */       \
    X(SIM_STEP_OSR, "osr")                 /* replacing a running frame */                       \
    X(SIM_STEP_UNWIND, "unwind")           /* on the way to an exception's handler */            \
    X(SIM_STEP_SWITCH, "switch")           /* between a coroutine and its resumer */

#define SIM_STEP_ENUMERATOR(name, text) name,
enum sim_step_kind {
    SIM_STEP_KINDS(SIM_STEP_ENUMERATOR) SIM_STEP_KIND_COUNT
};

#define SIM_STEP_NAME(name, text) text,
static const char *const sim_step_names[] = {SIM_STEP_KINDS(SIM_STEP_NAME)};

/* In the order of enum sim_state. */
static const char *const sim_state_names[] = {"embedder", "managed", "native",   "gc",
                                              "compiler", "deopt",   "unwinding"};

#endif
