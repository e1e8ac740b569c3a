#include "suite/results.h"

static void add_escaped(struct sim_text *out, const char *text)
{
    static const struct sim_syntax syntax = {.ascii = {['&'] = "&amp;",
                                                       ['<'] = "&lt;",
                                                       ['>'] = "&gt;",
                                                       ['"'] = "&quot;",
                                                       ['\n'] = "\n",
                                                       ['\t'] = "\t"},
                                             .is_escaped = sim_is_unfit_for_documents};

    sim_text_add_escaped(out, text, &syntax);
}

static void add_attribute(struct sim_text *out, const char *name, const char *value)
{
    SIM_AUTO struct sim_text line = {0};

    sim_text_add_printable(&line, value);
    sim_text_printf(out, " %s=\"", name);
    add_escaped(out, sim_text_string(&line));
    sim_text_add(out, "\"");
}

void junit_add_case(struct sim_text *cases, const char *path, const struct outcome *outcome)
{
    const char *element = outcome->status == STATUS_BAD ? "error" : "failure";

    sim_text_add(cases, "    <testcase classname=\"profsim\"");
    add_attribute(cases, "name", path);
    add_attribute(cases, "file", path);
    if (outcome->status == STATUS_OK) {
        sim_text_add(cases, "/>\n");
        return;
    }
    sim_text_printf(cases, ">\n      <%s", element);
    add_attribute(cases, "message", sim_text_string(&outcome->reasons));
    sim_text_add(cases, ">");
    add_escaped(cases, sim_text_string(&outcome->failures));
    add_escaped(cases, sim_text_string(&outcome->errors));
    sim_text_printf(cases, "</%s>\n    </testcase>\n", element);
}

void junit_add_document(struct sim_text *out, const struct sim_text *cases,
                        const struct check_counts *counts)
{
    sim_text_printf(out,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<testsuites>\n"
                    "  <testsuite name=\"profsim\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n"
                    "%s"
                    "  </testsuite>\n"
                    "</testsuites>\n",
                    counts->passed + counts->failed, counts->failed - counts->bad, counts->bad,
                    sim_text_string(cases));
}
