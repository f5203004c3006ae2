#include "tpc/idle_settings.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "core/text.hpp"

namespace driftline::tpc {
namespace {

struct Idleness {
  bool applies;
  std::string_view reason;
  std::vector<std::string_view> names;
};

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
      {used.classifier && used.classifier->outputs > 1,
       "the classifier has several outputs, and the largest decides",
       {"class_threshold", "logits"}},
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
      // A stated frame is lengthened to one fragment.
      {(settings.disable_noisy_pad_filter || tests_nothing) && settings.last_time_bin < 0,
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

/// Those that have neither their default nor a value from the networks' metadata.
std::set<std::string_view> changed_settings(Settings settings, const Networks& networks) {
  Settings untouched;
  const std::vector<Setting> defaults = describe(untouched);
  const std::vector<Setting> chosen = describe(settings);
  std::set<std::string_view> names;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (chosen[i].text() != defaults[i].text() && !is_stated_by(networks, chosen[i]))
      names.insert(chosen[i].description().name);
  }
  return names;
}

}  // namespace

std::string idle_warning(std::span<const std::string> names, std::string_view reason) {
  const bool one = names.size() == 1;
  return std::format("{} {} {} idle: {}", one ? "setting" : "settings", joined(names), one ? "is" : "are", reason);
}

std::vector<std::string> idle_settings(const Settings& settings, const Networks& given, const NeuralSetup& used) {
  std::set<std::string_view> changed = changed_settings(settings, given);
  std::vector<std::string> warnings;
  for (const Idleness& idleness : reasons_for_idleness(settings, given, used)) {
    std::vector<std::string> names;
    for (const std::string_view name : idleness.names) {
      if (idleness.applies && changed.erase(name) > 0) names.emplace_back(name);
    }
    if (!names.empty()) warnings.push_back(idle_warning(names, idleness.reason));
  }
  return warnings;
}

}  // namespace driftline::tpc
