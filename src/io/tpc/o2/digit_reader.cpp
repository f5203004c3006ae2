#include <format>

#include "driftline/error.hpp"
#include "io/tpc/o2/files.hpp"
#include "io/tpc/o2/labels.hpp"
#include "io/tpc/o2/tree.hpp"

namespace driftline::io::root {
namespace {

constexpr int crus_per_sector = 10;

template <class Stored, class Wanted = Stored>
std::vector<Wanted> column_of(TBranch& digits, std::string_view member, std::int64_t entry) {
  TBranch& branch = member_of(digits, member);
  TClass* held = nullptr;
  EDataType type = kOther_t;
  branch.GetExpectedType(held, type);
  const EDataType expected = TDataType::GetType(typeid(Stored));
  if (type != expected) throw InputError(std::format("{} must hold {}", member, TDataType::GetTypeName(expected)));

  const StoredEntry stored(branch, entry);
  std::vector<Wanted> values(stored.bytes().size() / sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = stored.number_at<Stored>(i * sizeof(Stored));
  return values;
}

tpc::Digits digits_in(TBranch& branch, std::int64_t entry, int sector) {
  const auto crus = column_of<std::uint16_t>(branch, "mCRU", entry);
  const auto stray = std::ranges::find_if(crus, [&](int cru) { return cru / crus_per_sector != sector; });
  if (stray != crus.end()) {
    throw InputError(std::format("digit {} is from CRU {}, which is not in this sector", stray - crus.begin(), *stray));
  }
  tpc::Digits digits{std::vector(crus.size(), static_cast<std::uint8_t>(sector)),
                     column_of<std::uint8_t, std::uint16_t>(branch, "mRow", entry),
                     column_of<std::uint8_t, std::uint16_t>(branch, "mPad", entry),
                     column_of<std::int32_t>(branch, "mTimeStamp", entry), column_of<float>(branch, "mCharge", entry)};
  for (const std::size_t size : {digits.row.size(), digits.pad.size(), digits.time.size(), digits.charge.size()}) {
    if (size != crus.size()) throw InputError("the digits' members differ in length");
  }
  return digits;
}

class DigitReader final : public O2DigitReader {
 public:
  explicit DigitReader(const std::filesystem::path& path) : tree_(path, digit_tree) {
    for (int sector = 0; sector < o2_sectors; ++sector) {
      if (tree_.find(digit_branch + sector_suffix(sector)) == nullptr) continue;
      sectors_.push_back(sector);
      has_labels_ = has_labels_ || tree_.find(digit_label_branch + sector_suffix(sector)) != nullptr;
    }
    if (sectors_.empty()) {
      throw InputError(std::format("the tree {0} has none of the branches {1}_0 to {1}_35", digit_tree, digit_branch));
    }
  }

  [[nodiscard]] std::int64_t entries() const override { return tree_.entries(); }
  [[nodiscard]] std::vector<int> sectors() const override { return sectors_; }
  [[nodiscard]] bool has_labels() const override { return has_labels_; }

  tpc::Digits read(std::int64_t entry, int sector) override {
    return naming(std::format("entry {}, sector {}", entry, sector), [&] {
      const std::string suffix = sector_suffix(sector);
      tpc::Digits digits = digits_in(tree_.require(digit_branch + suffix), entry, sector);
      if (has_labels_) digits.labels = read_labels(tree_.require(digit_label_branch + suffix), entry, digits.size());
      return digits;
    });
  }

 private:
  O2Tree tree_;
  std::vector<int> sectors_;
  bool has_labels_ = false;
};

}  // namespace

std::unique_ptr<O2DigitReader> open_o2_digits(const std::filesystem::path& path) {
  return std::make_unique<DigitReader>(path);
}

}  // namespace driftline::io::root
