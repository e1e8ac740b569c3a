/* Small programs, and the outcomes that C11 allows each. The simulator and Relacy both run them.
 *
 * Every object starts at 0. An outcome has a digit for each value that was read, thread by thread.
 * The sets come from the standard (N1570), whose paragraphs the comments cite. */
#ifndef LITMUS_H
#define LITMUS_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    LITMUS_THREADS = 4,
    LITMUS_STEPS = 4,
    LITMUS_OUTCOMES = 10000
};

/* clang-format off */
enum litmus_object { X, Y, Z, LITMUS_OBJECTS };
enum litmus_order { RLX = __ATOMIC_RELAXED, ACQ = __ATOMIC_ACQUIRE, REL = __ATOMIC_RELEASE,
                    ACQ_REL = __ATOMIC_ACQ_REL, SC = __ATOMIC_SEQ_CST };
enum litmus_kind { IS_END, IS_FENCE, IS_STORE, /* These read: */ IS_LOAD, IS_ADD, IS_CAS };

struct litmus_step {
    enum litmus_kind kind;
    enum litmus_object object;
    int expected, value;
    enum litmus_order order, on_failure;
};

#define F(order)                {IS_FENCE, X, 0, 0, order, RLX}
#define W(object, value, order) {IS_STORE, object, 0, value, order, RLX}
#define R(object, order)        {IS_LOAD, object, 0, 0, order, RLX}
#define ADD(object, value, order) {IS_ADD, object, 0, value, order, RLX}
#define CAS(object, expected, value, ...) {IS_CAS, object, expected, value, __VA_ARGS__}

/* Where a tool departs from C11: it lacks those of these outcomes that are allowed, and has the
 * others. */
struct litmus_gap {
    const char *outcomes, *reason;
};

#define EXACT {"", ""}
#define STORES_AS_RUN(outcomes) {outcomes, "stores to one object are ordered as they ran"}
#define SC_AS_RUN(outcomes)     {outcomes, "seq_cst operations are ordered as they ran"}
#define NO_FUTURE(outcomes)     {outcomes, "a load sees no store that has yet to run"}
#define CAS_IS_FRESH(outcomes)  {outcomes, "a compare-exchange that fails reads the newest store"}
#define AS_CXX20(outcomes)      {outcomes, "C++20 forbids it, and compilers never allowed it"}

/* Each of these is what interleaving alone gives to a family of programs. */
#define SB   "01 10 11"
#define MP   "00 01 11"
#define CORR "00 01 02 11 12 22"
#define WRC  "000 001 010 011 100 101 111"
#define IRIW "0000 0001 0010 0011 0100 0101 0110 0111 1000 1001 1011 1100 1101 1110 1111"
#define RS   "000 001 011 020 021 100 101 111 131"

