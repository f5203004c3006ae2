#pragma once

// Greedy selection by gpu::arbitrate, with every object indexed under the keys that it would hold.

#include "gpu/arbitration.hpp"
#include "gpu/collect.hpp"
#include "tracking/pipeline/runner.hpp"

namespace driftline::tracking {

template <class Rule>
using TeamFor = std::conditional_t<requires { requires Rule::has_costly_test; }, gpu::WholeWarp, gpu::OneThread>;

template <class Id, class Rule>
struct JudgeByRivals {
  using AnyTeam = TeamFor<Rule>;

  static constexpr std::uint64_t nobody = UINT64_MAX;

  Rule rule;
  gpu::Stretches<std::uint64_t> holders;  ///< Their ranks, by key.
  gpu::Span<const gpu::Standing> standings;
  gpu::Span<std::uint64_t> awaited;  ///< The complement of the best rival's rank that was open at the last look, or 0.

  struct Rival {
    bool passes;
    bool value;  ///< Whether it counts now, and is not merely open.
  };

  struct Rivals {
    const JudgeByRivals& judge;
    std::uint64_t own_rank;
    bool open_ones_count;
    std::uint64_t& best_open;

    template <class Key, class Test>
    [[nodiscard]] DRIFTLINE_RULE bool any_on(Key key, Test test) const {
      const auto probe = [&](Place place) {
        const std::uint64_t rank = judge.holders[place.value];
        if (rank >= own_rank) return Rival{};
        const gpu::Standing standing = judge.standing_of(rank);
        const bool counts = standing == gpu::Standing::accepted || open_ones_count;
        return Rival{standing != gpu::Standing::rejected && (counts || rank < best_open) && test(Rank<Id>::id_in(rank)),
                     counts};
      };
      const Range<Place> places{{judge.holders.first_of(key.value)}, {judge.holders.first_of(key.value + 1)}};
      return AnyTeam::any_passing(places, probe, [&](Place place, bool counts) {
        if (!counts) best_open = minimum(best_open, judge.holders[place.value]);
        return counts;
      });
    }
  };

  [[nodiscard]] DRIFTLINE_RULE gpu::Standing standing_of(std::uint64_t rank) const {
    return gpu::peek(standings[Rank<Id>::id_in(rank).value]);
  }

  DRIFTLINE_RULE gpu::Standing operator()(int index) const {
    using gpu::Standing;
    if (Rule::one_rival_suffices && awaited[index] != 0) {
      if (const Standing rival = AnyTeam::agree_on([&] { return standing_of(~awaited[index]); });
          rival != Standing::rejected)
        return rival == Standing::accepted ? Standing::rejected : Standing::open;
    }
    const Id id{index};
    const std::uint64_t rank = Rank<Id>::of(rule.priority(id), id);
    std::uint64_t best_open = nobody;
    if (rule.is_beaten(id, Rivals{*this, rank, false, best_open})) return Standing::rejected;
    if (best_open == nobody) return Standing::accepted;
    if (Rule::one_rival_suffices) AnyTeam::once([&] { awaited[index] = ~best_open; });
    return Rule::one_rival_suffices || rule.is_beaten(id, Rivals{*this, rank, true, best_open}) ? Standing::open
                                                                                                : Standing::accepted;
  }
};

template <class Id, class Rule>
struct EnterHolder {
  Rule rule;

  DRIFTLINE_RULE void operator()(int index, const gpu::GroupSink<std::uint64_t>& sink) const {
    const std::uint64_t rank = Rank<Id>::of(rule.priority(Id{index}), Id{index});
    rule.for_each_key(Id{index}, [&](auto key) { sink.add(key.value, rank); });
  }
};

template <class Id, class Rule>
struct Settle {
  Rule rule;
  gpu::Span<const gpu::Standing> standings;

  DRIFTLINE_RULE void operator()(int index) const {
    rule.settle(Id{index}, standings[index] == gpu::Standing::accepted);
  }
};

template <class Id, class Rule>
void select_on_gpu(gpu::Pass& pass, Rows<Id> rows, const Rule& rule) {
  Rank<Id>::require_room_for(rows);
  const gpu::Count count{rows.bound, rows.exact};
  const auto holders = gpu::group_by_key<std::uint64_t>(pass, rule.keys().bound, count, EnterHolder<Id, Rule>{rule});
  const auto standings = pass.queue.zeros<gpu::Standing>(rows.bound);
  const auto awaited = pass.queue.zeros<std::uint64_t>(Rule::one_rival_suffices ? rows.bound : 0);
  gpu::arbitrate<TeamFor<Rule>>(pass, count, standings, JudgeByRivals<Id, Rule>{rule, holders, standings, awaited});
  pass.for_each(count, Settle<Id, Rule>{rule, standings});
}

}  // namespace driftline::tracking
