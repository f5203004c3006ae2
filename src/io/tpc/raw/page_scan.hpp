#pragma once

#include <arrow/io/interfaces.h>

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "driftline/tpc/raw/index.hpp"

namespace driftline::io {

struct RawFile {
  std::string name;  ///< For messages. Empty if the caller names it.
  std::shared_ptr<arrow::io::RandomAccessFile> bytes;
  std::uint64_t size;
};

/// A zero-suppressed page of the TPC, among other traffic.
struct FoundPage {
  const RawFile* file;
  std::uint64_t offset;
  std::uint32_t orbit;
  std::uint16_t endpoint;  ///< 2 CRU + endpoint.
  std::uint16_t stride;
  std::uint16_t stored;  ///< Less than the stride where a payload ends with the page's used bytes.
};

struct RawFrame {
  std::optional<std::uint32_t> first_orbit;
  std::vector<FoundPage> pages;
};

/// Follows the raw data headers of any detector, and picks the pages that O2's cluster finder takes.
class PageScan {
 public:
  explicit PageScan(bool skip_bad_pages) : skip_bad_pages_(skip_bad_pages) {}

  /// Adds those from `offset` up to `end`. Throws InputError where the headers lead nowhere, unless told to skip.
  void add(const RawFile& file, std::uint64_t offset, std::uint64_t end, std::vector<FoundPage>& pages);
  /// What was skipped.
  [[nodiscard]] std::vector<std::string> warnings() const;

  std::set<std::uint32_t> frame_starts;  ///< The orbits of the TPC's pages that have the trigger bit TF.
  bool in_payloads = false;              ///< Then the last page of a stretch may lack its padding.
  std::size_t foreign_blocks = 0;        ///< Of a .tf file.

 private:
  /// Returns the distance to the next header.
  std::size_t take(const RawFile& file, std::uint64_t offset, std::uint64_t left, std::vector<FoundPage>& pages);
  bool is_wanted(const std::uint8_t* header);

  bool skip_bad_pages_;
  tpc::raw::Report report_;
  std::size_t foreign_pages_ = 0;
  std::size_t monitor_pages_ = 0;
  std::size_t other_tpc_pages_ = 0;
};

}  // namespace driftline::io
