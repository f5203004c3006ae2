#include "driftline/setting.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <sstream>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "driftline/error.hpp"

namespace driftline {

namespace {

std::string text_of(const NumberSet& set) {
  if (set.contains(NumberSet::largest + 1)) return "all";
  std::vector<std::string> numbers;
  for (unsigned number = 0; number <= NumberSet::largest; ++number) {
    if (set.contains(number)) numbers.push_back(std::to_string(number));
  }
  return numbers.empty() ? "none" : joined(numbers, ",");
}

/// Also as TOML and Python spell a list.
std::optional<NumberSet> set_in(std::string words) {
  if (words == "all") return NumberSet::all();
  if (words == "none") return NumberSet{};
  std::ranges::replace_if(
      words, [](char letter) { return std::string_view(",[](){}").find(letter) != std::string::npos; }, ' ');
  std::istringstream stream(words);
  NumberSet set;
  for (std::string word; stream >> word;) {
    const double number = parse_number(word).value_or(-1);
    if (number < 0 || number > NumberSet::largest || number != std::floor(number)) return std::nullopt;
    set.bits |= NumberSet::of({static_cast<unsigned>(number)}).bits;
  }
  return set.bits == 0 ? std::nullopt : std::optional(set);
}

}  // namespace

std::string Setting::text() const {
  if (kind_ == Kind::set) return std::format("\"{}\"", text_of({static_cast<std::uint64_t>(get_())}));
  if (get_() >= 0 && get_() < static_cast<double>(description_.choices.size())) {
    return std::format("\"{}\"", description_.choices[static_cast<std::size_t>(get_())]);
  }
  if (kind_ == Kind::flag) return get_() != 0 ? "true" : "false";
  if (kind_ == Kind::integer) return std::format("{:.0f}", get_());
  return std::format("{}", static_cast<float>(get_()));
}

std::string Setting::allowed() const {
  const std::vector<std::string> choices(description_.choices.begin(), description_.choices.end());
  if (!choices.empty()) return joined(choices, " or ");
  if (kind_ == Kind::flag) return "true or false";
  if (kind_ == Kind::set) return std::format("a list of integers from 0 to {}, all or none", NumberSet::largest);
  return std::format("{} from {:.10g} to {:.10g}", kind_ == Kind::integer ? "an integer" : "a number",
                     description_.lowest, description_.highest);
}

void Setting::assign(std::string_view text) const {
  std::string word = lower_case(trimmed(text));
  if (kind_ == Kind::set) {
    const std::optional<NumberSet> set = set_in(word);
    require_allowed(set ? static_cast<double>(set->bits) : -1, text);
    set_(static_cast<double>(set.value_or(NumberSet{}).bits));
    return;
  }
  if (word == "true" || word == "false") {
    // Switches that O2 declares as small integers are written either way.
    if (description_.highest == 1) word = word == "true" ? "1" : "0";
  }
  if (const auto choice = std::ranges::find(description_.choices, word); choice != description_.choices.end()) {
    word = std::to_string(choice - description_.choices.begin());
  }
  const double value = parse_number(word).value_or(std::numeric_limits<double>::quiet_NaN());
  require_allowed(value, text);
  set_(value);
}

void Setting::check() const { require_allowed(get_(), text()); }

void Setting::require_allowed(double value, std::string_view spelling) const {
  const double highest = kind_ == Kind::set ? static_cast<double>(NumberSet::all().bits) : description_.highest;
  const bool in_range = value >= description_.lowest && value <= highest;
  if (in_range && (kind_ == Kind::real || value == std::floor(value))) return;
  const std::string alias = description_.alias.empty() ? "" : std::format(" ({})", description_.alias);
  throw InputError(std::format("setting {}{} must be {}, not '{}'", description_.name, alias, allowed(), spelling));
}

void assign(std::span<const Setting> settings, std::string_view name, std::string_view text) {
  const std::string wanted = lower_case(trimmed(name));
  const auto letters_of = [](std::string word) {
    std::erase(word, '_');
    return word;
  };
  std::string_view nearest;
  // A name that holds the given one is nearer than any other, however many letters were left off.
  std::pair least_distance{true, std::numeric_limits<std::size_t>::max()};
  for (const Setting& setting : settings) {
    for (const std::string_view known : {setting.description().name, setting.description().alias}) {
      if (known.empty()) continue;
      const std::string plain = lower_case(known);
      if (plain == wanted) {
        setting.assign(text);
        return;
      }
      const std::pair distance{letters_of(plain).find(letters_of(wanted)) == std::string::npos,
                               edit_distance(wanted, plain)};
      if (distance < least_distance) {
        least_distance = distance;
        nearest = known;
      }
    }
  }
  throw InputError(std::format("there is no setting '{}'; the nearest name is {}", name, nearest));
}

std::string to_toml(std::span<const Setting> settings) {
  std::string toml;
  for (const Setting& setting : settings) toml += std::format("{} = {}\n", setting.description().name, setting.text());
  return toml;
}

}  // namespace driftline
