// Compiled, never run: it keeps the shared rules fit for a GPU back end.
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
  const int marks = marks_for(marks_of(*cells, *charges, 0, row.pads, true, thresholds), decide(outputs, 3, 0), 1);
  const Regressed<float> regressed = regressed_from(outputs, 0, 1);
  if (is_finite(regressed)) *out = place(regressed, 0, 0, (*charges)(0, 0), marks, row, thresholds);
}
