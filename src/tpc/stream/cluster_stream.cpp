#include "driftline/tpc/cluster_stream.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "driftline/error.hpp"
#include "tpc/digit_checks.hpp"
#include "tpc/engine.hpp"
#include "tpc/stream/backlog.hpp"
#include "tpc/stream/stretch_finder.hpp"

namespace driftline::tpc {

template <class AnyCluster>
class BasicClusterStream<AnyCluster>::Implementation {
 public:
  Implementation(ClusterFinder finder, const raw::Settings& settings, std::optional<raw::ChannelMap> map)
      : finder_(std::move(finder)), page_settings_(settings), map_(std::move(map)) {}

  void add(const DigitView& digits) {
    if (page_bytes_ > 0) refuse_mixture();
    require_consistent_columns(digits);
    for (std::size_t first = 0, end = 0; first < digits.size(); first = end) {
      while (end < digits.size() && digits.sector[end] == digits.sector[first]) ++end;
      sector_of(digits.sector[first]).digits.add(digits, first, end);
    }
  }

  void add(raw::Bytes piece) {
    if (page_bytes_ == 0 && !sectors_.empty()) refuse_mixture();
    if (page_settings_.first_orbit < 0) throw InputError("a stream of pages needs the setting first_orbit");
    naming(std::format("the piece that starts at byte {}", page_bytes_), [&] {
      raw::PageIndex index = raw::index_pages(piece, page_settings_);
      for (int number = 0; number < raw::sectors; ++number) {
        if (std::ranges::all_of(index.streams_of(number), [](const auto& pages) { return pages.empty(); })) continue;
        Sector& sector = sector_of(number);
        sector.pages.add(index, number, piece, page_bytes_, sector.stretches.seen_until());
      }
      report = std::move(index.report);
    });
    page_bytes_ += piece.size();
  }

  BasicResult<AnyCluster> take_final() {
    BasicResult<AnyCluster> result;
    for (auto& [number, sector] : sectors_) {
      if (const auto end = sector.stretches.end_of_final(sector.latest_time()))
        advance(sector, end, sector.latest_time(), result);
    }
    return result;
  }

  BasicResult<AnyCluster> finish() {
    int latest = 0;
    for (const auto& [number, sector] : sectors_) latest = std::max(latest, sector.latest_time());
    BasicResult<AnyCluster> result{.summary = finder_.engine_->summary_of_setup({})};
    for (auto& [number, sector] : sectors_) advance(sector, std::nullopt, latest, result);
    sectors_.clear();
    page_bytes_ = 0;
    return result;
  }

  raw::Report report;

 private:
  struct Sector {
    StretchFinder stretches;
    DigitBacklog digits;
    PageBacklog pages;

    [[nodiscard]] int latest_time() const { return std::max(digits.latest_time(), pages.latest_time()); }
  };

  [[noreturn]] static void refuse_mixture() { throw InputError("a frame comes as digits or as pages, not as both"); }
  Sector& sector_of(int number) {
    if (!sectors_.contains(number)) sectors_.emplace(number, Sector{StretchFinder(finder_)});
    return sectors_.at(number);
  }

  void advance(Sector& sector, std::optional<int> end, int latest_time, BasicResult<AnyCluster>& result) const {
    const PageView pages = sector.pages.view(map_ ? &*map_ : nullptr);
    BasicResult<AnyCluster> part;
    sector.stretches.advance(part, sector.digits.view(), page_bytes_ > 0 ? &pages : nullptr, end, latest_time);
    std::ranges::move(part.rows, std::back_inserter(result.rows));
    std::ranges::copy(part.noisy_pads, std::back_inserter(result.noisy_pads));
    result.summary += part.summary;
    sector.digits.drop_before(sector.stretches.needed_from());
    sector.pages.drop_before(sector.stretches.needed_from());
  }

  ClusterFinder finder_;
  raw::Settings page_settings_;
  std::optional<raw::ChannelMap> map_;
  std::map<int, Sector> sectors_;
  std::uint64_t page_bytes_ = 0;
};

template <class AnyCluster>
BasicClusterStream<AnyCluster>::BasicClusterStream(const ClusterFinder& finder, const raw::Settings& pages,
                                                   std::optional<raw::ChannelMap> map)
    : implementation_(std::make_unique<Implementation>(finder, pages, std::move(map))) {}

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
