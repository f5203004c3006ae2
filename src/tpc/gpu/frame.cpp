#include "tpc/gpu/frame.hpp"

#include <algorithm>

#include "tpc/gpu/pages.hpp"
#include "tpc/regular_input.hpp"

namespace driftline::tpc::on_gpu {
namespace {

Span<const Slab> upload_slabs(gpu::Queue& queue, std::span<const SlabExtent> extents) {
  const std::size_t origin = extents.front().first;
  if (extents.back().end - origin > INT32_MAX) throw DeviceMemoryError("it has more digits than one piece can hold");
  std::vector<Slab> slabs;
  for (const SlabExtent& slab : extents)
    slabs.push_back({slab.number, static_cast<int>(slab.first - origin), static_cast<int>(slab.end - origin)});
  return queue.upload(slabs);
}

}  // namespace

Frame::Frame(const Call& call, const Tables& tables, FrameExtent extent, bool on_device, std::size_t bytes_per_piece)
    : call_(call),
      tables_(tables),
      extent_(std::move(extent)),
      on_device_(on_device),
      fragments_(call.setup.settings, std::clamp(call.request.latest_time, extent_.latest_time, max_time_bin)) {
  const Geometry& geometry = call.setup.geometry;
  std::size_t steps = 0;
  for (const SectorExtent& slabs : extent_.sectors) {
    Sector& sector = sectors.emplace_back(slabs.number);
    sector.noisy_at_start.resize(geometry.pads_per_sector());
    for (const Pad& pad : call.stretch ? call.stretch->noisy : std::span<const Pad>{})
      sector.noisy_at_start[geometry.first_pad(pad.row) + pad.pad] = 1;
    std::promise<PadFlags> known;
    known.set_value(sector.noisy_at_start);
    sector.noisy_at_end = known.get_future();
    for (const PiecePlan& plan : plan_pieces(call, fragments_, slabs, bytes_per_piece)) {
      Step& step = sector.steps.emplace_back(plan, sector.noisy_at_end);
      if (plan.tested.length() > 0) sector.noisy_at_end = step.noisy_after.get_future();
    }
    steps += sector.steps.size();
  }
  meter_ = std::make_unique<ProgressMeter>(call.request.progress, steps);
  if (call.pages) return;
  const auto is_own = [&](int time) { return call.stretch->times.contains(time); };
  gathered_.summary.digits = call.stretch ? std::ranges::count_if(call.digits.time, is_own) : call.digits.size();
}

DigitColumns Frame::columns_of(gpu::Queue& queue, gpu::StageTimer& timer, const Piece& piece,
                               const PiecePlan& plan) const {
  if (call_.pages) {
    const Pages pages =
        upload_pages(queue, *call_.pages, piece.sector, plan.times.with_margins(call_.setup.time_margin));
    timer.book("upload");
    const DigitColumns digits = decode(queue, piece, pages);
    timer.book("decoding");
    return digits;
  }
  const auto own = [&](auto column) {
    return column.subspan(plan.slabs.front().first, plan.slabs.back().end - plan.slabs.front().first);
  };
  const auto placed = [&]<class T>(std::span<const T> column) -> Span<const T> {
    if (on_device_) return {own(column).data(), static_cast<int>(own(column).size())};
    return queue.upload(own(column));
  };
  const DigitView& all = call_.digits;
  const DigitColumns digits{placed(all.row), placed(all.pad), placed(all.time), placed(all.charge), false};
  // Checked here, the sectors need not cross the bus.
  if (!on_device_ && std::ranges::count(own(all.sector), piece.sector) != digits.time.size()) throw IrregularDigits();
  timer.book("upload");
  return digits;
}

Span<Found> Frame::find(gpu::Queue& queue, gpu::StageTimer& timer, const Sector& sector, Step& step, bool traces) {
  const PiecePlan& plan = step.plan;
  const Piece piece{tables_.plane,
                    tables_.settings,
                    tables_.thresholds,
                    sector.number,
                    plan.times,
                    fragments_.frame().end,
                    fragments_.last_time_bin(),
                    call_.exact_times_from,
                    upload_slabs(queue, plan.slabs),
                    queue.zeros<Counters>(1)};
  const Buckets buckets = route(queue, tables_, piece, columns_of(queue, timer, piece, plan));
  timer.book("routing");
  const Span<std::uint8_t> noisy = queue.upload(step.noisy_before.get());
  if (plan.tested.length() > 0) {
    watch_pads(queue, piece, buckets, plan.tested, noisy);
    const auto flags = queue.fetch(noisy);
    step.noisy_after.set_value({flags.begin(), flags.end()});
  }
  timer.book("noisy_pads");
  const Span<Found> clusters = cluster(queue, timer, piece, buckets, noisy, traces);
  meter_->advance(1);
  return clusters;
}

Span<Found> Frame::cluster(gpu::Queue& queue, gpu::StageTimer& timer, const Piece& piece, const Buckets& buckets,
                           Span<const std::uint8_t> noisy, bool traces) {
  const std::size_t cells = std::size_t{slab_bins} * piece.plane.pads() * piece.slabs.size();
  const TileOutput output{queue.allocate<Found>(buckets.words.size()),
                          queue.allocate<DigitState>(call_.request.digit_states ? buckets.words.size() : 0),
                          queue.zeros<std::uint16_t>(call_.is_neural() ? cells : 0), call_.suppresses_noise(), traces};
  cluster_tiles(queue, piece, buckets, noisy, output);
  Counters count = queue.fetch(piece.counters).front();
  if (count.faults > 0) throw IrregularDigits();
  Span<Found> found = output.found.part(0, count.found);
  const auto states = count.digit_states > 0 ? queue.fetch(output.digit_states.part(0, count.digit_states))
                                             : std::span<const DigitState>{};
  timer.book("tiles");

  std::vector<PeakWindow> windows;
  if (call_.request.windows) windows = windows_of(queue, tables_, piece, output.charges, found);
  if (call_.is_neural()) {
    found = apply_networks(queue, tables_, piece, output.charges, found);
    count = queue.fetch(piece.counters).front();
    found = found.part(0, count.clusters);
    timer.book("networks");
  }

  const std::scoped_lock lock(mutex_);
  gathered_.digit_states.insert(gathered_.digit_states.end(), states.begin(), states.end());
  std::ranges::move(windows, std::back_inserter(gathered_.windows));
  gathered_.summary += {.digits = count.decoded_digits,
                        .suppressed_digits = count.suppressed_digits,
                        .saturated_digits = count.saturated_digits,
                        .late_digits = count.late_digits,
                        .rejected_peaks = count.rejected_peaks,
                        .double_peaks = count.double_peaks,
                        .non_finite_outputs = count.non_finite_outputs};
  return found;
}

TimeRange Frame::usual_times(const SlabExtent& first, const SlabExtent& last) const {
  const auto shift = static_cast<int>(call_.setup.settings.time_shift);
  return TimeRange{first.times().begin - shift, last.times().end - shift}.with_margins(time_reach);
}

void Frame::note(std::size_t wrapped_clusters, const gpu::StageTimer& timer) {
  const std::scoped_lock lock(mutex_);
  gathered_.summary.wrapped_clusters += wrapped_clusters;
  for (const auto& [stage, seconds] : timer.times) gpu::add_time(gathered_.stage_times, stage, seconds);
}

std::vector<Pad> Frame::noisy_pads() const {
  const Geometry& geometry = call_.setup.geometry;
  std::vector<Pad> pads;
  for (const Sector& sector : sectors) {
    const PadFlags& noisy = sector.noisy_at_end.get();
    if (noisy == sector.noisy_at_start) continue;
    for (int row = 0; row < geometry.rows(); ++row) {
      for (int pad = 0; pad < geometry.pads(row); ++pad) {
        if (noisy[geometry.first_pad(row) + pad] != sector.noisy_at_start[geometry.first_pad(row) + pad])
          pads.push_back({sector.number, static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(pad)});
      }
    }
  }
  return pads;
}

}  // namespace driftline::tpc::on_gpu
