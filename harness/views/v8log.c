#include "v8log/write/v8log.h"
#include "views/formats.h"

static void on_event(void *data, const struct run_event *event)
{
    struct showing *showing = data;
    struct v8log **log = showing->state;

    if (event->kind == EVENT_BEGIN)
        *log = v8log_begin(showing->stream, event->run->scenario, showing->title);
    else
        v8log_on_event(*log, event);
}

const struct view v8log_view = {"v8log",
                                {".log"},
                                .timing = VIEW_SPOOLED,
                                .kinds = EVENT_BIT(EVENT_BEGIN) | V8LOG_EVENTS,
                                .on_event = on_event,
                                .state_size = sizeof(struct v8log *)};
