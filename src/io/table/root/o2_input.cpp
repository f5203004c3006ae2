#include <TDataType.h>

#include "io/table/root/session.hpp"
#include "io/table/root/stored_entry.hpp"
#include "io/tpc/o2/layout.hpp"
#include "io/tpc/o2/tree.hpp"

namespace driftline::io::root {
namespace {

class StoredTTree final : public StoredTree {
 public:
  StoredTTree(const std::filesystem::path& path, const char* name)
      : file_(open_for_reading(path)), tree_(&tree_in(*file_, name)) {}

  [[nodiscard]] std::string name() const override { return tree_->GetName(); }
  [[nodiscard]] std::int64_t entries() const override { return tree_->GetEntries(); }
  [[nodiscard]] bool has(const BranchName& name) const override { return find(name) != nullptr; }

  [[nodiscard]] std::string type_of(const BranchName& name) const override {
    if (name.member.empty()) return find(name)->GetClassName();
    TClass* held = nullptr;
    EDataType type = kOther_t;
    find(name)->GetExpectedType(held, type);
    return TDataType::GetTypeName(type);
  }

  StoredBytes read(const BranchName& name, std::int64_t entry) override {
    const auto stored = std::make_shared<const StoredEntry>(*find(name), entry);
    return {stored->bytes(), stored};
  }

 private:
  [[nodiscard]] TBranch* find(const BranchName& name) const {
    auto* object = dynamic_cast<TBranch*>(tree_->GetListOfBranches()->FindObject(name.branch.c_str()));
    if (object == nullptr || name.member.empty()) return object;
    for (TBranch* branch : TRangeDynCast<TBranch>(object->GetListOfBranches())) {
      const std::string_view whole = branch->GetName();
      if (whole.substr(whole.rfind('.') + 1) == name.member) return branch;
    }
    return nullptr;
  }

  std::unique_ptr<TFile> file_;
  TTree* tree_;  ///< The file owns it.
};

}  // namespace

O2FileKind o2_file_kind(const std::filesystem::path& path) {
  const std::unique_ptr<TFile> file = open_for_reading(path);
  if (file->GetKey(digit_tree)) return O2FileKind::digits;
  return file->GetKey(cluster_tree) ? O2FileKind::clusters : O2FileKind::other;
}

std::unique_ptr<O2DigitReader> open_o2_digits(const std::filesystem::path& path) {
  return o2_digit_reader(std::make_unique<StoredTTree>(path, digit_tree));
}

std::unique_ptr<O2ClusterReader> open_o2_clusters(const std::filesystem::path& path) {
  return o2_cluster_reader(std::make_unique<StoredTTree>(path, cluster_tree));
}

}  // namespace driftline::io::root
