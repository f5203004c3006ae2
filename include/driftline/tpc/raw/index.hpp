#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driftline/tpc/raw/page.hpp"
#include "driftline/tpc/raw/settings.hpp"

namespace driftline::tpc::raw {

struct Report {
  std::size_t pages = 0;  ///< With the empty and the bad ones.
  std::size_t empty_pages = 0;
  std::size_t missing_pages = 0;  ///< That the pages around them show to have existed.
  // Only skip_bad_pages lets these have entries. They are sorted by offset.
  std::vector<PageFault> bad_pages;    ///< Nothing of them is decoded.
  std::vector<PageFault> lost_blocks;  ///< Good pages whose last block goes on in a missing or bad one.

  struct LateStart {
    int sector;
    std::uint32_t orbit;
  };
  /// Without first_orbit: the earliest orbit in the pages, and the sectors with data that take a later one for time 0.
  std::uint32_t earliest_orbit = 0;
  std::vector<LateStart> late_starts;

  /// The counts, and the first few faults.
  [[nodiscard]] std::vector<std::string> warnings() const;
};

/// The pages of one time frame, sorted out by endpoint.
struct PageIndex {
  /// The pages that are not empty. Their first_time never falls; one without blocks has the times of the one before.
  using Stream = std::vector<Page>;

  std::optional<Format> format;  ///< If any page has one.
  /// At 2 CRU + endpoint.
  std::vector<Stream> streams = std::vector<Stream>(std::size_t{sectors} * endpoints_per_sector);
  std::vector<Trigger> triggers;  ///< Sorted, and each once, though every endpoint repeats them.
  Report report;

  [[nodiscard]] std::span<const Stream> streams_of(int sector) const {
    return std::span(streams).subspan(std::size_t{endpoints_per_sector} * sector, endpoints_per_sector);
  }
};

/// Gives at least the used bytes of a page. They must last until the next call.
using PageLoader = std::function<Bytes(const Page&)>;

/// Indexes a file that is shown to it a page at a time. Without skip_bad_pages it reads only headers, and throws
/// PageError at the first fault in them.
class PageIndexer {
 public:
  /// The bytes that add() needs to see, unless the file ends sooner.
  static constexpr std::size_t window = page_bytes + rdh_bytes;

  explicit PageIndexer(const Settings& settings);

  /// Takes the page at offset(), with which `bytes` start, and moves offset() on to the next.
  void add(Bytes bytes);
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  /// With skip_bad_pages, and only then, this loads and walks every page, to leave out those with faulty blocks.
  PageIndex finish(const PageLoader& bytes_of) &&;

 private:
  /// What an endpoint's RDHs have shown, those of empty and bad pages included.
  struct History {
    std::uint32_t first_orbit;
    std::uint32_t orbit;
    std::uint16_t counter;
  };

  bool continues_orbit(const Page& page);
  [[nodiscard]] std::uint32_t first_orbit_of(int sector) const;
  void report_late_starts();

  Settings settings_;
  std::uint64_t offset_ = 0;
  PageIndex index_;
  std::vector<std::optional<History>> histories_;
};

// For a file that is in memory, and stays there for as long as the loader is used.
PageIndex index_pages(Bytes file, const Settings& settings = {});
PageLoader pages_in(Bytes file);

}  // namespace driftline::tpc::raw
