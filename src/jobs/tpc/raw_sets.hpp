#pragma once

#include <algorithm>

#include "driftline/io/tpc/frames.hpp"
#include "driftline/jobs/files.hpp"

namespace driftline::jobs {

/// Several .raw files of one folder are one stream, and become one input: the folder, with their names in `raw_files`.
struct JoinedInputs {
  explicit JoinedInputs(const Files& given) : files(given) {
    const auto folder_of = [](const std::filesystem::path& file) {
      return (std::filesystem::path(".") / file).parent_path().lexically_normal() / "";
    };
    for (const auto& input : given.inputs) {
      if (io::is_raw_file(input)) raw_files[folder_of(input)].insert(input.filename());
    }
    std::erase_if(raw_files, [](const auto& set) { return set.second.size() == 1; });
    files.inputs.clear();
    for (const auto& input : given.inputs) {
      if (!io::is_raw_file(input) || !raw_files.contains(folder_of(input))) {
        files.inputs.push_back(input);
      } else if (std::ranges::count(files.inputs, folder_of(input)) == 0) {
        files.inputs.push_back(folder_of(input));
      }
    }
  }

  Files files;
  decltype(io::FrameOptions::raw_files) raw_files;
};

}  // namespace driftline::jobs
