#include "io/table/root/stored_entry.hpp"

#include <TBasket.h>
#include <TBuffer.h>

#include <algorithm>
#include <format>

#include "io/table/root/records.hpp"
#include "io/table/root/session.hpp"

namespace driftline::io::root {

void free_baskets(TBranch& branch) {  // NOLINT(misc-no-recursion)
  branch.DropBaskets("all");
  TBuffer* compressed = branch.GetTransientBuffer(TBuffer::kMinimalSize);
  compressed->Reset();
  compressed->Expand(TBuffer::kMinimalSize, false);
  for (TBranch* member : TRangeDynCast<TBranch>(branch.GetListOfBranches())) free_baskets(*member);
}

StoredEntry::StoredEntry(TBranch& branch, std::int64_t entry) : branch_(&branch) {
  if (entry < 0 || entry >= branch.GetEntries()) {
    throw InputError(std::format("the branch {} has only {} entries", branch.GetName(), branch.GetEntries()));
  }
  const std::span first_entries(branch.GetBasketEntry(), branch.GetWriteBasket() + 1);
  const auto number = static_cast<int>(std::ranges::upper_bound(first_entries, entry) - first_entries.begin()) - 1;
  const auto require = [&](bool sound) {
    const std::string message = take_error();
    if (sound && message.empty()) return;
    throw damaged(std::format("the branch {} is damaged in basket {}", branch.GetName(), number), message);
  };
  require(number >= 0);
  const TObjArray& loaded = *branch.GetListOfBaskets();
  if (number >= loaded.GetSize() || loaded.UncheckedAt(number) == nullptr) {
    branch.DropBaskets("all");  // A reader that jumps does not reach the end of the one before.
    require(number < branch.GetWriteBasket() && branch.GetFile() != nullptr);
    const FileRange record{branch.GetBasketSeek(number), branch.GetBasketBytes()[number]};
    require(sizes_agree(*branch.GetFile(), record) && matches_checksum(*branch.GetTree(), record));
  }
  TBasket* basket = branch.GetBasket(number);
  require(basket != nullptr && basket->GetBufferRef() != nullptr &&
          entry - first_entries[number] < basket->GetNevBuf());
  if (number < branch.GetWriteBasket())
    require(basket->GetNevBuf() == first_entries[number + 1] - first_entries[number]);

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
