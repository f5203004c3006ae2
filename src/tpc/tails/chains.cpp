#include "tpc/tails/chains.hpp"

#include <cmath>
#include <optional>

namespace driftline::tpc {
namespace {

/// In floats and in the order of the links, since O2's rounding shows in the width.
class Chain {
 public:
  explicit Chain(int origin) : origin_(origin) {}

  void add(const Tail& tail) {
    const float weight = static_cast<float>(tail.charge) / charge_steps;
    const auto pad = static_cast<float>(tail.pad);
    weight_ += weight;
    pad_sum_ += weight * pad;
    pad_square_sum_ += weight * pad * pad;
    time_sum_ +=
        weight * (static_cast<float>(tail.start - origin_) + static_cast<float>(tail.end - tail.start - 1) / 2);
    charge_ += tail.charge;
    top_charge_ = std::max(top_charge_, tail.top_charge);
    times_ = {std::min(times_.begin, tail.start), std::max(times_.end, tail.end)};
  }

  [[nodiscard]] std::optional<TailCluster> cluster(float time_shift) const {
    if (top_charge_ < charge_steps * largest_sample) return std::nullopt;
    const int whole_bins = origin_ < float_time_limit ? 0 : origin_;
    const float time = static_cast<float>(origin_ - whole_bins) + time_sum_ / weight_ - time_shift;
    if (whole_bins == 0 && time < 0) return std::nullopt;
    const float pad = pad_sum_ / weight_;
    const float sigma = std::sqrt(std::max(0.0F, pad_square_sum_ / weight_ - pad * pad));
    const auto charge = static_cast<std::uint64_t>(charge_ / charge_steps);
    return TailCluster{{.time_packed = std::llround((double{time} + whole_bins) * position_steps),
                        .pad_packed = static_cast<std::uint32_t>(nearest_step(pad, position_steps)),
                        .q_max = static_cast<std::uint16_t>(top_charge_ / charge_steps),
                        .q_tot = static_cast<std::uint16_t>(std::min<std::uint64_t>(charge, UINT16_MAX)),
                        .sigma_pad_packed = static_cast<std::uint8_t>(std::min(nearest_step(sigma, sigma_steps), 255))},
                       charge,
                       static_cast<std::uint32_t>(times_.length())};
  }

 private:
  int origin_;
  float weight_ = 0;
  float pad_sum_ = 0;
  float pad_square_sum_ = 0;
  float time_sum_ = 0;
  std::int64_t charge_ = 0;
  int top_charge_ = 0;
  TimeRange times_{INT32_MAX, 0};
};

}  // namespace

void add_chains(std::vector<Tail> tails, const TimeRange& fragment, const Settings& settings,
                std::vector<TailCluster>& clusters) {
  std::ranges::stable_sort(tails, {}, [](const Tail& tail) { return std::pair(tail.pad, tail.start); });
  std::vector<Chain> chains;
  std::vector<std::optional<std::size_t>> chain_of(tails.size());
  for (std::size_t own = 0; own < tails.size(); ++own) {
    const std::size_t chain = chain_of[own].value_or(chains.size());
    if (chain == chains.size()) chains.emplace_back(fragment.begin);
    chains[chain].add(tails[own]);
    const TimeRange starts{tails[own].start - tail_start_reach, tails[own].start + tail_start_reach};
    for (std::size_t next = own + 1; next < tails.size() && tails[next].pad <= tails[own].pad + tail_pad_reach;
         ++next) {
      if (chain_of[next] || !starts.contains(tails[next].start)) continue;
      chain_of[next] = chain;
      break;
    }
  }
  for (const Chain& chain : chains) {
    if (const auto cluster = chain.cluster(settings.time_shift)) clusters.push_back(*cluster);
  }
}

void merge_tail_clusters(std::vector<TailCluster> clusters, ClusterRow<TracedCluster>& row) {
  std::ranges::sort(clusters, {}, [](const TailCluster& tail) {
    return std::tuple(sort_key(tail.cluster), tail.charge, tail.length);
  });
  const std::size_t ordinary = row.clusters.size();
  for (const TailCluster& tail : clusters) {
    const TracedCluster traced{tail.cluster};
    const auto others = std::span(row.clusters).first(ordinary);
    const auto before =
        static_cast<std::size_t>(std::ranges::upper_bound(others, traced, comes_before) - others.begin());
    row.tails.push_back({before + row.tails.size(), tail.charge, tail.length});
    row.clusters.push_back(traced);
  }
  std::ranges::inplace_merge(row.clusters, row.clusters.begin() + static_cast<std::ptrdiff_t>(ordinary), comes_before);
}

}  // namespace driftline::tpc
