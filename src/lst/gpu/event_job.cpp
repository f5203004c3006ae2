#include "lst/gpu/event_job.hpp"

#include "lst/export.hpp"
#include "lst/gpu/stages.hpp"

namespace driftline::lst::on_gpu {
namespace {

/// Starts a copy. The column is of no use until its count has arrived too.
template <class Id, class T>
void copy_to_host(gpu::Queue& queue, Column<Id, T>& column) {
  column.data = const_cast<T*>(queue.request(gpu::Span<T>(column.data, column.rows.bound)).data());
  if (column.rows.exact != nullptr)
    column.rows.exact = queue.request(gpu::Span<const std::uint32_t>(column.rows.exact, 1)).data();
}

/// Where the work that has been queued leaves its results.
struct Queued {
  EventColumns event;
  gpu::Report report;
};

Queued queue_event(const EventJob& job, gpu::Queue& queue, const InputRoom& input, gpu::Forecast& lists,
                   gpu::StageTimer& timer) {
  gpu::Pass pass(queue, lists);
  EventColumns event = queue_stages(pass, job.tables, input.columns(), timer);
  for_each_exported_column(event, job.request, [&](auto& column) { copy_to_host(queue, column); });
  return {event, pass.request_report()};
}

Attempt finish(const EventJob& job, gpu::Queue& queue, const Queued& queued, gpu::Forecast& lists) {
  EventView input = job.given.request_on_host(queue, job.request.objects || job.request.features);
  queue.wait();
  const gpu::Outcome outcome = queued.report.teach(lists);
  if (outcome == gpu::Outcome::refused) {  // The fault may be in any column.
    input = job.given.request_on_host(queue, true);
    queue.wait();
  }
  return {outcome, queued.event, input, {}};
}

struct Recording {
  Expectations expected;
  bool objects;
  bool features;
  InputRoom input;
  Queued queued{};
  std::unique_ptr<gpu::Graph> graph;

  [[nodiscard]] bool serves(const EventJob& job, const Expectations& now) const {
    return objects == job.request.objects && features == job.request.features &&
           now.input.is_served_by(expected.input) && now.lists.is_served_by(expected.lists) &&
           same_place(input.columns().beam_spot, job.given.view.beam_spot);
  }
};

}  // namespace

bool same_place(const Vector3<float>& a, const Vector3<float>& b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

Attempt EventJob::launch(gpu::Queue& queue, Expectations& expected) const {
  queue.forget();
  gpu::StageTimer timer(queue, request.stage_times);
  const InputRoom input(queue, tables.detector, given.view, nullptr);
  input.fill(queue, given);
  Attempt attempt = finish(*this, queue, queue_event(*this, queue, input, expected.lists, timer), expected.lists);
  if (request.stage_times) timer.book(std::string(timer.times.back().stage));
  attempt.stage_times = std::move(timer.times);
  return attempt;
}

Attempt EventJob::replay(gpu::Queue& queue, Expectations& expected) const {
  const auto* recording = queue.kept<Recording>();
  if (recording == nullptr || !recording->serves(*this, expected)) {
    queue.forget();
    Recording fresh{expected, request.objects, request.features, {queue, tables.detector, given.view, &expected.input}};
    gpu::StageTimer untimed(queue, false);
    fresh.graph = queue.record([&] { fresh.queued = queue_event(*this, queue, fresh.input, expected.lists, untimed); });
    recording = queue.keep(std::move(fresh));
  }
  recording->input.fill(queue, given);
  recording->graph->launch();
  return finish(*this, queue, recording->queued, expected.lists);
}

}  // namespace driftline::lst::on_gpu
