#pragma once

#include <TBranch.h>

#include <cstdint>
#include <span>

// Trees are read as the bytes that their branches store. That needs no dictionary, and no buffer is sized by a count
// that the file merely claims.

namespace driftline::io::root {

/// Also the buffer for compression that each branch keeps, which is as large as its largest basket.
void free_baskets(TBranch& branch);

/// One entry of a branch without sub-branches. Its basket is freed with the last entry in it.
class StoredEntry {
 public:
  StoredEntry(TBranch& branch, std::int64_t entry);
  StoredEntry(const StoredEntry&) = delete;
  StoredEntry& operator=(const StoredEntry&) = delete;
  ~StoredEntry();

  [[nodiscard]] std::span<const char> bytes() const { return bytes_; }

 private:
  TBranch* branch_;
  bool ends_basket_ = false;
  std::span<const char> bytes_;
};

}  // namespace driftline::io::root
