#include <TBranchElement.h>
#include <TLeaf.h>

#include "core/text.hpp"
#include "io/table/nested_values.hpp"
#include "io/table/root/big_endian.hpp"
#include "io/table/root/session.hpp"
#include "io/table/root/stored_entry.hpp"
#include "io/table/root/type_names.hpp"

namespace driftline::io::root {
namespace {

/// Takes an entry apart. A count must be backed by bytes before anything is sized by it.
class EntryParser {
 public:
  explicit EntryParser(std::span<const char> bytes) : rest_(bytes) {}

  template <class T>
  void append(arrow::ArrayBuilder& builder) {
    if constexpr (Nested<T>) {
      append_list<typename T::value_type>(builder, number<std::uint32_t>());
    } else if constexpr (std::is_same_v<T, std::string>) {
      const std::size_t short_length = number<std::uint8_t>();
      const auto text = take(short_length < UINT8_MAX ? short_length : number<std::uint32_t>());
      append_row(builder, std::string(text.begin(), text.end()));
    } else {
      append_row(builder, number<T>());
    }
  }

  template <class Item>
  void append_list(arrow::ArrayBuilder& builder, std::size_t count) {
    auto& lists = static_cast<arrow::ListBuilder&>(builder);
    checked(lists.Append());
    require(count <= rest_.size());
    if constexpr (std::is_arithmetic_v<Item> && !std::is_same_v<Item, bool>) {
      auto& numbers = static_cast<ArrowTraits<Item>::BuilderType&>(*lists.value_builder());
      const std::span<const char> bytes = take(count * sizeof(Item));
      const std::int64_t first = numbers.length();
      checked(numbers.AppendEmptyValues(static_cast<std::int64_t>(count)));
      if (count == 0) return;
      auto* const values = &numbers[first];
      for (std::size_t item = 0; item < count; ++item) values[item] = number_at<Item>(bytes, item * sizeof(Item));
    } else {
      for (std::size_t item = 0; item < count; ++item) append<Item>(*lists.value_builder());
    }
  }

  /// A flagged count of the bytes that follow, and a version.
  void skip_object_header() {
    constexpr std::uint32_t flag = 1 << 30;
    const std::size_t count = number<std::uint32_t>();
    require(count == (flag | rest_.size()));
    take(2);
  }

  [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }

  static void require(bool sound) {
    if (!sound) throw damaged("an entry's bytes contradict its counts");
  }

 private:
  std::span<const char> take(std::size_t bytes) {
    require(bytes <= rest_.size());
    return std::exchange(rest_, rest_.subspan(bytes)).first(bytes);
  }
  template <class T>
  T number() {
    return number_at<T>(take(sizeof(T)), 0);
  }

  std::span<const char> rest_;
};

/// A counted array has its length in another branch, and so fills its entry.
enum class Layout : std::uint8_t { plain, object, counted_array };

template <class T, Layout layout = Layout::plain>
ColumnStream stream_of(TBranch& branch) {
  const auto next = std::make_shared<std::int64_t>();
  const auto read = [&branch, next](std::int64_t rows) {
    const auto builder = builder_for<T>();
    for (const std::int64_t end = *next + rows; *next < end; ++*next) {
      const StoredEntry stored(branch, *next);
      EntryParser parser(stored.bytes());
      if constexpr (layout == Layout::object) parser.skip_object_header();
      if constexpr (layout == Layout::counted_array) {
        parser.append_list<typename T::value_type>(*builder, parser.bytes_left() / sizeof(typename T::value_type));
      } else {
        parser.append<T>(*builder);
      }
      EntryParser::require(parser.bytes_left() == 0);
    }
    return checked(builder->Finish());
  };
  return {read, moving(next)};
}

/// Turns the type of a list into that of its items. RDataFrame writes RVecs, which are stored as vectors are.
bool unwrap_list(std::string_view& type) {
  for (const std::string_view start : {"vector<", "ROOT::VecOps::RVec<", "ROOT::RVec<"}) {
    if (!type.starts_with(start) || !type.ends_with('>')) continue;
    type = trimmed(type.substr(start.size(), type.size() - start.size() - 1));
    return true;
  }
  return false;
}

ColumnStream column_in(TBranch& branch) {
  const auto* leaf = dynamic_cast<const TLeaf*>(branch.GetListOfLeaves()->First());
  if (leaf == nullptr) throw damaged("the branch has no leaf");
  const auto* element = dynamic_cast<const TBranchElement*>(&branch);
  const char* name = element && element->GetID() < 0 ? element->GetClassName() : leaf->GetTypeName();
  const std::string_view type = name ? name : "";
  if (type == "string" || leaf->InheritsFrom("TLeafC")) return stream_of<std::string>(branch);
  if (branch.GetListOfLeaves()->GetEntries() > 1 || leaf->GetLenStatic() > 1)
    throw InputError("it holds several values in a fixed array or a list of leaves; give each a branch of its own");
  std::string_view item = type;
  const bool is_list = unwrap_list(item);
  const bool is_nested = unwrap_list(item);
  return with_named_number(item, type, [&]<class T>(T) {
    if (is_nested) return stream_of<std::vector<std::vector<T>>, Layout::object>(branch);
    if (is_list) return stream_of<std::vector<T>, Layout::object>(branch);
    return leaf->GetLeafCount() ? stream_of<std::vector<T>, Layout::counted_array>(branch) : stream_of<T>(branch);
  });
}

class TreeSource final : public ColumnSource {
 public:
  TreeSource(std::unique_ptr<TFile> file, const std::string& name)
      : file_(std::move(file)), tree_(&tree_in(*file_, name)) {}

  [[nodiscard]] std::int64_t rows() const override { return tree_->GetEntries(); }

  [[nodiscard]] std::vector<std::string> names() const override {
    std::vector<std::string> names;
    for (const TObject* branch : *tree_->GetListOfBranches()) names.emplace_back(branch->GetName());
    return names;
  }

  ColumnStream open(const std::string& name) override {
    TBranch* branch = tree_->GetBranch(name.c_str());
    return branch ? column_in(*branch) : ColumnStream{};
  }

 private:
  std::unique_ptr<TFile> file_;
  TTree* tree_;  ///< The file owns it.
};

}  // namespace

std::unique_ptr<ColumnSource> open_ttree(std::unique_ptr<TFile> file, const std::string& name) {
  return std::make_unique<TreeSource>(std::move(file), name);
}

}  // namespace driftline::io::root
