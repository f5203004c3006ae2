#include "io/tpc/o2/tree.hpp"

#include <format>

#include "driftline/error.hpp"

namespace driftline::io::root {

BranchName require_branch(const StoredTree& tree, BranchName name) {
  if (tree.has(name)) return name;
  if (!tree.has({name.branch})) throw InputError(std::format("the tree {} has no branch {}", tree.name(), name.branch));
  throw InputError(std::format("the branch {} is not split as O2 writes it: it has no {}", name.branch, name.member));
}

}  // namespace driftline::io::root
