#include "io/tpc/o2/tree.hpp"

#include <format>

#include "io/table/root/session.hpp"
#include "io/tpc/o2/files.hpp"

namespace driftline::io::root {

O2FileKind o2_file_kind(const std::filesystem::path& path) {
  const std::unique_ptr<TFile> file = open_for_reading(path);
  if (file->GetKey(digit_tree)) return O2FileKind::digits;
  return file->GetKey(cluster_tree) ? O2FileKind::clusters : O2FileKind::other;
}

O2Tree::O2Tree(const std::filesystem::path& path, const char* name)
    : file_(open_for_reading(path)), tree_(&tree_in(*file_, name)) {}

TBranch* O2Tree::find(const std::string& name) const {
  return dynamic_cast<TBranch*>(tree_->GetListOfBranches()->FindObject(name.c_str()));
}

TBranch& O2Tree::require(const std::string& name) const {
  if (TBranch* branch = find(name)) return *branch;
  throw InputError(std::format("the tree {} has no branch {}", tree_->GetName(), name));
}

TBranch& member_of(TBranch& object, std::string_view member) {
  for (TBranch* branch : TRangeDynCast<TBranch>(object.GetListOfBranches())) {
    const std::string_view name = branch->GetName();
    if (name.substr(name.rfind('.') + 1) == member) return *branch;
  }
  throw InputError(std::format("the branch {} is not split as O2 writes it: it has no {}", object.GetName(), member));
}

void fill_and_flush(TBranch& branch) {
  require_no_error<std::runtime_error>(branch.Fill() >= 0 && branch.FlushBaskets() >= 0);
  free_baskets(branch);
}

}  // namespace driftline::io::root