static const struct litmus {
    const char *name;
    struct litmus_step threads[LITMUS_THREADS][LITMUS_STEPS];
    const char *interleaved, *weak; /* C11 allows both sets, and no more */
    struct litmus_gap profsim, relacy;
} litmus_table[] = {
    /* Store buffering. Nothing synchronises when both read 0, so only the total order of seq_cst
     * operations can forbid that, and it must hold all four accesses (7.17.3p6) or fences that
     * stand for them (p9 to p11). */
    {"store buffering, relaxed",
     {{W(X, 1, RLX), R(Y, RLX)}, {W(Y, 1, RLX), R(X, RLX)}}, SB, "00", EXACT, EXACT},
    {"store buffering, release and acquire",
     {{W(X, 1, REL), R(Y, ACQ)}, {W(Y, 1, REL), R(X, ACQ)}}, SB, "00", EXACT, EXACT},
    {"store buffering, seq_cst",
     {{W(X, 1, SC), R(Y, SC)}, {W(Y, 1, SC), R(X, SC)}}, SB, "", EXACT, EXACT},
    {"store buffering, seq_cst but for one release",
     {{W(X, 1, REL), R(Y, SC)}, {W(Y, 1, SC), R(X, SC)}}, SB, "00", EXACT, EXACT},
    {"store buffering, seq_cst but for one acquire",
     {{W(X, 1, SC), R(Y, ACQ)}, {W(Y, 1, SC), R(X, SC)}}, SB, "00", EXACT, EXACT},
    {"store buffering, seq_cst fences",
     {{W(X, 1, RLX), F(SC), R(Y, RLX)}, {W(Y, 1, RLX), F(SC), R(X, RLX)}}, SB, "", EXACT, EXACT},
    {"store buffering, one seq_cst fence",
     {{W(X, 1, RLX), F(SC), R(Y, RLX)}, {W(Y, 1, RLX), R(X, RLX)}}, SB, "00", EXACT, EXACT},
    {"store buffering, acq_rel fences",
     {{W(X, 1, RLX), F(ACQ_REL), R(Y, RLX)}, {W(Y, 1, RLX), F(ACQ_REL), R(X, RLX)}},
     SB, "00", EXACT, EXACT},
    {"store buffering, a seq_cst fence against seq_cst accesses",
     {{W(X, 1, RLX), F(SC), R(Y, RLX)}, {W(Y, 1, SC), R(X, SC)}}, SB, "",
     EXACT, {"00", "its seq_cst fences order nothing but each other"}},

    /* Message passing. The flag without the data is forbidden just if a release synchronises with
     * an acquire (5.1.2.4p11). Either may be a fence, on the data's side of the flag (7.17.4). */
    {"message passing, relaxed",
     {{W(X, 1, RLX), W(Y, 1, RLX)}, {R(Y, RLX), R(X, RLX)}}, MP, "10", EXACT, EXACT},
    {"message passing, release alone",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {R(Y, RLX), R(X, RLX)}}, MP, "10", EXACT, EXACT},
    {"message passing, acquire alone",
     {{W(X, 1, RLX), W(Y, 1, RLX)}, {R(Y, ACQ), R(X, RLX)}}, MP, "10", EXACT, EXACT},
    {"message passing, release and acquire",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {R(Y, ACQ), R(X, RLX)}}, MP, "", EXACT, EXACT},
    {"message passing, fence to fence",
     {{W(X, 1, RLX), F(REL), W(Y, 1, RLX)}, {R(Y, RLX), F(ACQ), R(X, RLX)}}, MP, "", EXACT, EXACT},
    {"message passing, fence to atomic",
     {{W(X, 1, RLX), F(REL), W(Y, 1, RLX)}, {R(Y, ACQ), R(X, RLX)}}, MP, "", EXACT, EXACT},
    {"message passing, atomic to fence",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {R(Y, RLX), F(ACQ), R(X, RLX)}}, MP, "", EXACT, EXACT},
    {"message passing, the release fence too early",
     {{F(REL), W(X, 1, RLX), W(Y, 1, RLX)}, {R(Y, ACQ), R(X, RLX)}}, MP, "10", EXACT, EXACT},
    {"message passing, the acquire fence too early",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {F(ACQ), R(Y, RLX), R(X, RLX)}}, MP, "10", EXACT, EXACT},
    {"message passing, the fences swapped",
     {{W(X, 1, RLX), F(ACQ), W(Y, 1, RLX)}, {R(Y, RLX), F(REL), R(X, RLX)}},
     MP, "10", EXACT, EXACT},

    /* A compare-exchange has one order if it succeeds and another if it fails (7.17.7.4p2). One
     * that fails writes nothing, so 7.17.3p12 does not tie it to the newest store. */
    {"compare-exchange, succeeding with acquire",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {CAS(Y, 1, 2, ACQ, RLX), R(X, RLX)}}, MP, "", EXACT, EXACT},
    {"compare-exchange, succeeding with release",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {CAS(Y, 1, 2, REL, RLX), R(X, RLX)}}, MP, "10", EXACT, EXACT},
    {"compare-exchange, failing with acquire",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {CAS(Y, 2, 3, ACQ, ACQ), R(X, RLX)}}, MP, "", EXACT, EXACT},
    {"compare-exchange, failing with relaxed",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {CAS(Y, 2, 3, ACQ, RLX), R(X, RLX)}}, MP, "10", EXACT, EXACT},
    {"compare-exchange, failing on a stale value",
     {{W(X, 1, RLX), W(Y, 1, RLX)}, {R(Y, RLX), CAS(X, 1, 2, RLX, RLX)}},
     MP, "10", CAS_IS_FRESH("10"), CAS_IS_FRESH("10")},
    {"compare-exchange, one winner",
     {{CAS(X, 0, 1, RLX, RLX)}, {CAS(X, 0, 2, RLX, RLX)}}, "01 20", "", EXACT, EXACT},

    /* Coherence (5.1.2.4p22). On one object, relaxed operations are as good as any. */
    {"coherence, read and read",
     {{W(X, 1, RLX), W(X, 2, RLX)}, {R(X, RLX), R(X, RLX)}}, CORR, "", EXACT, EXACT},
    {"coherence, read and read, with fences",
     {{W(X, 1, RLX), F(SC), W(X, 2, RLX)}, {R(X, RLX), F(SC), R(X, RLX)}}, CORR, "", EXACT, EXACT},
    {"coherence, write and read",
     {{W(X, 1, RLX), R(X, RLX)}, {W(X, 2, RLX), R(X, RLX)}}, "11 12 22", "", EXACT, EXACT},
    {"coherence, read and write",
     {{R(X, RLX), W(X, 1, RLX)}, {R(X, RLX), W(X, 2, RLX)}}, "00 01 20", "", EXACT, EXACT},
    {"coherence, any store that nothing hides",
     {{W(X, 1, RLX), W(X, 2, RLX), W(X, 3, RLX), W(Y, 1, RLX)}, {R(Y, RLX), R(X, RLX)}},
     "00 01 02 03 13", "10 11 12", EXACT, {"10", "it keeps three stores of each object"}},
    {"coherence, no store that a release hides",
     {{W(X, 1, RLX), W(Y, 1, REL), W(X, 2, RLX), W(Y, 2, RLX)}, {R(Y, ACQ), R(X, RLX)}},
     "00 01 02 11 12 22", "21", EXACT, EXACT},

    /* A release sequence goes on through any thread's updates and its own thread's stores, and
     * ends at any other store (5.1.2.4p10). With a fence, the store after it heads one (7.17.4). */
    {"release sequence, through an update",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {ADD(Y, 2, RLX)}, {R(Y, ACQ), R(X, RLX)}},
     RS, "", EXACT, EXACT},
    {"release sequence, through an update, with fences",
     {{W(X, 1, RLX), F(REL), W(Y, 1, RLX)}, {ADD(Y, 2, RLX)}, {R(Y, RLX), F(ACQ), R(X, RLX)}},
     RS, "", EXACT, EXACT},
    {"release sequence, with no release at its head",
     {{W(X, 1, RLX), W(Y, 1, RLX)}, {ADD(Y, 2, ACQ_REL)}, {R(Y, ACQ), R(X, RLX)}},
     RS, "010 110 130", EXACT, EXACT},
    {"release sequence, through its own thread's store",
     {{W(X, 1, RLX), W(Y, 1, REL), W(Y, 2, RLX)}, {R(Y, ACQ), R(X, RLX)}},
     "00 01 11 21", "", EXACT, EXACT},
    {"release sequence, through an update and then its own thread's store",
     {{W(X, 1, RLX), W(Y, 1, REL), W(Y, 4, RLX)}, {ADD(Y, 2, RLX)}, {R(Y, ACQ), R(X, RLX)}},
     RS " 041 141 400 401 411 441 461", "",
     EXACT, {"140", "a store carries a sequence on only if its thread made the last one"}},
    {"release sequence, ended by another thread's store",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {R(Y, RLX), W(Y, 2, RLX)}, {R(Y, ACQ), R(X, RLX)}},
     "000 001 011 020 021 100 101 111 121", "120", EXACT, EXACT},
    {"release sequence, ended by the updater's store",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {ADD(Y, 2, REL), W(Y, 4, RLX)}, {R(Y, ACQ), R(X, RLX)}},
     RS " 040 041 141", "140",
     EXACT, {"140", "a store carries on every sequence if its thread made the last one"}},

    /* Write-to-read causality. A read that happens before another binds it (5.1.2.4p22). */
    {"causality, relaxed",
     {{W(X, 1, RLX)}, {R(X, RLX), W(Y, 1, RLX)}, {R(Y, RLX), R(X, RLX)}}, WRC, "110", EXACT, EXACT},
    {"causality, release and acquire",
     {{W(X, 1, RLX)}, {R(X, RLX), W(Y, 1, REL)}, {R(Y, ACQ), R(X, RLX)}}, WRC, "", EXACT, EXACT},
    {"causality, fences",
     {{W(X, 1, RLX)}, {R(X, RLX), F(REL), W(Y, 1, RLX)}, {R(Y, RLX), F(ACQ), R(X, RLX)}},
     WRC, "", EXACT, EXACT},
    {"causality, through one acq_rel fence",
     {{W(X, 1, RLX), W(Y, 1, REL)}, {R(Y, RLX), F(ACQ_REL), W(Z, 1, RLX)}, {R(Z, ACQ), R(X, RLX)}},
     WRC, "", EXACT, EXACT},
    {"causality, seq_cst fences around a relaxed relay",
     {{W(X, 1, RLX), F(SC), W(Y, 1, RLX)}, {R(Y, RLX), W(Z, 1, RLX)},
      {R(Z, RLX), F(SC), R(X, RLX)}},
     WRC, "110", SC_AS_RUN("110"), SC_AS_RUN("110")},

    /* Independent reads of independent writes. Two readers may disagree on which came first,
     * unless the stores are seq_cst as well as the loads: 7.17.3p6 and p9 to p11 bind no others. */
    {"independent reads, release and acquire",
     {{W(X, 1, REL)}, {W(Y, 1, REL)}, {R(X, ACQ), R(Y, ACQ)}, {R(Y, ACQ), R(X, ACQ)}},
     IRIW, "1010", EXACT, EXACT},
    {"independent reads, seq_cst",
     {{W(X, 1, SC)}, {W(Y, 1, SC)}, {R(X, SC), R(Y, SC)}, {R(Y, SC), R(X, SC)}},
     IRIW, "", EXACT, EXACT},
    {"independent reads, seq_cst loads alone",
     {{W(X, 1, RLX)}, {W(Y, 1, RLX)}, {R(X, SC), R(Y, SC)}, {R(Y, SC), R(X, SC)}},
     IRIW, "1010", AS_CXX20("1010"), EXACT},
    {"independent reads, seq_cst fences",
     {{W(X, 1, RLX)}, {W(Y, 1, RLX)}, {R(X, RLX), F(SC), R(Y, RLX)}, {R(Y, RLX), F(SC), R(X, RLX)}},
     IRIW, "1010", AS_CXX20("1010"), AS_CXX20("1010")},

    /* What takes running a thread's operations out of order. */
    {"load buffering",
     {{R(X, RLX), W(Y, 1, RLX)}, {R(Y, RLX), W(X, 1, RLX)}},
     "00 01 10", "11", NO_FUTURE("11"), NO_FUTURE("11")},
    {"two and two writes",
     {{W(X, 1, RLX), W(Y, 2, RLX), R(Y, RLX)}, {W(Y, 1, RLX), W(X, 2, RLX), R(X, RLX)}},
     "12 21 22", "11", STORES_AS_RUN("11"), STORES_AS_RUN("11")},
};
/* clang-format on */

