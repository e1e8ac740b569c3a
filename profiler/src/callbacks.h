/* Calls to the embedder with an isolate locked. A fork from inside one must not wait for that lock.
 */
#ifndef PROF_CALLBACKS_H
#define PROF_CALLBACKS_H

extern _Thread_local unsigned prof_callbacks_running;

#define PROF_CALL_BACK(call) (prof_callbacks_running++, (void)(call), prof_callbacks_running--)

#endif
