#include "tpc/cpu/noisy_pads.hpp"

#include <algorithm>

#include "tpc/noisy_pads.hpp"

namespace driftline::tpc::cpu {

NoisyPads::NoisyPads(const Call& call, const LineLayout& layout, std::uint8_t sector)
    : setup_(call.setup), layout_(layout), sector_(sector) {
  if (!call.stretch) return;
  for (const Pad& pad : call.stretch->noisy) add(pad.row, pad.pad);
}

bool NoisyPads::add(int row, int pad) {
  cells_.resize(layout_.width());
  return std::exchange(cells_[layout_.cell_of(row, pad)], 1) == 0;
}

std::vector<Pad> NoisyPads::found() const {
  std::vector<Pad> pads = found_;
  std::ranges::sort(pads);
  return pads;
}

void NoisyPads::watch(const LegOutcome& outcome) {
  const TimeRange times = outcome.leg.times;
  const Activity& leg = outcome.activity;
  for (auto* column : {&hits_, &run_, &longest_run_, &top_charge_}) column->resize(layout_.width());
  if (times.begin != joined_until_) std::ranges::fill(run_, 0);
  joined_until_ = times.end;
  for (std::size_t cell = 0; cell < hits_.size(); ++cell) {
    const int joined_run = run_[cell] + leg.first_run[cell];
    hits_[cell] += leg.hits[cell];
    longest_run_[cell] = std::max({longest_run_[cell], joined_run, int{leg.longest_run[cell]}});
    run_[cell] = leg.first_run[cell] == times.length() ? joined_run : leg.last_run[cell];
    top_charge_[cell] = std::max<int>(top_charge_[cell], leg.top_charge[cell]);
  }
}

bool NoisyPads::judge(const TimeRange& core) {
  const Geometry& geometry = setup_.geometry;
  const std::size_t before = found_.size();
  for (int row = 0; row < geometry.rows() && !hits_.empty(); ++row) {
    for (int pad = 0; pad < geometry.pads(row); ++pad) {
      const int cell = layout_.cell_of(row, pad);
      if (hits_[cell] > 0 && is_noisy({hits_[cell], longest_run_[cell], top_charge_[cell]}, core, setup_.settings) &&
          !is_blind_spot(geometry, setup_.settings, row, pad) && add(row, pad)) {
        found_.push_back({sector_, static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(pad)});
      }
    }
  }
  for (auto* column : {&hits_, &run_, &longest_run_, &top_charge_}) column->clear();
  return found_.size() > before;
}

}  // namespace driftline::tpc::cpu