/* What each step of a run has read. */
typedef int litmus_reads[LITMUS_THREADS][LITMUS_STEPS];

struct litmus_seen {
    int digits;
    bool outcomes[LITMUS_OUTCOMES];
};

static inline void litmus_note(const struct litmus *row, litmus_reads reads,
                               struct litmus_seen *seen)
{
    int outcome = 0;

    seen->digits = 0;
    for (int thread = 0; thread < LITMUS_THREADS; thread++)
        for (int step = 0; step < LITMUS_STEPS; step++)
            if (row->threads[thread][step].kind >= IS_LOAD) {
                outcome = 10 * outcome + reads[thread][step];
                seen->digits++;
            }
    seen->outcomes[outcome] = true;
}

/* Says whether just the right outcomes were seen, and prints the others. Without a tool's gap, the
 * right ones are those of interleaving. */
static inline bool litmus_agrees(const struct litmus *row, const struct litmus_gap *gap,
                                 const struct litmus_seen *seen)
{
    bool agrees = true;

    for (int outcome = 0; outcome < LITMUS_OUTCOMES; outcome++) {
        char text[16];

        if (snprintf(text, sizeof text, "%0*d", seen->digits, outcome) > seen->digits)
            break;

        bool allowed = strstr(row->interleaved, text) || (gap && strstr(row->weak, text));
        bool departs = gap && strstr(gap->outcomes, text);

        if (seen->outcomes[outcome] != (allowed != departs)) {
            printf("%s: %s is %s, and was %sseen%s%s\n", row->name, text,
                   allowed ? "allowed" : "forbidden", seen->outcomes[outcome] ? "" : "not ",
                   departs ? ", though the table says that " : "", departs ? gap->reason : "");
            agrees = false;
        }
    }
    return agrees;
}

#endif
