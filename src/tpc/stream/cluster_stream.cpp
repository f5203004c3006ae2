#include "driftline/tpc/cluster_stream.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "driftline/error.hpp"
#include "tpc/digit_checks.hpp"
#include "tpc/engine.hpp"
#include "tpc/noisy_pads.hpp"
#include "tpc/stream/backlog.hpp"

namespace driftline::tpc {

template <class AnyCluster>
class BasicClusterStream<AnyCluster>::Implementation {
 public:
  Implementation(std::shared_ptr<const Engine> engine, const raw::Settings& settings,
                 std::optional<raw::ChannelMap> map)
      : engine_(std::move(engine)), page_settings_(settings), map_(std::move(map)) {}

  void add(const DigitView& digits) {
    if (page_bytes_ > 0) refuse_mixture();
    require_consistent_columns(digits);
    for (std::size_t first = 0, end = 0; first < digits.size(); first = end) {
      while (end < digits.size() && digits.sector[end] == digits.sector[first]) ++end;
      sectors_[digits.sector[first]].digits.add(digits, first, end);
    }
  }

  void add(raw::Bytes piece) {
    if (page_bytes_ == 0 && !sectors_.empty()) refuse_mixture();
    if (page_settings_.first_orbit < 0) throw InputError("a stream of pages needs the setting first_orbit");
    naming(std::format("the piece that starts at byte {}", page_bytes_), [&] {
      raw::PageIndex index = raw::index_pages(piece, page_settings_);
      for (int number = 0; number < raw::sectors; ++number) {
        if (std::ranges::all_of(index.streams_of(number), [](const auto& pages) { return pages.empty(); })) continue;
        Sector& sector = sectors_[number];
        sector.pages.add(index, number, piece, page_bytes_, sector.done == 0 ? 0 : sector.done + margin());
      }
      report = std::move(index.report);
    });
    page_bytes_ += piece.size();
  }

  BasicResult<AnyCluster> take_final() {
    BasicResult<AnyCluster> result;
    for (auto& [number, sector] : sectors_) {
      // Shorter stretches would spend too much on their margins.
      constexpr int shortest_stretch = 96;
      const int end = end_of_final(sector);
      if (end - sector.done >= shortest_stretch) advance(sector, end, sector.latest_time(), result);
    }
    return result;
  }

  BasicResult<AnyCluster> finish() {
    int latest = 0;
    for (const auto& [number, sector] : sectors_) latest = std::max(latest, sector.latest_time());
    BasicResult<AnyCluster> result{.summary = engine_->summary_of_setup({})};
    for (auto& [number, sector] : sectors_) advance(sector, max_time_bin + 1, latest, result);
    sectors_.clear();
    page_bytes_ = 0;
    return result;
  }

  raw::Report report;

 private:
  struct Sector {
    DigitBacklog digits;
    PageBacklog pages;
    std::vector<Pad> noisy;
    int done = 0;  ///< The clusters of all earlier peaks have been handed back.

    [[nodiscard]] int latest_time() const { return std::max(digits.latest_time(), pages.latest_time()); }
  };

  [[noreturn]] static void refuse_mixture() { throw InputError("a frame comes as digits or as pages, not as both"); }
  [[nodiscard]] int margin() const { return engine_->setup().time_margin; }

  /// The latest time bin may yet get more digits. However long the frame turns out, the cores before one that has
  /// begun stay as they are.
  [[nodiscard]] int end_of_final(const Sector& sector) const {
    const Settings& settings = engine_->setup().settings;
    const Fragments so_far(settings, sector.latest_time());
    const int end = sector.latest_time() - margin();
    return tested_times(so_far, settings).contains(end) ? so_far.core_around(end).begin : end;
  }

  void advance(Sector& sector, int end, int latest_time, BasicResult<AnyCluster>& result) const {
    const PageView pages = sector.pages.view(map_ ? &*map_ : nullptr);
    const Input input{sector.digits.view(), page_bytes_ > 0 ? &pages : nullptr,
                      Stretch{{sector.done, end}, sector.noisy}};
    BasicResult<AnyCluster> part;
    engine_->find(part, input, {.latest_time = latest_time});
    std::ranges::move(part.rows, std::back_inserter(result.rows));
    std::ranges::copy(part.noisy_pads, std::back_inserter(result.noisy_pads));
    std::ranges::copy(part.noisy_pads, std::back_inserter(sector.noisy));
    result.summary += part.summary;
    sector.done = end;
    sector.digits.drop_before(end - margin());
    sector.pages.drop_before(end - margin());
  }

  std::shared_ptr<const Engine> engine_;
  raw::Settings page_settings_;
  std::optional<raw::ChannelMap> map_;
  std::map<int, Sector> sectors_;
  std::uint64_t page_bytes_ = 0;
};

template <class AnyCluster>
BasicClusterStream<AnyCluster>::BasicClusterStream(const ClusterFinder& finder, const raw::Settings& pages,
                                                   std::optional<raw::ChannelMap> map)
    : implementation_(std::make_unique<Implementation>(finder.engine_, pages, std::move(map))) {}

template <class AnyCluster>
BasicClusterStream<AnyCluster>::BasicClusterStream(BasicClusterStream&&) noexcept = default;
template <class AnyCluster>
BasicClusterStream<AnyCluster>& BasicClusterStream<AnyCluster>::operator=(BasicClusterStream&&) noexcept = default;
template <class AnyCluster>
BasicClusterStream<AnyCluster>::~BasicClusterStream() = default;

template <class AnyCluster>
BasicResult<AnyCluster> BasicClusterStream<AnyCluster>::add_digits(const DigitView& digits) {
  implementation_->add(digits);
  return implementation_->take_final();
}

template <class AnyCluster>
BasicResult<AnyCluster> BasicClusterStream<AnyCluster>::add_pages(raw::Bytes pages) {
  implementation_->add(pages);
  return implementation_->take_final();
}

template <class AnyCluster>
BasicResult<AnyCluster> BasicClusterStream<AnyCluster>::finish() {
  return implementation_->finish();
}

template <class AnyCluster>
const raw::Report& BasicClusterStream<AnyCluster>::page_report() const {
  return implementation_->report;
}

template class BasicClusterStream<Cluster>;
template class BasicClusterStream<PackedCluster>;

}  // namespace driftline::tpc
