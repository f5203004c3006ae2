#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <format>
#include <span>
#include <string_view>
#include <vector>

#include "driftline/error.hpp"

namespace driftline::nn {

/// Steps through the fields of one message in Protocol Buffers' wire format. Fields that are not asked for are skipped.
/// Every function throws InputError, naming the byte of the file, if the message is damaged.
class ProtobufReader {
 public:
  explicit ProtobufReader(std::span<const std::byte> file) : file_start_(file.data()), rest_(file) {}

  /// Moves to the next field; false at the end of the message.
  bool next() {
    if (rest_.empty()) return false;
    const std::uint64_t key = take_varint();
    number_ = key >> 3;
    wire_ = static_cast<Wire>(key & 7);
    if (number_ == 0) fail("a field has the number 0");
    switch (wire_) {
      case Wire::varint: integer_ = take_varint(); break;
      case Wire::fixed64: content_ = take(8); break;
      case Wire::sized: content_ = take(take_varint()); break;
      case Wire::fixed32: content_ = take(4); break;
      default: fail("a field has an unknown wire type");
    }
    return true;
  }

  [[nodiscard]] bool is(std::uint64_t number) const { return number_ == number; }

  [[nodiscard]] std::int64_t integer() const {
    require(Wire::varint);
    return static_cast<std::int64_t>(integer_);
  }

  [[nodiscard]] float real() const {
    require(Wire::fixed32);
    return float_in(content_);
  }

  [[nodiscard]] std::string_view text() const {
    require(Wire::sized);
    return {reinterpret_cast<const char*>(content_.data()), content_.size()};
  }

  [[nodiscard]] ProtobufReader message() const {
    require(Wire::sized);
    return {file_start_, content_};
  }

  /// A repeated field may come one value at a time or packed.
  void append_to(std::vector<std::int64_t>& values) const {
    if (wire_ == Wire::varint) {
      values.push_back(integer());
      return;
    }
    for (ProtobufReader packed = message(); !packed.rest_.empty();) {
      values.push_back(static_cast<std::int64_t>(packed.take_varint()));
    }
  }

  void append_to(std::vector<float>& values) const {
    if (wire_ == Wire::fixed32) {
      values.push_back(real());
      return;
    }
    for (ProtobufReader packed = message(); !packed.rest_.empty();) values.push_back(float_in(packed.take(4)));
  }

 private:
  enum class Wire : std::uint8_t { varint = 0, fixed64 = 1, sized = 2, fixed32 = 5 };

  ProtobufReader(const std::byte* file_start, std::span<const std::byte> message)
      : file_start_(file_start), rest_(message) {}

  static float float_in(std::span<const std::byte> little_endian) {
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 4; ++i) bits |= std::to_integer<std::uint32_t>(little_endian[i]) << (8 * i);
    return std::bit_cast<float>(bits);
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(
        std::format("the file is damaged or of another format: near byte {}, {}", rest_.data() - file_start_, cause));
  }

  void require(Wire wire) const {
    if (wire_ != wire) fail(std::format("field {} has the wrong wire type", number_));
  }

  std::span<const std::byte> take(std::uint64_t size) {
    if (size > rest_.size()) fail("a field is cut short");
    const auto taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  std::uint64_t take_varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = std::to_integer<std::uint64_t>(take(1).front());
      value |= (byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
    fail("an integer has more than ten bytes");
  }

  const std::byte* file_start_;
  std::span<const std::byte> rest_;
  std::uint64_t number_ = 0;
  Wire wire_ = Wire::varint;
  std::uint64_t integer_ = 0;
  std::span<const std::byte> content_;
};

}  // namespace driftline::nn
