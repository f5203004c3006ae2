// Streams, events and graphs.

#include "runtime.hpp"

using namespace ptxsim;

namespace {

Event& event_of(cudaEvent_t handle) { return *reinterpret_cast<Event*>(handle); }

}  // namespace

extern "C" {

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned) {
  const Call call(__func__);
  call.open_context();
  const auto stream = std::make_shared<Stream>();
  *handle = reinterpret_cast<cudaStream_t>(stream.get());
  call.runtime.streams[*handle] = stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const Call call(__func__);
  call.uncaptured_stream(stream)->finish();
  call.gpu.log_call("wait");
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const Call call(__func__);
  call.uncaptured_stream(stream)->finish();
  call.runtime.streams.erase(stream);
  return cudaSuccess;
}

// ---- Events

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  *event = reinterpret_cast<cudaEvent_t>(new Event);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  const Call call(__func__);
  const std::shared_ptr<Stream>& stream = call.uncaptured_stream(handle);
  if (event_of(event).gpu != stream->gpu) return cudaErrorInvalidResourceHandle;
  event_of(event) = {stream->gpu, stream, stream->end()};
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  const Call call(__func__);
  call.uncaptured_stream(stream)->add([as_now_recorded = event_of(event)] { as_now_recorded.reach(); });
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const Call call(__func__);
  event_of(event).reach();
  call.gpu.log_call("wait");
  return cudaSuccess;
}

/// Always 0, since there are no times here.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const Call call(__func__);
  for (const Event& event : {event_of(start), event_of(end)})
    if (!event.stream || event.stream->started < event.place) call.fail("an event was not recorded, or not waited for");
  *milliseconds = 0;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const Call call(__func__);
  delete &event_of(event);
  return cudaSuccess;
}

// ---- Graphs. A kernel's arguments are fixed when it is captured; a copy reads its source at each launch.

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  const Call call(__func__);
  Stream& stream = *call.uncaptured_stream(handle);
  stream.capture.emplace();
  stream.capture_is_relaxed = mode == cudaStreamCaptureModeRelaxed;
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  *status = Call(__func__).stream(stream)->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  const Call call(__func__);
  Stream& stream = *call.stream(handle);
  if (!stream.capture) call.fail("the stream is not being captured");
  *graph = reinterpret_cast<cudaGraph_t>(new Graph(std::move(*stream.capture)));
  stream.capture.reset();
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  if (flags != 0) Call(__func__).fail("unsupported: flags " + std::to_string(flags));
  *executable = reinterpret_cast<cudaGraphExec_t>(new Graph(*reinterpret_cast<Graph*>(graph)));
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const Call call(__func__);
  call.uncaptured_stream(stream)->add([graph = *reinterpret_cast<Graph*>(executable)] {
    device().log_call("graph");
    for (const Task& task : graph) task();
  });
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete reinterpret_cast<Graph*>(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  delete reinterpret_cast<Graph*>(executable);
  return cudaSuccess;
}

}  // extern "C"
