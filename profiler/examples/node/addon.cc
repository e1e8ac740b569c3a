// Profiles a thread of Node.js with libprofcore. profile.js loads it, and docs/embedding.md is its
// guide.
#include "code.h"
extern "C" {
#include "../jit/files.h"
}

#include <atomic>
#include <cinttypes>
#include <csignal>
#include <node.h>
#include <profsymbols.h>
#include <string>
#include <uv.h>

namespace
{

constexpr uintptr_t RUNNING = 0, COLLECTING = 1;
constexpr uint32_t STACK_BYTES = 256 << 10;

// The main thread and each worker have a V8 isolate, and so a session, of their own.
thread_local struct session {
    v8::Isolate *v8;
    prof_isolate *core;
    prof_thread *thread;
    volatile uintptr_t state;
    std::string path; // with no extension
    uv_prepare_t *before_wait;
    uv_check_t *after_wait;
} self;

// The walk needs the rules of builtins and of C++, but their time goes to the JavaScript that
// called. Where the walk must stop, as in some of OpenSSL's assembly, the function stands in for
// that.
bool hide_native(void *data, uintptr_t address, prof_native *native)
{
    if (!find_builtin_rule(address, native) &&
        (!profsymbols_frame_rule(address, native) || native->rule == PROF_FRAME_UNTRUSTED))
        return profsymbols_name_native(data, address, native);
    native->function.name = "";
    native->function.kind = PROF_HIDDEN;
    return true;
}

bool show_native(void *data, uintptr_t address, prof_native *native)
{
    if (find_builtin_rule(address, native))
        return hide_native(data, address, native);
    return profsymbols_name_native(data, address, native);
}

template <uintptr_t state> void set_state(v8::Isolate *, v8::GCType, v8::GCCallbackFlags)
{
    self.state = state;
}

void watch_v8()
{
    report_code(self.v8, self.core);
    self.v8->AddGCPrologueCallback(set_state<COLLECTING>);
    self.v8->AddGCEpilogueCallback(set_state<RUNNING>);

    uv_loop_t *loop = node::GetCurrentEventLoop(self.v8);
    uv_prepare_init(loop, self.before_wait = new uv_prepare_t);
    uv_check_init(loop, self.after_wait = new uv_check_t);
    uv_prepare_start(self.before_wait,
                     [](uv_prepare_t *) { prof_thread_set_idle(self.thread, true); });
    uv_check_start(self.after_wait, [](uv_check_t *) { prof_thread_set_idle(self.thread, false); });
    uv_unref(reinterpret_cast<uv_handle_t *>(self.before_wait));
    uv_unref(reinterpret_cast<uv_handle_t *>(self.after_wait));
}

template <class Handle> void close_handle(Handle *handle)
{
    uv_close(reinterpret_cast<uv_handle_t *>(handle),
             [](uv_handle_t *closed) { delete reinterpret_cast<Handle *>(closed); });
}

void leave_v8()
{
    close_handle(self.before_wait);
    close_handle(self.after_wait);
    self.v8->RemoveGCPrologueCallback(set_state<COLLECTING>);
    self.v8->RemoveGCEpilogueCallback(set_state<RUNNING>);
    report_code(self.v8, nullptr);
}

void leave_core()
{
    prof_thread_detach(self.thread);
    prof_isolate_destroy(self.core);
    self.thread = nullptr;
    self.core = nullptr;
}

// Runs at the `exit` event, or else as a worker is terminated.
void finish(void *)
{
    prof_profile *profile;

    if (!self.core)
        return;
    if (prof_profile_stop(self.core, "node", &profile) == PROF_OK) {
        if (save_profile(profile, (self.path + ".cpuprofile").c_str(),
                         (self.path + ".pb.gz").c_str()))
            fprintf(stderr, "%s: %" PRIu64 " of %" PRIu64 " ticks resolved\n", self.path.c_str(),
                    prof_counter(self.core, PROF_RESOLVED), prof_counter(self.core, PROF_SIGNALS));
        prof_profile_free(profile);
    }
    leave_v8();
    leave_core();
}

prof_error begin(uint64_t interval_ns, bool show_natives)
{
    prof_options options = {};
    options.no_entry_frames = true;
    options.stack_bytes = STACK_BYTES; // libc keeps no frame pointer
    options.name_native = show_natives ? show_native : hide_native;
    options.gc_states = 1 << COLLECTING;
    options.interval_ns = interval_ns;
    options.by_timer = interval_ns >= 1000000;
    options.signal = static_cast<uint8_t>(SIGRTMIN + 4); // V8's own profiler has SIGPROF

    prof_thread_fields fields = {};
    fields.state = &self.state;

    prof_profile_options listing = {};
    listing.max_samples = PROF_ALL_SAMPLES;

    prof_error error = prof_isolate_create(&options, &self.core);
    if (!error)
        error = prof_thread_attach(self.core, &fields, &self.thread);
    if (error) {
        leave_core();
        return error;
    }
    watch_v8();
    error = prof_profile_start(self.core, "node", &listing);
    if (error)
        finish(nullptr);
    return error;
}

// start(path, interval in microseconds, whether to show C++)
void start(const v8::FunctionCallbackInfo<v8::Value> &call)
{
    v8::Isolate *v8 = call.GetIsolate();
    prof_error error = self.core ? PROF_ALREADY_STARTED : PROF_INVALID;

    if (!self.core && call[0]->IsString() && call[1]->IsUint32()) {
        self.v8 = v8;
        self.path = *v8::String::Utf8Value(v8, call[0]);
        error = begin(call[1].As<v8::Uint32>()->Value() * UINT64_C(1000), call[2]->IsTrue());
    }
    if (error)
        v8->ThrowError(v8::String::NewFromUtf8(v8, prof_error_text(error)).ToLocalChecked());
}

void stop(const v8::FunctionCallbackInfo<v8::Value> &)
{
    finish(nullptr);
}

} // namespace

NODE_MODULE_INIT()
{
    // Threads count from 0 as they start. Node has numbers too, but loading its worker_threads
    // takes longer than all else that is done here.
    static std::atomic<uint32_t> threads;
    v8::Isolate *v8 = context->GetIsolate();

    (void)module;
    exports
        ->Set(context, v8::String::NewFromUtf8Literal(v8, "thread"),
              v8::Integer::NewFromUnsigned(v8, threads++))
        .Check();
    NODE_SET_METHOD(exports, "start", start);
    NODE_SET_METHOD(exports, "stop", stop);
    node::AddEnvironmentCleanupHook(v8, finish, nullptr);
}
