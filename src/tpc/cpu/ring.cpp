#include "tpc/cpu/ring.hpp"

namespace driftline::tpc::cpu {

void Lines::start(int line_width, int reach, bool reaches_claims, bool look_back) {
  width = line_width;
  const int claim_reach = reaches_claims ? std::max(reach, 2) : 2;
  lags.clusters = std::max(Lags::whole_claims + claim_reach, reach);
  const int cell_depth = (look_back ? lags.clusters + std::max(reach, 2) : Lags::peaks + 3) + 1;
  const int claim_depth = lags.clusters + claim_reach + 1 - Lags::newest_claims;
  // A line of claims is erased by the peaks of the five lines around it.
  const int candidate_depth = Lags::newest_claims + claim_depth + 3;

  line_memory_.rewind();
  const auto arrange = [&]<class T>(Ring<T>& ring, int depth) {
    const std::size_t count = static_cast<std::size_t>(depth) * width + std::size_t{2} * slack;
    T* memory = line_memory_.take<T>(count);
    std::fill_n(memory, count, 0);
    ring.arrange(memory + slack, depth, width);
  };
  arrange(cells, cell_depth);
  arrange(claims, claim_depth);
  lists_.resize(cell_depth + candidate_depth);
  for (CellList& list : lists_) {
    list.size = 0;
    list.make_room(0);
  }
  drawn.arrange(lists_.data(), cell_depth);
  candidates.arrange(lists_.data() + cell_depth, candidate_depth);
  window_memory_.resize(lags.clusters - Lags::peaks + 1);
  windows.arrange(window_memory_.data(), static_cast<int>(window_memory_.size()));
}

}  // namespace driftline::tpc::cpu
