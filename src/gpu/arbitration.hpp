#pragma once

// Greedy selection in parallel. The serial form takes items best first, and accepts each unless those accepted before
// it rule it out. Here an item is rejected as soon as the better ones already accepted rule it out, and accepted as
// soon as it would stand even if every better one that is still open were accepted too. Accepting more never helps an
// item, so both verdicts are the serial form's, whatever the timing.

#include "gpu/pass.hpp"

namespace driftline::gpu {

enum class Standing : std::uint8_t { open, accepted, rejected };

template <class AnyTeam, class Judge>
struct Round {
  Judge judge;
  Span<Standing> standings;
  Span<int> leftovers;  ///< Filled by the last round.
  Span<std::uint32_t> leftover_count;

  /// Whether it is settled.
  [[nodiscard]] DRIFTLINE_RULE bool settle(int item) const {
    if (standings[item] != Standing::open) return true;
    const Standing standing = judge(item);
    if (standing != Standing::open) AnyTeam::once([&] { post(standings[item], standing); });
    return standing != Standing::open;
  }

  DRIFTLINE_RULE void operator()(int item) const {
    if (!settle(item) && !leftovers.empty()) AnyTeam::once([&] { leftovers[take_place(leftover_count[0])] = item; });
  }
};

/// One block goes on for as long as it takes, so the host need not ask. Each round settles at least the best item.
template <class AnyTeam, class Judge>
struct LastRounds {
  static constexpr int threads = 512;
  static constexpr int resident_blocks = 1;
  struct Shared {
    std::uint32_t open;
  };

  Round<AnyTeam, Judge> round;

  DRIFTLINE_RULE void operator()(const Block<threads>& block, Shared& shared) const {
    do {
      block.for_each(1, [&](int /*thread*/) { shared.open = 0; });
      AnyTeam::for_each(block, static_cast<int>(round.leftover_count[0]), [&](int place) {
        if (!round.settle(round.leftovers[place])) AnyTeam::once([&] { atomic_add(shared.open, 1); });
      });
    } while (block.read(shared.open) > 0);
  }
};

/// `standings` start open. judge(item) reads those of better items with peek(), and gives its own.
template <class AnyTeam = OneThread, class Judge>
void arbitrate(Pass& pass, const Count& items, Span<Standing> standings, const Judge& judge) {
  using OneRound = Round<AnyTeam, Judge>;
  constexpr int wide_rounds = 5;
  const auto leftover_count = pass.queue.zeros<std::uint32_t>(1);
  for (int round = 1; round < wide_rounds; ++round)
    pass.for_each_by<AnyTeam>(items, OneRound{judge, standings, {}, {}});
  const OneRound last{judge, standings, pass.queue.allocate<int>(items.bound), leftover_count};
  pass.for_each_by<AnyTeam>(items, last);
  for_each_block(pass.queue, 1, LastRounds<AnyTeam, Judge>{last});
}

}  // namespace driftline::gpu
