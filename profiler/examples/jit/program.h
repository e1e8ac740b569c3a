/* The program that the VM runs, as a parser would hand it over. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdint.h>

#define SCRIPT_NAME "demo.toy"
#define STATEMENTS_MAX 4

struct vm_thread;

enum function_id {
    MAIN,
    PARSE,
    NEXT_TOKEN,
    RANK,
    COMPARE,
    FUNCTION_COUNT
};

/* Each has a line to itself, and runs `times` times. One that runs 0 times ends the body. */
struct statement {
    enum {
        STEP,
        CALL,
        CALL_C
    } verb;
    int32_t times;
    enum function_id callee;
    void (*native)(struct vm_thread *thread);
};

struct function {
    const char *name;
    int32_t line; /* the body begins on the next */
    struct statement body[STATEMENTS_MAX];
};

extern const struct function program[FUNCTION_COUNT];

#endif
