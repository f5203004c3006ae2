#pragma once

#include <TTree.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "driftline/tpc/digits.hpp"

// O2 flattens a list of labels per item into one buffer, and stores that in ten parts to get past ROOT's size limit.

namespace driftline::io::root {

inline constexpr int label_parts = 10;

/// One list for each of `items`. Like O2, this takes a buffer that indexes fewer: the last items then have no labels.
tpc::LabelLists read_labels(TBranch& branch, std::int64_t entry, std::size_t items);

/// The size of the flat buffer.
std::size_t label_bytes(std::size_t items, std::size_t labels);

/// A new branch of `tree`, which keeps this object's address and so must go first.
class LabelBranch {
 public:
  LabelBranch(TTree& tree, const std::string& name);
  LabelBranch(const LabelBranch&) = delete;
  LabelBranch& operator=(const LabelBranch&) = delete;
  ~LabelBranch() = default;

  /// Writes the next entry.
  void fill(const tpc::LabelLists& labels);

 private:
  /// The class is only known at run time, and so are the places of its members.
  template <class T>
  void set(const std::string& member, T value);
  void point_to(std::span<const char> flat);

  TClass* class_;
  std::vector<char> storage_;  ///< Not from TClass::New(), whose objects ROOT fails to free.
  void* object_;
  TBranch* branch_;
};

}  // namespace driftline::io::root
