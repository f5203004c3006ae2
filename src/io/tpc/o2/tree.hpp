#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/tpc/o2/files.hpp"

// What O2's files ask of the library that stores them, which is ROOT or, in Python, uproot.

namespace driftline::io::root {

/// A branch at the top of a tree, or the one below it that holds a member of its split objects.
struct BranchName {
  std::string branch;
  std::string member;
};

struct StoredBytes {
  std::span<const char> bytes;
  std::shared_ptr<const void> owner;
};

class StoredTree {
 public:
  virtual ~StoredTree() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::int64_t entries() const = 0;
  [[nodiscard]] virtual bool has(const BranchName& name) const = 0;

  // These take a branch that it has.

  /// As ROOT spells it: a branch's class, or the type of a member's numbers.
  [[nodiscard]] virtual std::string type_of(const BranchName& name) const = 0;
  /// The entry as the file holds it.
  virtual StoredBytes read(const BranchName& name, std::int64_t entry) = 0;
};

/// Returns the name. Throws InputError unless the tree has that branch.
BranchName require_branch(const StoredTree& tree, BranchName name);

/// The tree tpcrec while it is written. It has a set of branches for each suffix.
class ClusterTree {
 public:
  struct Layout {
    std::vector<std::string> suffixes;
    bool labels;
    std::vector<std::pair<std::string, std::string>> notes;  ///< Named texts, stored beside the tree.
  };

  virtual ~ClusterTree() = default;

  /// Writes one set's part of the current entry. `labels` is the flat buffer, if the tree has labels.
  virtual void fill(std::size_t set, std::vector<char> clusters, std::span<const char> labels) = 0;
  virtual void end_entry() = 0;
  virtual void close() = 0;
};
using CreateClusterTree =
    std::function<std::unique_ptr<ClusterTree>(const std::filesystem::path&, const ClusterTree::Layout&)>;

std::unique_ptr<O2DigitReader> o2_digit_reader(std::unique_ptr<StoredTree> tree);
std::unique_ptr<O2ClusterReader> o2_cluster_reader(std::unique_ptr<StoredTree> tree);
std::unique_ptr<O2ClusterWriter> o2_cluster_writer(const std::filesystem::path& path, const O2ClusterOptions& options,
                                                   const CreateClusterTree& create);

}  // namespace driftline::io::root
