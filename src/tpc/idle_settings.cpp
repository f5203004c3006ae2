#include "tpc/idle_settings.hpp"

#include <utility>

namespace driftline::tpc {
namespace {

/// A setting is idle for the first reason that applies. No reason names one that a preset changes.
std::vector<Idleness> reasons_for_idleness(const Settings& settings, const Networks& given, const NeuralSetup& used) {
  const bool tests_nothing = settings.noisy_hits_per_1000_bins == 0 && settings.noisy_run_length == 0;
  const std::vector<std::string_view> window{"window_rows", "window_pads",    "window_times",
                                             "index_data",  "boundary_value", "share_charges"};
  std::vector<std::string_view> neural{"class_threshold", "logits",     "classify",          "centre_of_gravity",
                                       "suppress_noise",  "batch_size", "flags_from_sharing"};
  neural.insert(neural.begin(), window.begin(), window.end());
  return {
      {!used.has_networks, "the finder has no networks", neural},
      {true, "batches have one fixed size", {"batch_size"}},
      {!used.classifier && !used.regressor, "no network is in use", window},
      {!given.classifier, "there is no classifier", {"classify"}},
      {!used.classifier, "no classifier is in use", {"class_threshold", "logits"}},
      {!given.regressor, "there is no regressor", {"centre_of_gravity"}},
      {!used.regressor, "no regressor is in use", {"flags_from_sharing"}},
      {used.has_networks && !settings.neural.suppress_noise,
       "suppress_noise is false",
       {"valley_depth", "valley_relative_depth"}},
      {settings.q_max_cutoff_single_time <= settings.q_max_cutoff,
       "every peak must exceed q_max_cutoff anyway",
       {"q_max_cutoff_single_time"}},
      {settings.q_max_cutoff_single_pad <= settings.q_max_cutoff,
       "every peak must exceed q_max_cutoff anyway",
       {"q_max_cutoff_single_pad"}},
      {settings.disable_noisy_pad_filter,
       "disable_noisy_pad_filter is true",
       {"noisy_hits_per_1000_bins", "noisy_run_length", "noisy_saturation", "noisy_first_fragment_only"}},
      {tests_nothing,
       "noisy_hits_per_1000_bins and noisy_run_length are 0",
       {"noisy_saturation", "noisy_first_fragment_only"}},
      {!settings.hip_tail_filter,
       "hip_tail_filter is false",
       {"hip_tail_minimum", "hip_tail_threshold", "hip_tail_alpha"}},
      // A stated frame is lengthened to one fragment.
      {(settings.disable_noisy_pad_filter || tests_nothing) && settings.last_time_bin < 0 && !settings.hip_tail_filter,
       "no pad is tested for noise",
       {"fragment_length"}},
  };
}

bool is_stated_by(const Networks& networks, const Setting& setting) {
  const auto states = [key = std::string(setting.description().alias)](const std::optional<nn::Model>& model) {
    return model && model->metadata.contains(key);
  };
  return states(networks.classifier) || states(networks.regressor) || states(networks.pair_regressor);
}

}  // namespace

std::vector<std::string> idle_settings(const Settings& settings, const Networks& given, const NeuralSetup& used) {
  Settings chosen = settings;
  Settings defaults;
  std::vector<Setting> changed = changed_among(describe(chosen), describe(defaults));
  std::erase_if(changed, [&](const Setting& setting) { return is_stated_by(given, setting); });
  return idle_warnings(std::move(changed), reasons_for_idleness(settings, given, used));
}

}  // namespace driftline::tpc
