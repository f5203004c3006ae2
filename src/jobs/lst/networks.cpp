#include "jobs/lst/networks.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>
#include <sstream>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/jobs/lst/job.hpp"
#include "io/onnx/model.hpp"

namespace driftline::jobs {
namespace {

using FileNames = std::set<std::string, std::less<>>;

FileNames visible_files_in(const std::filesystem::path& folder) {
  std::error_code error;
  FileNames names;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (std::string name = entry.path().filename().string(); !name.starts_with('.')) names.insert(std::move(name));
  }
  if (error)
    throw InputError(std::format("{}: no folder of networks can be read: {}", folder.string(), error.message()));
  return names;
}

/// A line for each ONNX file of an unknown name, and for any other whose name just misses that of an absent one.
std::vector<std::string> stray_files(const std::filesystem::path& folder, const FileNames& present) {
  constexpr std::size_t most_slips = 2;
  std::vector<std::string_view> known{material_file};
  for (const auto& file : lst::Networks::all_files) known.push_back(file.name);
  std::vector<std::string> lines;
  for (const std::string& name : present) {
    if (std::ranges::count(known, name) > 0) continue;
    const std::string plain = lower_case(name);
    const auto distance = [&](std::string_view other) { return edit_distance(plain, other); };
    const std::string_view nearest = std::ranges::min(known, {}, distance);
    if (plain.ends_with(".onnx") || (distance(nearest) <= most_slips && !present.contains(nearest)))
      lines.push_back(
          std::format("{}: tracking reads no file of this name; is it {}?", (folder / name).string(), nearest));
  }
  return lines;
}

std::string as_logits(const std::string& probabilities, std::string_view key) {
  std::istringstream words(probabilities);
  std::string logits;
  for (std::string word; words >> word;) {
    const double probability = parse_number(word).value_or(0);
    if (!(probability > 0) || probability >= 1)
      throw InputError(std::format("it ends in a Sigmoid, so its {} must lie between 0 and 1, not at {}", key, word));
    logits += std::format("{} ", std::log(probability / (1 - probability)));
  }
  return logits;
}

/// Gives a classifier the metadata that an exporter knows nothing of. Without any, it cuts at a probability of 1/2.
void complete_classifier(nn::ExportedNetwork& exported, bool is_for_tracks) {
  auto& metadata = exported.network.metadata;
  for (const char* key : {"working_points", "tight_working_points"}) {
    if (exported.ends_in_sigmoid && metadata.contains(key)) metadata[key] = as_logits(metadata[key], key);
  }
  metadata.try_emplace("working_points", joined(std::vector<std::string>(lst::eta_bins, "0"), " "));
  metadata.try_emplace("tight_working_points", metadata.at("working_points"));
  if (is_for_tracks && exported.network.inputs() == lst::classifier_inputs + lst::added_track_inputs)
    metadata.try_emplace("input_version", "2");
}

nn::Network read_for_role(const std::filesystem::path& path, const lst::Networks::File& role,
                          std::vector<std::string>& warnings) {
  using lst::Networks;
  nn::ExportedNetwork exported = io::read_exported_network(path);
  naming(path.string(), [&] {
    if (role.network != &Networks::seed_embedding && role.network != &Networks::quintuplet_embedding) {
      complete_classifier(exported, role.network == &Networks::track);
    } else if (exported.ends_in_sigmoid) {
      throw InputError("an embedding cannot end in a Sigmoid");
    }
  });
  auto& metadata = exported.network.metadata;
  if (role.network == &Networks::seed_embedding && !metadata.contains("working_points")) {
    metadata["working_points"] =
        Networks::shipped().seed_embedding.value_or(nn::Network{}).metadata.at("working_points");
    warnings.push_back(path.string() +
                       " has no working_points in its metadata, so --cleaning cms-2025 cuts at the shipped distances");
  }
  return std::move(exported.network);
}

}  // namespace

LoadedNetworks load_tracking_networks(const std::filesystem::path& folder) {
  using lst::Networks;
  if (folder == "shipped") return {Networks::shipped()};
  if (folder == "none") return {};
  const FileNames present = visible_files_in(folder);
  const auto is_present = [&](const Networks::File& file) { return present.contains(file.name); };
  const bool is_whole = std::ranges::all_of(Networks::files, is_present);
  LoadedNetworks loaded{is_whole ? Networks{} : Networks::shipped(), stray_files(folder, present)};
  if (!is_whole && !loaded.warnings.empty()) throw InputError(loaded.warnings.front());
  if (std::ranges::none_of(Networks::all_files, is_present))
    throw InputError(std::format("{}: it holds no network, such as {}", folder.string(), Networks::files[0].name));
  for (const Networks::File& file : Networks::all_files) {
    if (is_present(file)) loaded.networks.*file.network = read_for_role(folder / file.name, file, loaded.warnings);
  }
  if (present.contains("t5_embedding.onnx") != present.contains("pls_embedding.onnx")) {
    loaded.warnings.push_back(folder.string() +
                              " has one of the two embeddings; distances to the shipped other mean something only if "
                              "it was trained against that");
  }
  return loaded;
}

}  // namespace driftline::jobs
