#include "driftline/io/selection.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <format>
#include <optional>
#include <ranges>

#include "core/text.hpp"
#include "driftline/error.hpp"

namespace driftline::io {
namespace {

using Ranges = std::vector<Selection::Range>;

std::optional<std::size_t> whole_number(std::string_view text) {
  text = trimmed(text);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number < 0) return std::nullopt;
  return number;
}

std::optional<Selection::Range> range_in(std::string_view text) {
  const std::size_t dash = text.find('-');
  const std::optional<std::size_t> first = whole_number(text.substr(0, dash));
  if (!first) return std::nullopt;
  if (dash == text.size() - 1) return Selection::Range{*first, Selection::no_end};
  const std::optional<std::size_t> last = dash == std::string_view::npos ? first : whole_number(text.substr(dash + 1));
  if (!last || *last < *first) return std::nullopt;
  return Selection::Range{*first, *last + 1};
}

Ranges without_overlaps(Ranges ranges) {
  std::ranges::sort(ranges, {}, &Selection::Range::first);
  Ranges apart;
  for (const Selection::Range& range : ranges) {
    if (apart.empty() || apart.back().end < range.first) apart.push_back(range);
    apart.back().end = std::max(apart.back().end, range.end);
  }
  return apart;
}

std::string spelling_of(const Ranges& ranges) {
  std::vector<std::string> words;
  for (const auto& [first, end] : ranges) {
    std::string& word = words.emplace_back(std::to_string(first));
    if (end > first + 1) word += end == Selection::no_end ? "-" : std::format("-{}", end - 1);
  }
  return joined(words, ",");
}

std::string spelling_of(std::span<const std::size_t> numbers) {
  Ranges ranges;
  for (const std::size_t number : numbers) ranges.push_back({number, number + 1});
  return numbers.empty() ? "none" : spelling_of(without_overlaps(ranges));
}

}  // namespace

Selection::Selection(std::string_view text, std::string_view item) : item_(item) {
  const auto unusable = [&] {
    return InputError(std::format(
        "{}s are chosen by numbers from 0 and ranges with both ends, as in 3 or 0-9,20,100-, not by '{}'", item, text));
  };
  for (const auto word : std::views::split(text, ',')) {
    const std::optional<Range> range = range_in(trimmed({word.begin(), word.end()}));
    if (!range) throw unusable();
    listed_.push_back(*range);
  }
  if (listed_.empty()) throw unusable();
  merged_ = without_overlaps(listed_);
}

bool Selection::contains(std::size_t number) const {
  const auto range = std::ranges::upper_bound(merged_, number, {}, &Range::end);
  return range != merged_.end() && range->first <= number;
}

std::string Selection::text() const { return is_everything() ? "" : spelling_of(merged_); }

Ranges Selection::within(std::size_t count) const {
  for (const auto& [first, end] : listed_) {
    const std::size_t last = end == no_end ? first : end - 1;
    if (last >= count)
      throw InputError(std::format("there is no {} {} among {}, numbered from 0", item_, last, counted(count, item_)));
  }
  if (count == 0) return {};
  Ranges ranges = merged_;
  ranges.back().end = std::min(ranges.back().end, count);
  return ranges;
}

std::vector<std::string> Selection::check_among(std::span<const std::size_t> present) const {
  Ranges with_gaps;
  for (const Range& range : listed_) {
    const std::size_t met =
        std::ranges::lower_bound(present, range.end) - std::ranges::lower_bound(present, range.first);
    if (met == 0)
      throw InputError(
          std::format("there is no {} {}; it has {}", item_, spelling_of(Ranges{range}), spelling_of(present)));
    if (range.end != no_end && met < range.end - range.first) with_gaps.push_back(range);
  }
  if (with_gaps.empty()) return {};
  return {std::format("the {}s {} are not all there; it has {}", item_, spelling_of(with_gaps), spelling_of(present))};
}

}  // namespace driftline::io
