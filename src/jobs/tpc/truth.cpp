#include "driftline/jobs/tpc/truth.hpp"

#include <algorithm>
#include <tuple>

#include "driftline/error.hpp"
#include "driftline/io/tpc/scored.hpp"
#include "driftline/truth/tpc/labels.hpp"

namespace driftline::jobs {
namespace {

/// After pedestal, threshold, scale and gain; 0 for a digit that the finder leaves out.
std::vector<float> corrected_charges(const tpc::ClusterFinder& finder, tpc::DigitView digits) {
  digits.label_offsets = {};
  const std::vector<tpc::DigitState> states = finder.find(digits, {.digit_states = true}).digit_states;
  const auto key = [](const tpc::Cell& cell) { return std::tuple(cell.sector, cell.time, cell.row, cell.pad); };
  const auto key_of_state = [&](const tpc::DigitState& state) { return key(state.cell); };
  std::vector<float> charges(digits.size());
  for (std::size_t digit = 0; digit < digits.size(); ++digit) {
    const auto state = std::ranges::lower_bound(states, key(digits.cell(digit)), {}, key_of_state);
    if (state != states.end() && state->cell == digits.cell(digit))
      charges[digit] = static_cast<float>(state->corrected_charge) / tpc::charge_steps;
  }
  return charges;
}

}  // namespace

std::vector<truth::RowCrossing> truth_from_labels(const TpcJob& job, const io::DigitSource& digits) {
  std::vector<truth::RowCrossing> crossings;
  io::for_each_part_of_one_frame(digits, job.frame_options("", true), [&](const io::FramePart& part) {
    const tpc::ClusterFinder finder = job.finder_for(part.digits);
    tpc::DigitView view = part.digits.view;
    const std::vector<float> charges = corrected_charges(finder, view);
    view.charge = charges;
    std::ranges::copy(truth::crossings_from_labels(view, finder.geometry()), std::back_inserter(crossings));
  });
  return crossings;
}

std::vector<truth::RowCrossing> truth_in(const TpcJob& job, const io::TableSource& source) {
  try {
    return io::load_truth(source);
  } catch (const InputError&) {
    if (!io::holds_digits_for_truth(source)) throw;
  }
  return truth_from_labels(job, std::visit([](const auto& digits) { return io::DigitSource(digits); }, source));
}

}  // namespace driftline::jobs
