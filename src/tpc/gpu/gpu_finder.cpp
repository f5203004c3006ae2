#include "tpc/gpu/gpu_finder.hpp"

#include <algorithm>
#include <format>

#include "tpc/gpu/frame.hpp"
#include "tpc/gpu/sector_rows.hpp"
#include "tpc/regular_input.hpp"

namespace driftline::tpc::on_gpu {
namespace {

/// Takes the step with it, so that a failure breaks its promise and no later piece waits for ever.
template <class Work>
void work_on(const Frame::Sector& sector, Frame::Step step, Work work) {
  try {
    work(step);
  } catch (const DeviceMemoryError& error) {
    throw DeviceMemoryError(std::format(
        "sector {} from time bin {} to {} is too large for the device: {}{}", sector.number, step.plan.times.begin,
        step.plan.times.end, error.what(),
        step.plan.tested.length() > 0 ? "; pads are tested a whole fragment at a time, so lower fragment_length" : ""));
  }
}

/// Each sector's first piece, then each one's second, and so on: a piece then rarely waits for another's test.
std::vector<std::pair<std::size_t, std::size_t>> steps_in_turn(const Frame& frame) {
  std::vector<std::pair<std::size_t, std::size_t>> turns;
  for (std::size_t sector = 0; sector < frame.sectors.size(); ++sector) {
    for (std::size_t step = 0; step < frame.sectors[sector].steps.size(); ++step) turns.emplace_back(step, sector);
  }
  std::ranges::sort(turns);
  return turns;
}

Span<Found> joined(gpu::Queue& queue, std::span<const Span<Found>> parts) {
  std::size_t count = 0;
  for (const Span<Found>& part : parts) count += part.size();
  const auto all = queue.allocate<Found>(count);
  for (int first = 0; const Span<Found>& part : parts) {
    queue.copy(all.part(first, part.size()), part);
    first += part.size();
  }
  return all;
}

void require_on_device(const gpu::Driver& driver, const DigitView& digits) {
  driver.require_on_device(digits.sector, "the digits' column sector");
  driver.require_on_device(digits.row, "the digits' column row");
  driver.require_on_device(digits.pad, "the digits' column pad");
  driver.require_on_device(digits.time, "the digits' column time");
  driver.require_on_device(digits.charge, "the digits' column charge");
}

}  // namespace

GpuFinder::GpuFinder(const Setup& setup, const Execution& execution, int threads)
    : device_(execution, threads), tables_(device_.keep([&](gpu::Queue& queue) { return Tables(queue, setup); })) {}

template <class AnyResult>
void GpuFinder::find_in_sorted(const Call& call, const FrameExtent& extent, bool on_device, AnyResult& result) const {
  const auto attempt = [&](int in_flight) {
    // Until it has seen its largest piece, an arena holds up to twice what it hands out.
    Frame frame(call, tables_, extent, on_device, device_.memory() / in_flight / 3);
    work_through(call, frame, in_flight, result);
  };
  try {
    attempt(device_.jobs_in_flight());
  } catch (const DeviceMemoryError&) {
    if (device_.jobs_in_flight() == 1) throw;
    attempt(1);  // Pieces that cannot be cut may still fit one at a time.
  }
}

template <class AnyCluster>
void GpuFinder::work_through(const Call& call, Frame& frame, int in_flight, BasicResult<AnyCluster>& result) const {
  const std::size_t rows = call.setup.geometry.rows();
  std::vector<SectorRows<AnyCluster>> sectors(frame.sectors.size());
  result.rows.resize(sectors.size() * rows);
  for (std::size_t sector = 0; sector < sectors.size(); ++sector) {
    sectors[sector].rows = std::span(result.rows).subspan(sector * rows, rows);
    start_rows(sectors[sector].rows, frame.sectors[sector].number);
  }
  const auto turns = steps_in_turn(frame);
  // A piece that gets no queue must still break its promise, so the step is taken first.
  gpu::run_each(turns.size(), in_flight, [&](std::size_t turn) {
    const auto [number, place] = turns[turn];
    Frame::Sector& sector = frame.sectors[place];
    work_on(sector, std::move(sector.steps[number]), [&](Frame::Step& step) {
      device_.run([&](gpu::Queue& queue) {
        gpu::StageTimer timer(queue, call.request.stage_times);
        const Span<Found> found = frame.find(queue, timer, sector, step, std::is_same_v<AnyCluster, TracedCluster>);
        const Ordered<AnyCluster> ordered{queue.allocate<AnyCluster>(found.size()),
                                          queue.allocate<std::uint32_t>(rows + 1)};
        const std::size_t wrapped =
            put_in_order(queue, found, frame.usual_times(step.plan.slabs.front(), step.plan.slabs.back()), ordered);
        timer.book("order");
        const auto starts = queue.request(ordered.row_starts);
        sectors[place].add(queue.fetch(ordered.clusters), starts, wrapped > 0);
        timer.book("download");
        frame.note(wrapped, timer);
      });
    });
  });
  gpu::run_each(sectors.size(), in_flight, [&](std::size_t sector) {
    if (!sectors[sector].has_wrapped || frame.sectors[sector].steps.size() == 1) return;
    for (ClusterRow<AnyCluster>& row : sectors[sector].rows) std::ranges::sort(row.clusters, comes_before);
  });
  frame.report_to(result);
}

template <class AnyCluster>
void GpuFinder::find(const Call& call, BasicResult<AnyCluster>& result) const {
  with_regular_input(call, [&](const Call& regular) {
    find_in_sorted(regular, regular.pages ? extent_of(*regular.pages) : extent_of(regular.digits, call.setup.geometry),
                   false, result);
  });
}

template <class T>
Span<T> GpuFinder::resized(DeviceArray<T>& array, std::size_t size) const {
  if (array.memory.size() < size * sizeof(T) || !array.memory.is_from(*device_.driver()))
    array.memory = DeviceMemory((size + size / 8) * sizeof(T), device_.driver());
  array.size = size;
  return {array.span().data(), static_cast<int>(size)};
}

template <class AnyCluster>
void GpuFinder::work_through(const Call& call, Frame& frame, int in_flight,
                             BasicDeviceResult<AnyCluster>& result) const {
  result.sectors.resize(frame.sectors.size());
  gpu::run_each(frame.sectors.size(), in_flight, [&](std::size_t place) {
    Frame::Sector& sector = frame.sectors[place];
    DeviceSector<AnyCluster>& output = result.sectors[place];
    output.sector = sector.number;
    const TimeRange times =
        frame.usual_times(sector.steps.front().plan.slabs.front(), sector.steps.back().plan.slabs.back());
    // One queue's memory serves each piece in turn, and the other's keeps their clusters.
    device_.run([&](gpu::Queue& keeper) {
      device_.run([&](gpu::Queue& queue) {
        gpu::StageTimer timer(queue, call.request.stage_times);
        std::vector<Span<Found>> parts;
        for (Frame::Step& next : sector.steps) {
          const gpu::Queue::Mark start = queue.mark();
          work_on(sector, std::move(next),
                  [&](Frame::Step& step) { parts.push_back(frame.find(queue, timer, sector, step, false)); });
          if (sector.steps.size() == 1) break;
          const Span<Found> found = std::exchange(parts.back(), keeper.allocate<Found>(parts.back().size()));
          queue.copy(parts.back(), found);
          queue.rewind(start);
        }
        const Span<Found> found = parts.size() == 1 ? parts.front() : joined(queue, parts);
        const std::size_t wrapped = put_in_order<AnyCluster>(
            queue, found, times,
            {resized(output.clusters, found.size()), resized(output.row_starts, call.setup.geometry.rows() + 1)});
        timer.book("order");
        frame.note(wrapped, timer);
      });
    });
  });
  Result rest;
  frame.report_to(rest);
  result = {std::move(result.sectors), std::move(rest.noisy_pads), rest.summary, std::move(rest.stage_times)};
}

Digits GpuFinder::copy_to_host(const DigitView& digits) const {
  const gpu::CurrentDevice current(*device_.driver());
  const auto stream = device_.driver()->open_stream();
  const auto copy = [&]<class T>(std::span<const T> column) {
    std::vector<T> values(column.size());
    stream->copy(values.data(), column.data(), column.size_bytes());
    stream->wait();
    return values;
  };
  return {copy(digits.sector), copy(digits.row), copy(digits.pad), copy(digits.time), copy(digits.charge)};
}

template <class AnyCluster>
void GpuFinder::find(const Call& call, After after, BasicDeviceResult<AnyCluster>& result) const {
  const Geometry& geometry = call.setup.geometry;
  require_on_device(*device_.driver(), call.digits);
  try {
    std::optional<Outline> outline;
    // The host waits for this job, so the later ones come after the caller's work too.
    device_.run([&](gpu::Queue& queue) {
      queue.start(after);
      outline = outline_on_device(queue, call.digits);
    });
    if (!outline) throw IrregularDigits();
    find_in_sorted(call, extent_of(*outline, call.digits.size(), geometry), true, result);
  } catch (const IrregularDigits&) {
    const Digits copy = copy_to_host(call.digits);
    with_regular_input({{copy.view()}, call.setup, call.request, call.exact_times_from}, [&](const Call& regular) {
      find_in_sorted(regular, extent_of(regular.digits, geometry), false, result);
    });
  }
}

template void GpuFinder::find(const Call&, BasicResult<Cluster>&) const;
template void GpuFinder::find(const Call&, BasicResult<PackedCluster>&) const;
template void GpuFinder::find(const Call&, BasicResult<TracedCluster>&) const;
template void GpuFinder::find(const Call&, After, BasicDeviceResult<Cluster>&) const;
template void GpuFinder::find(const Call&, After, BasicDeviceResult<PackedCluster>&) const;

}  // namespace driftline::tpc::on_gpu
