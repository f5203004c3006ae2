#include "io/table/root/records.hpp"

#include <THashList.h>
#include <TLeaf.h>
#include <TMD5.h>

#include <format>
#include <optional>
#include <string>

#include "io/table/root/big_endian.hpp"
#include "io/table/root/session.hpp"

namespace driftline::io::root {
namespace {

constexpr const char* checksum_note = "driftline.checksums";

/// Empty if the file lacks them.
std::string bytes_in(TFile& file, const FileRange& range) {
  if (range.position < 0 || range.bytes < 0 || range.position > file.GetEND() - range.bytes) return {};
  std::string bytes(range.bytes, '\0');
  return file.ReadBuffer(bytes.data(), range.position, range.bytes) ? std::string() : bytes;
}

struct KeySizes {
  std::int64_t key;
  std::int64_t object;  ///< Unpacked.
};

/// A key starts with the record's size, a version, the object's size, a date and its own size.
std::optional<KeySizes> sizes_in_key(TFile& file, const FileRange& record) {
  const std::string key = bytes_in(file, {record.position, 16});
  if (key.empty() || number_at<std::int32_t>(key, 0) != record.bytes) return std::nullopt;
  return KeySizes{number_at<std::uint16_t>(key, 14), number_at<std::int32_t>(key, 6)};
}

std::string digest_of(TFile& file, const FileRange& record) {
  const std::string bytes = bytes_in(file, record);
  TMD5 digest;
  digest.Update(reinterpret_cast<const UChar_t*>(bytes.data()), bytes.size());
  digest.Final();
  return digest.AsString();
}

/// It names the file, since a copy of the tree in another one takes the digests along.
std::string label_of(const TFile& file, const FileRange& record) {
  return std::format("{} {}", file.GetUUID().AsString(), record.position);
}

}  // namespace

bool sizes_agree(TFile& file, const FileRange& record, std::optional<std::int64_t> listed_bytes) {
  const auto sizes = sizes_in_key(file, record);
  if (!sizes || sizes->key > record.bytes || sizes->object != listed_bytes.value_or(sizes->object)) return false;
  if (sizes->key + sizes->object == record.bytes) return true;
  // A block starts with three bytes each for its codec, its size and its unpacked size, the low byte first.
  constexpr int header_bytes = 9;
  std::int64_t packed = sizes->key;
  std::int64_t unpacked = 0;
  while (packed < record.bytes && unpacked < sizes->object) {
    const std::string header = bytes_in(file, {record.position + packed, header_bytes});
    if (header.empty()) return false;
    const auto size_at = [&](int first) {
      const auto byte = [&](int index) { return int{static_cast<std::uint8_t>(header[first + index])}; };
      return byte(0) | byte(1) << 8 | byte(2) << 16;
    };
    if (size_at(6) == 0) return false;
    packed += header_bytes + size_at(3);
    unpacked += size_at(6);
  }
  return packed <= record.bytes && unpacked > 0 && unpacked == sizes->object;
}

void add_checksums(TTree& tree) {
  require_no_error<std::runtime_error>(tree.FlushBaskets() >= 0);
  TFile& file = *tree.GetCurrentFile();
  auto* digests = new THashList;  // The tree owns it.
  digests->SetName(checksum_note);
  digests->SetOwner();
  tree.GetUserInfo()->Add(digests);
  for (const TLeaf* leaf : TRangeDynCast<TLeaf>(tree.GetListOfLeaves())) {
    const TBranch& branch = *leaf->GetBranch();
    for (int basket = 0; basket < branch.GetWriteBasket(); ++basket) {
      const FileRange record{branch.GetBasketSeek(basket), branch.GetBasketBytes()[basket]};
      const auto sizes = sizes_in_key(file, record);
      if (!sizes) throw std::runtime_error("a basket does not read back as it was written");
      if (sizes->key + sizes->object == record.bytes)
        digests->Add(new TNamed(label_of(file, record).c_str(), digest_of(file, record).c_str()));
    }
  }
}

bool matches_checksum(TTree& tree, const FileRange& basket) {
  const TObject* digests = tree.GetUserInfo()->FindObject(checksum_note);
  TFile& file = *tree.GetCurrentFile();
  const TObject* digest = digests ? digests->FindObject(label_of(file, basket).c_str()) : nullptr;
  return digest == nullptr || digest->GetTitle() == digest_of(file, basket);
}

}  // namespace driftline::io::root
