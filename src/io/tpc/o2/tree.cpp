#include "io/tpc/o2/tree.hpp"

#include <TBasket.h>
#include <TBuffer.h>

#include <format>

#include "io/table/root/session.hpp"
#include "io/tpc/o2/files.hpp"

namespace driftline::io::root {
namespace {

/// Each branch also keeps a buffer for compression, as large as its largest basket. Together they would hold a frame.
void free_baskets(TBranch& branch) {  // NOLINT(misc-no-recursion)
  branch.DropBaskets("all");
  TBuffer* compressed = branch.GetTransientBuffer(TBuffer::kMinimalSize);
  compressed->Reset();
  compressed->Expand(TBuffer::kMinimalSize, false);
  for (TBranch* member : TRangeDynCast<TBranch>(branch.GetListOfBranches())) free_baskets(*member);
}

}  // namespace

O2FileKind o2_file_kind(const std::filesystem::path& path) {
  const std::unique_ptr<TFile> file = open_for_reading(path);
  if (file->GetKey(digit_tree)) return O2FileKind::digits;
  return file->GetKey(cluster_tree) ? O2FileKind::clusters : O2FileKind::other;
}

O2Tree::O2Tree(const std::filesystem::path& path, const char* name)
    : file_(open_for_reading(path)), tree_(file_->Get<TTree>(name)) {
  take_error();
  if (!tree_) throw InputError(std::format("there is no tree {}", name));
  tree_->SetCacheSize(0);  // The cache would read all sectors at once.
}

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

StoredEntry::StoredEntry(TBranch& branch, std::int64_t entry) : branch_(&branch) {
  if (entry < 0 || entry >= branch.GetEntries()) {
    throw InputError(std::format("the branch {} has only {} entries", branch.GetName(), branch.GetEntries()));
  }
  const auto require = [&](bool sound) {
    const std::string message = take_error();
    if (sound && message.empty()) return;
    throw InputError(
        std::format("the branch {} is damaged{}", branch.GetName(), message.empty() ? "" : ": " + message));
  };
  const std::span first_entries(branch.GetBasketEntry(), branch.GetWriteBasket() + 1);
  const auto number = static_cast<int>(std::ranges::upper_bound(first_entries, entry) - first_entries.begin()) - 1;
  TBasket* basket = branch.GetBasket(number);
  require(basket != nullptr && basket->GetBufferRef() != nullptr &&
          entry - first_entries[number] < basket->GetNevBuf());

  const std::int64_t place = entry - first_entries[number];
  ends_basket_ = place + 1 == basket->GetNevBuf();
  const Int_t* starts = basket->GetEntryOffset();  // Null if the entries are equally long.
  const auto start_of = [&](std::int64_t i) {
    return starts ? starts[i] : basket->GetKeylen() + i * basket->GetNevBufSize();
  };
  const std::int64_t begin = start_of(place);
  const std::int64_t end = ends_basket_ ? basket->GetLast() : start_of(place + 1);
  require(begin >= 0 && begin <= end && end <= basket->GetBufferRef()->BufferSize());
  bytes_ = {basket->GetBufferRef()->Buffer() + begin, static_cast<std::size_t>(end - begin)};
}

StoredEntry::~StoredEntry() {
  if (ends_basket_) free_baskets(*branch_);
}

}  // namespace driftline::io::root
