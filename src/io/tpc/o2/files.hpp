#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "driftline/tpc/result.hpp"

// ALICE O2's ROOT files; docs/tpc-raw.md gives their layouts. Nothing here needs ROOT's headers, and only the
// functions at the end need its libraries. Errors come without the file's name, which the callers add.

namespace driftline::io {

using PackedRow = tpc::ClusterRow<tpc::PackedCluster>;

enum class O2FileKind : std::uint8_t { other, digits, clusters };

/// tpcdigits.root. An entry is a time frame, or one triggered event.
class O2DigitReader {
 public:
  virtual ~O2DigitReader() = default;

  [[nodiscard]] virtual std::int64_t entries() const = 0;
  /// Those that have a branch, ascending. They may have no digits.
  [[nodiscard]] virtual std::vector<int> sectors() const = 0;
  [[nodiscard]] virtual bool has_labels() const = 0;
  /// In the file's order. A label is the 64 bits of O2's MCCompLabel.
  virtual tpc::Digits read(std::int64_t entry, int sector) = 0;
};

/// tpc-native-clusters.root, with one branch or a branch per sector. An entry is a time frame.
class O2ClusterReader {
 public:
  virtual ~O2ClusterReader() = default;

  [[nodiscard]] virtual std::int64_t entries() const = 0;
  [[nodiscard]] virtual bool has_labels() const = 0;
  /// Every row of each sector that has a cluster, by sector and row. A row's clusters keep the file's order.
  virtual std::vector<PackedRow> read(std::int64_t entry) = 0;
};

struct O2ClusterOptions {
  bool labels = false;
  /// O2's other layout, in which ROOT's limit applies to a sector, and the writer holds a sector instead of a frame.
  bool branch_per_sector = false;
  std::string settings;  ///< Recorded as by with_provenance.
  /// ROOT counts an object's bytes in 30 bits, and needs a little room for its own headers.
  std::size_t max_object_bytes = (std::size_t{1} << 30) - 4096;
};

/// The file appears at commit(), or not at all. After an error the writer is only fit to be destroyed.
class O2ClusterWriter {
 public:
  virtual ~O2ClusterWriter() = default;

  /// Adds rows to the current entry, such as one sector's. They must ascend by sector and row through the entry.
  virtual void append(std::span<const PackedRow> rows) = 0;
  virtual void end_entry() = 0;
  /// Every entry must have been ended.
  virtual void commit() = 0;
};

namespace root {

// Call enable_root_files() first.

O2FileKind o2_file_kind(const std::filesystem::path& path);
std::unique_ptr<O2DigitReader> open_o2_digits(const std::filesystem::path& path);
std::unique_ptr<O2ClusterReader> open_o2_clusters(const std::filesystem::path& path);
std::unique_ptr<O2ClusterWriter> create_o2_clusters(const std::filesystem::path& path, const O2ClusterOptions& options);

}  // namespace root
}  // namespace driftline::io
