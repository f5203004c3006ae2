#include "jobs/tpc/o2_keys.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/jobs/tpc/job.hpp"

namespace driftline::jobs {
namespace {

/// Those of O2's GPUSettingsList.h that hold any key of ours. All but the last also hold many of other components.
constexpr std::array<std::string_view, 4> own_sections{"GPU_rec_tpc", "GPU_proc", "GPU_global", "GPU_proc_nn"};

/// The keys that are no alias of a setting.
constexpr std::array<std::string_view, 8> translated_keys{
    "applyNNclusterizer", "nnLoadFromCCDB",        "nnClassificationPath", "nnRegressionPath",
    "gainCalibFile",      "overrideTPCTimeBinCur", "overrideNHbfPerTF",    "setMaxTimeBin"};

/// These say how O2 fetches and runs its networks, and not what they give.
bool is_about_inference(std::string_view name) {
  constexpr std::array starts{"nnInference",
                              "nnCCDB",
                              "nnLocalFolder",
                              "nnEvalMode",
                              "nnClusterizerVerbosity",
                              "nnClusterizerForceGpuInputFill"};
  return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

bool seems_meant_for_us(const io::KeyValue& pair, std::size_t distance_to_ours) {
  if (pair.section.empty()) return true;
  if (pair.section == "GPU_proc_nn") return !is_about_inference(pair.name);
  constexpr std::array starts{"cf", "hiptail", "noisypad"};
  const auto starts_name = [name = lower_case(pair.name)](std::string_view start) { return name.starts_with(start); };
  return distance_to_ours <= 2 || std::ranges::any_of(starts, starts_name);
}

/// The name of ours that is nearest, and how far it is.
std::pair<std::size_t, std::string_view> nearest_key(std::string_view name, std::span<const Setting> settings) {
  std::vector<std::string_view> known(translated_keys.begin(), translated_keys.end());
  for (const Setting& setting : settings) known.push_back(setting.description().alias);
  std::pair<std::size_t, std::string_view> nearest{SIZE_MAX, ""};
  for (const std::string_view key : known) {
    if (name.starts_with("nn") && !key.starts_with("nn")) continue;
    if (!key.empty()) nearest = std::min(nearest, {edit_distance(lower_case(name), lower_case(key)), key});
  }
  return nearest;
}

bool flag_in(const io::KeyValue& pair) {
  bool flag = false;
  Setting(flag, {pair.name}).assign(pair.value);
  return flag;
}

/// O2 has numbers that mean "as it comes" or "not overridden".
std::optional<io::Assignments::value_type> assignment_for(std::string_view key, const std::string& value) {
  const std::optional<double> number = parse_number(value);
  if (key == "overrideTPCTimeBinCur") return {{"cut_time_bin", number < 0 && number ? "0" : value}};
  if (key == "overrideNHbfPerTF") return number == 0 ? std::nullopt : std::optional(std::pair("nHBFPerTF", value));
  if (key == "overrideClusterizerFragmentLen" && number == -1) return std::nullopt;
  if (key != "setMaxTimeBin") return {{std::string(key), value}};
  if (number == 0) return {{"triggered", "true"}};
  return {{"last_time_bin", number == -2 ? "-1" : value}};
}

}  // namespace

void O2Keys::add(const io::KeyValue& pair) {
  TpcJobSettings trial;
  const std::vector<Setting> settings = describe(trial);
  const auto [distance, key] = nearest_key(pair.name, settings);
  const bool in_own_section = pair.section.empty() || std::ranges::count(own_sections, pair.section) > 0;
  const bool is_frame_length = key == "nHBFPerTF";
  if (distance == 0 && !in_own_section && !is_frame_length) {
    throw InputError(std::format("{} is a key of the cluster finder, whose sections are {}, not {}", key,
                                 joined(std::vector<std::string>(own_sections.begin(), own_sections.end())),
                                 pair.section));
  }
  if (distance > 0 && in_own_section && seems_meant_for_us(pair, distance))
    throw InputError(std::format("there is no key {}; the nearest name is {}", pair.key(), key));

  if (distance > 0 || !(in_own_section || pair.section == "HBFUtils")) {
    passed_over.push_back(pair.key());
  } else if (key == "applyNNclusterizer") {
    applies_networks = flag_in(pair);
  } else if (key == "nnLoadFromCCDB") {
    loads_from_ccdb = flag_in(pair);
  } else if (key == "nnClassificationPath") {
    classification_path = pair.value;
  } else if (key == "nnRegressionPath") {
    regression_path = pair.value;
  } else if (key == "gainCalibFile") {
    gain_file = pair.value;
  } else if (const auto assignment = assignment_for(key, pair.value)) {
    assign(settings, assignment->first, assignment->second);
    assignments.push_back(*assignment);
  }
}

}  // namespace driftline::jobs
