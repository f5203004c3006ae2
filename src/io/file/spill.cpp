#include "io/file/spill.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

#include "io/file/file.hpp"

namespace driftline::io {
namespace {

/// Repeats a pread or pwrite until it has moved all of `bytes`.
template <class Transfer, class Byte>
bool transfer_all(Transfer transfer, int file, std::span<Byte> bytes, std::int64_t offset) {
  while (!bytes.empty()) {
    const ssize_t moved = transfer(file, bytes.data(), bytes.size(), offset);
    if (moved < 0 && errno == EINTR) continue;
    if (moved == 0) errno = EIO;
    if (moved <= 0) return false;
    bytes = bytes.subspan(moved);
    offset += moved;
  }
  return true;
}

}  // namespace

Spill::~Spill() {
  if (file_ >= 0) close(file_);
}

void Spill::clear() {
  if (file_ >= 0) close(std::exchange(file_, -1));
  places_.clear();
  memory_.rewind();
  bytes_in_memory_ = 0;
  bytes_in_file_ = 0;
}

std::size_t Spill::add(std::span<const std::byte> bytes) {
  constexpr std::size_t most_in_memory = 24 << 20;
  if (bytes.empty()) {
    places_.push_back({});
  } else if (!output_ || bytes_in_memory_ + bytes.size() <= most_in_memory) {
    auto* copy = memory_.take<std::byte>(bytes.size());
    std::ranges::copy(bytes, copy);
    bytes_in_memory_ += bytes.size();
    places_.push_back({.in_memory = copy});
  } else {
    if (file_ < 0) {
      folder_ =
          *output_ == "-" ? std::filesystem::temp_directory_path() : absolute(file_behind(*output_)).parent_path();
      std::string name = folder_ / ".driftline-XXXXXX";
      file_ = mkostemp(name.data(), O_CLOEXEC);
      if (file_ < 0) fail();
      unlink(name.c_str());
    }
    if (!transfer_all(pwrite, file_, bytes, bytes_in_file_)) fail();
    places_.push_back({.in_file = std::exchange(bytes_in_file_, bytes_in_file_ + std::ssize(bytes))});
  }
  return places_.size() - 1;
}

void Spill::read(std::size_t number, std::span<std::byte> to) const {
  const Place& place = places_[number];
  if (place.in_memory != nullptr) {
    std::copy_n(place.in_memory, to.size(), to.begin());
  } else if (!transfer_all(pread, file_, to, place.in_file)) {
    fail();
  }
}

void Spill::fail() const {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot write a temporary file in " + folder_.string());
}

}  // namespace driftline::io
