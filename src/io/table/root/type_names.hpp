#pragma once

#include <algorithm>
#include <array>
#include <format>
#include <string_view>

#include "io/table/number_types.hpp"

namespace driftline::io::root {

struct NamedNumber {
  char kind;
  int bytes;
  std::array<std::string_view, 6> names;
};

/// As leaves, vectors and RNTuple's fields spell them. A long takes eight bytes in every file.
inline constexpr std::array<NamedNumber, 10> named_numbers{{
    {'f', 4, {"Float_t", "float"}},
    {'f', 8, {"Double_t", "double"}},
    {'i', 1, {"Char_t", "char", "std::int8_t", "signed char"}},
    {'u', 1, {"UChar_t", "unsigned char", "std::uint8_t"}},
    {'i', 2, {"Short_t", "short", "std::int16_t"}},
    {'u', 2, {"UShort_t", "unsigned short", "std::uint16_t"}},
    {'i', 4, {"Int_t", "int", "std::int32_t"}},
    {'u', 4, {"UInt_t", "unsigned int", "std::uint32_t"}},
    {'i', 8, {"Long_t", "Long64_t", "long", "long long", "std::int64_t"}},
    {'u', 8, {"ULong_t", "ULong64_t", "unsigned long", "unsigned long long", "std::uint64_t"}},
}};

/// Calls `visit` with a zero of the type `name`, which is that of the values in a column of the type `whole`.
template <class Visit>
auto with_named_number(std::string_view name, std::string_view whole, Visit visit) {
  for (const NamedNumber& number : named_numbers) {
    if (!name.empty() && std::ranges::count(number.names, name) > 0)
      return with_number_type(number.kind, number.bytes, visit);
  }
  throw InputError(std::format("its type {} cannot be read", whole.empty() ? "(a record)" : whole));
}

}  // namespace driftline::io::root
