#include <algorithm>
#include <format>

#include "driftline/error.hpp"
#include "io/table/root/big_endian.hpp"
#include "io/tpc/o2/labels.hpp"
#include "io/tpc/o2/layout.hpp"
#include "io/tpc/o2/tree.hpp"

namespace driftline::io::root {
namespace {

constexpr int crus_per_sector = 10;

/// One entry of a sector's branch of digits.
struct StoredDigits {
  StoredTree* tree;
  std::string branch;
  std::int64_t entry;

  template <class Stored, class Value = Stored>
  [[nodiscard]] std::vector<Value> column(const std::string& member, std::string_view type) const {
    const BranchName name = require_branch(*tree, {branch, member});
    if (tree->type_of(name) != type) throw InputError(std::format("{} must hold {}", member, type));
    const StoredBytes stored = tree->read(name, entry);
    std::vector<Value> values(stored.bytes.size() / sizeof(Stored));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = number_at<Stored>(stored.bytes, i * sizeof(Stored));
    return values;
  }
};

tpc::Digits digits_in(const StoredDigits& stored, int sector) {
  const auto crus = stored.column<std::uint16_t>("mCRU", "UShort_t");
  const auto stray = std::ranges::find_if(crus, [&](int cru) { return cru / crus_per_sector != sector; });
  if (stray != crus.end()) {
    throw InputError(std::format("digit {} is from CRU {}, which is not in this sector", stray - crus.begin(), *stray));
  }
  tpc::Digits digits{std::vector(crus.size(), static_cast<std::uint8_t>(sector)),
                     stored.column<std::uint8_t, std::uint16_t>("mRow", "UChar_t"),
                     stored.column<std::uint8_t, std::uint16_t>("mPad", "UChar_t"),
                     stored.column<std::int32_t>("mTimeStamp", "Int_t"), stored.column<float>("mCharge", "Float_t")};
  for (const std::size_t size : {digits.row.size(), digits.pad.size(), digits.time.size(), digits.charge.size()}) {
    if (size != crus.size()) throw InputError("the digits' members differ in length");
  }
  return digits;
}

class DigitReader final : public O2DigitReader {
 public:
  explicit DigitReader(std::unique_ptr<StoredTree> tree) : tree_(std::move(tree)) {
    for (int sector = 0; sector < o2_sectors; ++sector) {
      if (!tree_->has({digit_branch + sector_suffix(sector)})) continue;
      sectors_.push_back(sector);
      has_labels_ = has_labels_ || tree_->has({digit_label_branch + sector_suffix(sector)});
    }
    if (sectors_.empty()) {
      throw InputError(std::format("the tree {0} has none of the branches {1}_0 to {1}_35", digit_tree, digit_branch));
    }
  }

  [[nodiscard]] std::int64_t entries() const override { return tree_->entries(); }
  [[nodiscard]] std::vector<int> sectors() const override { return sectors_; }
  [[nodiscard]] bool has_labels() const override { return has_labels_; }

  tpc::Digits read(std::int64_t entry, int sector) override {
    return naming(std::format("entry {}, sector {}", entry, sector), [&] {
      const std::string suffix = sector_suffix(sector);
      tpc::Digits digits = digits_in({tree_.get(), digit_branch + suffix, entry}, sector);
      if (has_labels_) digits.labels = read_labels(*tree_, digit_label_branch + suffix, entry, digits.size());
      return digits;
    });
  }

 private:
  std::unique_ptr<StoredTree> tree_;
  std::vector<int> sectors_;
  bool has_labels_ = false;
};

}  // namespace

std::unique_ptr<O2DigitReader> o2_digit_reader(std::unique_ptr<StoredTree> tree) {
  return std::make_unique<DigitReader>(std::move(tree));
}

}  // namespace driftline::io::root
