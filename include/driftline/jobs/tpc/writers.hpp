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

/// A path that ends in .root gets O2's tpc-native-clusters.root, with an entry per frame, and any other a table.
class ClusterWriter {
 public:
  ClusterWriter(std::filesystem::path path, bool branch_per_sector);
  ~ClusterWriter();

  [[nodiscard]] bool needs_packed() const { return native_; }
  /// `file` fills a first column of that name.
  void append(const FoundClusters& found, const std::optional<std::filesystem::path>& file);
  void commit();

 private:
  std::filesystem::path path_;
  bool native_;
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
