#pragma once

// The reference form is the algorithm as a newcomer should meet it: the rules in plain loops over vectors, with no
// search index. It shares nothing else with the stages.

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>
#include <vector>

#include "driftline/nn/evaluator.hpp"
#include "lst/rules/event_columns.hpp"
#include "lst/setup.hpp"

namespace driftline::lst::reference {

using ClaimSet = std::set<ClaimId>;

/// An event's columns, which the rules read, and the vectors behind them.
class Store : public EventColumns {
 public:
  explicit Store(const Setup& from) : EventColumns{from.detector}, setup(from) {
    tally = keep<Place>(std::vector<Tally>(1));
  }

  template <class Id, class T>
  Column<Id, T> keep(std::vector<T> values) {
    const auto kept = std::make_shared<std::vector<T>>(std::move(values));
    vectors_.push_back(kept);
    return column_of<Id>(*kept);
  }

  /// One list after the other.
  template <class Key, class Id, class T>
  Groups<Key, T, Id> keep_lists(const std::vector<std::vector<T>>& lists) {
    std::vector<T> items;
    std::vector<std::uint32_t> starts{0};
    for (const std::vector<T>& list : lists) {
      append(items, list);
      starts.push_back(items.size());
    }
    return {keep<Id>(std::move(items)), {keep<Key>(std::move(starts)).read_only()}};
  }

  template <std::size_t Inputs>
  [[nodiscard]] std::vector<float> evaluate(NetworkRole role, const std::array<float, Inputs>& values) const {
    nn::Batch inputs;
    nn::Batch outputs;
    inputs.reshape(Inputs, 1);
    for (std::size_t input = 0; input < Inputs; ++input) *inputs.feature(input) = values[input];
    nn::Evaluator({.backend = Backend::reference})(setup.models[role], inputs, outputs);
    std::vector<float> results(setup.models[role].outputs());
    for (std::size_t output = 0; output < results.size(); ++output) results[output] = *outputs.feature(output);
    return results;
  }

  const Setup& setup;
  ClaimSet claimed;  ///< By the tracks so far.

 private:
  std::vector<std::shared_ptr<void>> vectors_;
};

/// The `most` best, in the order in which they were. The earlier wins a tie. Adds the others to `pruned`.
template <class T, class IsBetter>
std::vector<T> best_of(const std::vector<T>& offered, std::size_t most, std::size_t& pruned, IsBetter is_better) {
  if (offered.size() <= most) return offered;
  std::vector<std::size_t> places(offered.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, [&](std::size_t a, std::size_t b) { return is_better(offered[a], offered[b]); });
  places.resize(most);
  std::ranges::sort(places);
  pruned += offered.size() - most;
  std::vector<T> kept(most);
  std::ranges::transform(places, kept.begin(), [&](std::size_t place) { return offered[place]; });
  return kept;
}

template <class T>
std::vector<T> cheapest_of(const std::vector<T>& offered, std::size_t most, std::size_t& pruned) {
  return best_of(offered, most, pruned, [](const T& a, const T& b) { return a.cost < b.cost; });
}

/// Objects with directions, searched one by one.
template <class Id>
struct EveryOne {
  std::vector<Heading<Id>> members;

  template <class Test>
  [[nodiscard]] bool any_near(const Direction& centre, const Direction& reach, Test test) const {
    return std::ranges::any_of(members, [&](const Heading<Id>& member) {
      return is_near(member.direction, centre, reach) && test(member.object);
    });
  }
};

}  // namespace driftline::lst::reference
