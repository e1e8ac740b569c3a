#include "run/checks/checks.h"

struct violation *violation(struct session *session, enum check check, struct sim_thread *thread,
                            const char *format, ...)
{
    struct violation *record = &session->result->violations[check];
    struct sim_text message = {0};
    va_list values;

    if (record->count++ > 0)
        return NULL;
    va_start(values, format);
    sim_text_vprintf(&message, format, values);
    va_end(values);
    sim_text_add_printable(&record->message, sim_text_string(&message));

    bool running = current_session == session;
    record->time_ns = running ? sim_now() : session->result->end_ns;
    record->place = session_place(thread);
    if (running)
        EVENT(session, thread, "violation", "%s: %s", check_names[check],
              sim_text_string(&message));
    sim_text_free(&message);
    return record;
}

void checks_on_os_event(struct session *session, const struct sim_os_event *event)
{
    check_accounting_event(session, event);
    check_handler_event(session, event);
    check_ignored_signal_event(session, event);
    check_process_event(session, event);
}

void checks_at_end(struct session *session, const struct sim_os_result *os)
{
    check_accounting(session, os);
    check_leftovers(session, os);
}
