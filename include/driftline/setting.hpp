#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace driftline {

/// Some of the numbers from 0 to `largest`, or every number.
struct NumberSet {
  static constexpr unsigned largest = 51;  ///< So that a double holds the bits. The next bit stands for all beyond.

  std::uint64_t bits = 0;

  static constexpr NumberSet of(std::initializer_list<unsigned> numbers) {
    NumberSet set;
    for (const unsigned number : numbers) set.bits |= std::uint64_t{1} << number;
    return set;
  }
  static constexpr NumberSet all() { return {(std::uint64_t{4} << largest) - 1}; }
  [[nodiscard]] constexpr bool contains(std::uint32_t number) const {
    return (bits >> (number > largest ? largest + 1 : number) & 1) != 0;
  }
};

/// One field of a settings struct with its description. TOML, --set, Python and the manual all work from these.
class Setting {
 public:
  struct Description {
    std::string_view name;
    std::string_view alias;  ///< Its name in the experiment's own framework, if it has one.
    double lowest = 0;
    double highest = 1;
    std::string_view unit;
    std::string_view help;
    std::span<const std::string_view> choices;  ///< For an enumeration with names: those of 0, 1, ...
  };

  /// Refers to `field`, which must outlive this object.
  template <class T>
  Setting(T& field, const Description& description)
      : description_(description),
        kind_(kind_of<T>()),
        get_([&field] { return static_cast<double>(field); }),
        set_([&field](double value) { field = from_double<T>(value); }) {}

  Setting(NumberSet& field, const Description& description) : Setting(field.bits, description) { kind_ = Kind::set; }

  [[nodiscard]] const Description& description() const { return description_; }
  /// The value as TOML spells it.
  [[nodiscard]] std::string text() const;
  /// The allowed values, in words.
  [[nodiscard]] std::string allowed() const;
  /// Both throw InputError for a value that is not allowed.
  void assign(std::string_view text) const;
  void check() const;

 private:
  enum class Kind : std::uint8_t { flag, integer, real, set };

  template <class T>
  static constexpr Kind kind_of() {
    if (std::is_same_v<T, bool>) return Kind::flag;
    return std::is_floating_point_v<T> ? Kind::real : Kind::integer;
  }
  template <class T>
  static T from_double(double value) {
    return static_cast<T>(static_cast<std::conditional_t<std::is_floating_point_v<T>, double, std::int64_t>>(value));
  }
  void require_allowed(double value, std::string_view spelling) const;

  Description description_;
  Kind kind_;
  std::function<double()> get_;
  std::function<void(double)> set_;
};

/// Assigns by name or alias, in any letter case. For an unknown name the InputError suggests the nearest.
void assign(std::span<const Setting> settings, std::string_view name, std::string_view text);

/// One `name = value` line per setting, which reads back as a configuration file.
std::string to_toml(std::span<const Setting> settings);

}  // namespace driftline
