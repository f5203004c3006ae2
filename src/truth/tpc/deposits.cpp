// Labels say who shares a digit, but not how. So each crossing is modelled as a Gaussian, and digits are divided in
// proportion to those models, which are then fitted again: expectation and maximisation.
#include "truth/tpc/deposits.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

namespace driftline::truth {
namespace {

constexpr int largest_gap = 2;             ///< In cells: zero suppression may cut a signal's tail off its core.
constexpr int sharing_rounds = 5;          ///< The shares settle within a few.
constexpr double first_share_ratio = 0.3;  ///< A digit's next label is first given this much of the one before.
constexpr double cell_variance = 1.0 / 12;

/// Numbers the groups of neighbouring deposits of one track, from 0.
std::vector<std::size_t> groups_of(std::span<const Deposit> deposits) {
  std::vector<std::size_t> parent(deposits.size());
  std::iota(parent.begin(), parent.end(), 0);
  std::vector<std::size_t> order = parent;
  std::ranges::sort(order, {},
                    [&](auto i) { return std::tuple(deposits[i].track, deposits[i].time, deposits[i].pad); });
  const auto root = [&](std::size_t i) {
    while (parent[i] != i) i = parent[i] = parent[parent[i]];
    return i;
  };
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Deposit& own = deposits[order[place]];
    for (std::size_t before = place; before-- > 0;) {
      const Deposit& other = deposits[order[before]];
      if (other.track != own.track || own.time - other.time > largest_gap) break;
      if (std::abs(own.pad - other.pad) <= largest_gap) parent[root(order[place])] = root(order[before]);
    }
  }
  std::vector<std::size_t> group(deposits.size());
  std::size_t groups = 0;
  for (const std::size_t i : order) group[i] = parent[i] == i ? groups++ : 0;
  for (const std::size_t i : order) group[i] = group[root(i)];
  return group;
}

std::vector<RowCrossing> moments_of(std::span<const Deposit> deposits, std::span<const std::size_t> group,
                                    std::span<const double> charges) {
  std::vector<RowCrossing> crossings(std::ranges::max(group) + 1);
  for (std::size_t i = 0; i < deposits.size(); ++i) {
    // Welford's running means, since the squares of late times would drown a width.
    RowCrossing& crossing = crossings[group[i]];
    crossing.track = deposits[i].track;
    crossing.q_max = std::max(crossing.q_max, static_cast<float>(charges[i]));
    crossing.charge += static_cast<float>(charges[i]);
    const double weight = std::min(charges[i] / crossing.charge, 1.0);
    const bool is_first = crossing.charge == static_cast<float>(charges[i]);
    const auto add = [&](double& mean, float& variance, double place) {
      const double step = is_first ? 0 : place - mean;
      mean = is_first ? place : mean + weight * step;
      variance = static_cast<float>((1 - weight) * (variance + weight * step * step));
    };
    add(crossing.position.pad, crossing.sigma_pad, deposits[i].pad);
    add(crossing.position.time, crossing.sigma_time, deposits[i].time);
  }
  for (RowCrossing& crossing : crossings) {
    crossing.sigma_pad = std::sqrt(crossing.sigma_pad);
    crossing.sigma_time = std::sqrt(crossing.sigma_time);
  }
  return crossings;
}

double expected_charge(const RowCrossing& crossing, const Deposit& deposit) {
  const auto density = [](double offset, double sigma) {
    const double variance = sigma * sigma + cell_variance;
    return std::exp(-offset * offset / (2 * variance)) / std::sqrt(variance);
  };
  constexpr double floor = 1e-3;  // A label says that there is some charge, however far out.
  return floor + crossing.charge * density(deposit.pad - crossing.position.pad, crossing.sigma_pad) *
                     density(deposit.time - crossing.position.time, crossing.sigma_time);
}

/// Divides each digit in proportion to `weight(deposit, rank)`, but keeps the order that its labels state.
template <class Weight>
std::vector<double> shared_charges(std::span<const Deposit> deposits, Weight weight) {
  std::vector<double> charges(deposits.size());
  for (std::size_t first = 0, end = 0; first < deposits.size(); first = end) {
    const Deposit& digit = deposits[first];
    while (end < deposits.size() && deposits[end].time == digit.time && deposits[end].pad == digit.pad) ++end;
    const std::span shares = std::span(charges).subspan(first, end - first);
    for (std::size_t rank = 0; rank < shares.size(); ++rank)
      shares[rank] = end - first == 1 ? 1 : weight(first + rank, rank);
    std::ranges::sort(shares, std::greater{});
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share *= digit.digit_charge / total;
  }
  return charges;
}

}  // namespace

std::vector<RowCrossing> crossings_of(std::span<const Deposit> deposits) {
  if (deposits.empty()) return {};
  const std::vector<std::size_t> group = groups_of(deposits);
  const auto by_rank = [](std::size_t, std::size_t rank) {
    return std::pow(first_share_ratio, std::min<std::size_t>(rank, 4));
  };
  std::vector<RowCrossing> crossings = moments_of(deposits, group, shared_charges(deposits, by_rank));
  const auto by_model = [&](std::size_t i, std::size_t) { return expected_charge(crossings[group[i]], deposits[i]); };
  for (int round = 0; round < sharing_rounds; ++round)
    crossings = moments_of(deposits, group, shared_charges(deposits, by_model));
  return crossings;
}

}  // namespace driftline::truth
