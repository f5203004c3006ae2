#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace driftline::io {

/// Some of a file's events or sectors, by number. By default all of them.
class Selection {
 public:
  static constexpr std::size_t no_end = std::numeric_limits<std::size_t>::max();

  struct Range {
    std::size_t first;
    std::size_t end;
  };

  Selection() = default;
  /// From numbers and ranges between commas: "3", "0-9" with both ends, "100-" up to the last. Their order and overlaps
  /// do not matter. Errors call what is counted `item`.
  Selection(std::string_view text, std::string_view item);

  [[nodiscard]] bool is_everything() const { return listed_.empty(); }
  [[nodiscard]] bool contains(std::size_t number) const;
  /// Empty for everything.
  [[nodiscard]] std::string text() const;

  /// The chosen of `count` items, ascending and apart. Throws InputError if it names one beyond them.
  [[nodiscard]] std::vector<Range> within(std::size_t count) const;

  /// For items that a file leaves out when they are empty. `present` ascends. Throws InputError for a number or range
  /// that meets none of them, and returns a warning if a range names absent ones.
  [[nodiscard]] std::vector<std::string> check_among(std::span<const std::size_t> present) const;

 private:
  std::string item_;
  std::vector<Range> listed_;
  std::vector<Range> merged_{{0, no_end}};
};

}  // namespace driftline::io
