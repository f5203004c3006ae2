// Compiled, never run: it keeps the shared rules fit for a GPU back end.
#include "lst/rules/compatibility.hpp"
#include "lst/rules/fit.hpp"
#include "lst/rules/mini_doublet.hpp"
#include "lst/rules/segment.hpp"
#include "lst/rules/sketch.hpp"
#include "tpc/neural/rules.hpp"
#include "tpc/rules/measurement.hpp"
#include "tpc/rules/peak.hpp"

using namespace driftline::tpc;

__global__ void use_tpc_rules(const Window<int, 1, 1>* near, const Window<int, 2, 3>* far,
                              Window<SharedCell<int>, 2, 2>* cells, float raw, Readout readout, Thresholds thresholds,
                              RowFacts row, Measurement<int>* out) {
  const float corrected = corrected_charge(raw, 1.0F, readout);
  const int charge = quantise(corrected);
  if (!is_valid_charge(raw, readout) || !survives_suppression(raw, readout) || saturates(corrected)) return;
  if (!tops_own_time_bin(0, charge, 0, thresholds) || !tops_adjacent_time_bins(*near)) return;
  if (is_noise(far[0], far[1], thresholds)) return;
  (*cells)(0, 0) = share(charge, is_lit(charge, thresholds), 1, sharers_of(1, 0));
  *out = measure(members_of(*cells, thresholds), 0, 0, row, thresholds);
}

__global__ void use_neural_rules(const Window<int, 1, 1>* charges, const Window<SharedCell<int>, 2, 2>* cells,
                                 const float* outputs, Thresholds thresholds, RowFacts row, Measurement<int>* out) {
  const int marks = marks_for(marks_of(*cells, *charges, 0, row.pads, true, thresholds), decide<int>(outputs, 3, 0), 1);
  const Regressed<float> regressed = regressed_from<float>(outputs, 0, 1);
  if (is_finite(regressed)) *out = place(regressed, 0, 0, (*charges)(0, 0), marks, row, thresholds);
}

namespace driftline::lst {

__global__ void use_lst_rules(ModuleFrame frame, const Site<float>* sites, const SeedState<float>* seed,
                              Windows windows, Fit<float>* out) {
  if (!partner_window(frame, 0.0F, 0.0F, windows).holds(sites->slope, 0.0F)) return;
  const Outlook<float> outlook = outlook_from(sites[0].position, windows);
  if (!may_link(sketch_of(sites[0], windows), outlook, sketch_of(sites[1], windows), windows)) return;
  if (!continues(link(sites[0], sites[1], windows).chord, link(sites[1], sites[2], windows).chord, windows).accepted)
    return;
  const Fit<float> fit = fit_helix(sites, 3, sites[1].position, seed, windows);
  if (continues(fit, *out, windows) && same_helix(fit, *out, windows.seed_sigmas)) *out = fit;
}

}  // namespace driftline::lst
