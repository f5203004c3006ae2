#include "driftline/tpc/settings.hpp"

#include <format>

#include "driftline/error.hpp"
#include "driftline/tpc/digits.hpp"

namespace driftline::tpc {

Settings Settings::preset(std::string_view name) {
  if (name == "default") return {};
  if (name == "o2-2024") return {.edge_rule = EdgeRule::o2_2024, .noisy_blind_spots = true};
  if (name == "o2-2026") return {.edge_rule = EdgeRule::one_pad};
  throw InputError(std::format("there is no preset '{}'; choose default, o2-2024 or o2-2026", name));
}

std::vector<Setting> describe(Settings& settings) {
  NeuralSettings& neural = settings.neural;
  return {
      {settings.pedestal,
       {"pedestal", "", -1e9, 1e9, "raw counts", "Taken off every charge; digits left at or below 0 are suppressed"}},
      {settings.threshold,
       {"threshold", "", 0, 1e9, "raw counts", "Digits less than this above the pedestal are suppressed"}},
      {settings.charge_scale,
       {"charge_scale", "", 1e-9, 1e9, "", "From raw counts to 10-bit ADC counts: 0.25 for a 12-bit ADC"}},
      {settings.q_max_cutoff, {"q_max_cutoff", "cfQMaxCutoff", 0, 255, "ADC", "A peak must exceed this"}},
      {settings.valley_depth,
       {"valley_depth", "cfNoiseSuppressionEpsilon", 0, 255, "ADC", "A valley lies more than this below a peak"}},
      {settings.valley_relative_depth,
       {"valley_relative_depth", "cfNoiseSuppressionEpsilonRelative", 0, 255, "1/255",
        "A valley also lies more than this share of a peak below it"}},
      {settings.inner_threshold,
       {"inner_threshold", "cfInnerThreshold", 0, 255, "ADC", "A cluster extends only across cells above this"}},
      {settings.q_tot_cutoff, {"q_tot_cutoff", "cfQTotCutoff", 0, 255, "ADC", "A cluster's charge must exceed this"}},
      {settings.q_max_cutoff_single_time,
       {"q_max_cutoff_single_time", "cfQMaxCutoffSingleTime", 0, 255, "ADC",
        "The peak of a cluster one time bin long must exceed this"}},
      {settings.q_max_cutoff_single_pad,
       {"q_max_cutoff_single_pad", "cfQMaxCutoffSinglePad", 0, 255, "ADC",
        "The peak of a cluster one pad wide must exceed this"}},
      {settings.min_split_cells,
       {"min_split_cells", "cfMinSplitNum", 0, 255, "cells", "This many shared cells set a split flag"}},
      {settings.time_shift,
       {"time_shift", "clustersShiftTimebinsClusterizer", -65536, 65536, "time bins",
        "Taken off every cluster's time; clusters before it are rejected"}},
      {settings.edge_rule,
       {"edge_rule", "cfEdgeTwoPads", -1, 1, "", "0 and 1 as in O2 since March 2025; -1 is the rule of 2024"}},
      {settings.disable_noisy_pad_filter,
       {"disable_noisy_pad_filter", "disableTPCNoisyPadFilter", 0, 1, "", "Take no pad as noisy"}},
      {settings.noisy_hits_per_1000_bins,
       {"noisy_hits_per_1000_bins", "maxTimeBinAboveThresholdIn1000Bin", 0, 65535, "time bins",
        "A pad that fires this often is noisy; 0 is off"}},
      {settings.noisy_run_length,
       {"noisy_run_length", "maxConsecTimeBinAboveThreshold", 0, 65535, "time bins",
        "A pad that fires this long without a break is noisy; 0 is off"}},
      {settings.noisy_saturation,
       {"noisy_saturation", "noisyPadSaturationThreshold", 0, 65535, "ADC",
        "A pad that reaches this is ringing after a large signal, not noisy; 0 is off"}},
      {settings.noisy_first_fragment_only,
       {"noisy_first_fragment_only", "noisyPadsQuickCheck", 0, 1, "", "Test pads in the first fragment alone"}},
      {settings.noisy_blind_spots,
       {"noisy_blind_spots", "", 0, 1, "", "Leave untested the pads that O2 of 2024 never tests"}},
      {settings.fragment_length,
       {"fragment_length", "overrideClusterizerFragmentLen", 20, 1e9, "time bins",
        "The stretch over which pads are tested, a multiple of 4"}},
      {settings.last_time_bin,
       {"last_time_bin", "continuousMaxTimeBin", -1, max_time_bin, "time bins",
        "The end of the frame; -1 takes the latest digit"}},
      {settings.cut_time_bin,
       {"cut_time_bin", "tpcCutTimeBin", 0, max_time_bin, "time bins", "Later digits are left out; 0 is off"}},
      {settings.hip_tail_filter,
       {"hip_tail_filter", "hipTailFilter", 0, 1, "", "Make one cluster of a highly ionising particle and its tail"}},
      {settings.hip_tail_minimum,
       {"hip_tail_minimum", "hipTailFilterMinimum", 1, 65535, "ADC", "A charge of this or more starts a tail"}},
      {settings.hip_tail_threshold,
       {"hip_tail_threshold", "hipTailFilterThreshold", 1, 65535, "ADC",
        "A tail ends where its smoothed charge falls under this"}},
      {settings.hip_tail_alpha,
       {"hip_tail_alpha", "hipTailFilterAlpha", 0.001, 1, "", "The weight of each new time bin in that smoothing"}},
      {settings.rebin_time,
       {"rebin_time", "", 1, 8, "time bins", "Add up this many before finding, for long pulses; 1 is off"}},
      {neural.window_rows,
       {"window_rows", "nnClusterizerSizeInputRow", 0, 8, "rows", "A network sees this far to each side of a peak"}},
      {neural.window_pads, {"window_pads", "nnClusterizerSizeInputPad", 0, 16, "pads", "The same along the row"}},
      {neural.window_times,
       {"window_times", "nnClusterizerSizeInputTime", 0, max_window_times, "time bins", "The same in time"}},
      {neural.index_data,
       {"index_data", "nnClusterizerAddIndexData", 0, 1, "", "The peak's sector, row and pad follow the window"}},
      {neural.boundary_value,
       {"boundary_value", "nnClusterizerBoundaryFillValue", -1000, 1000, "",
        "Fills the cells of a window that lie outside the chamber or the frame"}},
      {neural.class_threshold,
       {"class_threshold", "nnClassThreshold", -1e9, 1e9, "",
        "A peak's score must exceed this; with several outputs, 0.5 lets the largest decide"}},
      {neural.logits,
       {"logits", "nnSigmoidTrafoClassThreshold", 0, 1, "",
        "The classifier gives logits, and class_threshold is a probability"}},
      {neural.classify,
       {"classify", "nnClusterizerUseClassification", 0, 1, "", "If false, every peak is one cluster"}},
      {neural.centre_of_gravity,
       {"centre_of_gravity", "nnClusterizerUseCfRegression", 0, 1, "",
        "Measure as the classical finder does, even if there is a regressor"}},
      {neural.suppress_noise,
       {"suppress_noise", "nnClusterizerApplyNoiseSuppression", 0, 1, "",
        "If false, the networks are given every local maximum"}},
      {neural.share_charges,
       {"share_charges", "nnClusterizerApplyCfDeconvolution", 0, 1, "",
        "Divide shared charges among their peaks before windows are filled"}},
      {neural.flags_from_sharing,
       {"flags_from_sharing", "nnClusterizerSetDeconvolutionFlags", 0, 1, "",
        "A regressed cluster's split flags count shared cells; if false, the peaks that touch its own"}},
      {neural.batch_size,
       {"batch_size", "nnClusterizerBatchedMode", 1, 1e9, "peaks",
        "Has no effect: batches have one fixed size, so that it cannot change a result"}},
      {neural.class_scores, {"class_scores", "", 0, 1, "", "Give each cluster its peak's score, as the column score"}},
  };
}

void check(Settings settings) {
  for (const Setting& setting : describe(settings)) setting.check();
  if (settings.fragment_length % 4 != 0) {
    throw InputError(
        std::format("setting fragment_length (overrideClusterizerFragmentLen) must be a multiple of 4, not {}",
                    settings.fragment_length));
  }
  if (settings.hip_tail_filter && settings.rebin_time > 1)
    throw InputError("setting hip_tail_filter (hipTailFilter) judges single samples, and so excludes rebin_time");
  if (const float threshold = settings.neural.class_threshold;
      settings.neural.logits && (threshold < 0 || threshold > 1)) {
    throw InputError(std::format(
        "setting class_threshold (nnClassThreshold) must be from 0 to 1 if the classifier gives logits, not {}",
        threshold));
  }
}

}  // namespace driftline::tpc
