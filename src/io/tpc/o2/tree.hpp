#pragma once

#include <TFile.h>
#include <TTree.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/table/root/stored_entry.hpp"

namespace driftline::io::root {

inline constexpr const char* digit_tree = "o2sim";
inline constexpr const char* digit_branch = "TPCDigit";
inline constexpr const char* digit_label_branch = "TPCDigitMCTruth";
inline constexpr const char* cluster_tree = "tpcrec";
inline constexpr const char* cluster_branch = "TPCClusterNative";
inline constexpr const char* cluster_label_branch = "TPCClusterNativeMCTruth";

inline constexpr int o2_sectors = 36;
inline constexpr int o2_rows = 152;
/// The start of a buffer of clusters.
using ClusterCounts = std::array<std::array<std::uint32_t, o2_rows>, o2_sectors>;

/// What a sector's branch adds to its name.
inline std::string sector_suffix(int sector) { return "_" + std::to_string(sector); }

class O2Tree {
 public:
  O2Tree(const std::filesystem::path& path, const char* name);

  [[nodiscard]] std::int64_t entries() const { return tree_->GetEntries(); }
  /// Null if there is none.
  [[nodiscard]] TBranch* find(const std::string& name) const;
  [[nodiscard]] TBranch& require(const std::string& name) const;

 private:
  std::unique_ptr<TFile> file_;
  TTree* tree_;  ///< The file owns it.
};

/// The branch that holds one member of a split object or vector.
TBranch& member_of(TBranch& object, std::string_view member);

/// Writes the next entry of one branch to the file, and frees the memory that this took.
void fill_and_flush(TBranch& branch);

}  // namespace driftline::io::root
