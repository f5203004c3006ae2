#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "driftline/io/table_writer.hpp"
#include "driftline/jobs/tpc/job.hpp"
#include "driftline/tpc/raw/encoder.hpp"

// Writers that take a frame part by part. Their files appear at commit(), or not at all.

namespace driftline::io {
class O2ClusterWriter;
}

namespace driftline::jobs {

/// For ALICE's pad plane, a path that ends in .root gets O2's tpc-native-clusters.root, with an entry per frame.
/// Anything else is a table.
class ClusterWriter {
 public:
  /// `threads` share the encoding of Parquet, and count as in Execution.
  ClusterWriter(std::filesystem::path path, bool branch_per_sector, int threads = 1);
  ~ClusterWriter();

  /// If the pad plane is ALICE's.
  [[nodiscard]] bool needs_packed() const { return is_root_; }
  /// `file` fills a first column of that name.
  void append(const FoundClusters& found, const std::optional<std::filesystem::path>& file);
  /// The same for FoundClusters::table(), unless needs_packed(). Without a `file`, all tables have the same columns.
  void append_table(const io::Table& clusters, const std::optional<std::filesystem::path>& file);
  void commit();
  /// After the last append.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  std::filesystem::path path_;
  bool is_root_;
  bool has_table_ = false;
  std::int64_t entries_ = 0;
  bool renumbers_entries_ = false;
  bool branch_per_sector_;
  io::TableWriter table_;
  std::unique_ptr<io::O2ClusterWriter> o2_;
};

/// Raw pages, gzipped if the name says so.
class PageWriter {
 public:
  /// Throws InputError at once if the format needs a map and has none.
  PageWriter(std::filesystem::path path, const tpc::raw::Encoding& encoding, const std::optional<io::TableSource>& map);
  ~PageWriter();

  /// As raw::Encoder::encode.
  void append(const tpc::DigitView& digits);
  void commit();

 private:
  struct File;
  std::filesystem::path path_;
  tpc::raw::Encoder encoder_;
  std::unique_ptr<File> file_;
};

}  // namespace driftline::jobs
