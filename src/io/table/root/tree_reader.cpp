#include <TBranchElement.h>
#include <TKey.h>
#include <TLeaf.h>
#include <TTree.h>
#include <arrow/table.h>

#include <format>
#include <set>

#include "io/table/nested_values.hpp"
#include "io/table/root/session.hpp"

namespace driftline::io::root {
namespace {

/// Calls `visit` with a zero of the C++ type.
template <class Visit>
ColumnStream with_type(EDataType type, Visit visit) {
  switch (type) {
    case kFloat_t: return visit(Float_t{});
    case kDouble_t: return visit(Double_t{});
    case kChar_t: return visit(std::int8_t{});
    case kUChar_t: return visit(UChar_t{});
    case kShort_t: return visit(Short_t{});
    case kUShort_t: return visit(UShort_t{});
    case kInt_t: return visit(Int_t{});
    case kUInt_t: return visit(UInt_t{});
    case kLong_t: return visit(Long_t{});
    case kULong_t: return visit(ULong_t{});
    case kLong64_t: return visit(Long64_t{});
    case kULong64_t: return visit(ULong64_t{});
    default: throw InputError(std::format("it holds {} where numbers are needed", TDataType::GetTypeName(type)));
  }
}

template <class Part>
Part& as(TObject* object) {
  if (auto* part = dynamic_cast<Part*>(object)) return *part;
  throw InputError("the branch is damaged");
}

/// `value()` gives the entry that the branch has just read.
template <class Value>
ColumnStream stream_of(TBranch& branch, Value value, int fewest_bytes = 1) {
  const auto next = std::make_shared<std::int64_t>();
  const auto read = [&branch, value, fewest_bytes, next](std::int64_t rows) {
    const auto builder = builder_for<std::remove_cvref_t<decltype(value())>>();
    for (const std::int64_t end = *next + rows; *next < end; ++*next) {
      if (*next >= branch.GetEntries()) throw InputError("the branch ends early");
      require_no_error<InputError>(branch.GetEntry(*next) >= fewest_bytes);
      append_row(*builder, value());
    }
    return checked(builder->Finish());
  };
  return {read, moving(next)};
}

template <class T>
ColumnStream objects_in(TBranch& branch) {
  auto& element = as<TBranchElement>(&branch);
  return stream_of(branch, [&element]() -> const T& { return *reinterpret_cast<const T*>(element.GetObject()); });
}

/// Numbers, counted arrays and C strings, which is how uproot writes.
ColumnStream leaves_in(TBranch& branch, EDataType type) {
  const TLeaf& leaf = as<TLeaf>(branch.GetListOfLeaves()->At(0));
  if (leaf.InheritsFrom("TLeafC")) {
    return stream_of(branch, [&leaf] { return std::string(static_cast<const char*>(leaf.GetValuePointer())); });
  }
  if (branch.GetListOfLeaves()->GetEntries() > 1 || leaf.GetLenStatic() > 1)
    throw InputError("it holds several values in a fixed array or a list of leaves; give each a branch of its own");
  return with_type(type, [&]<class T>(T) {
    const auto first = [&leaf] { return static_cast<const T*>(leaf.GetValuePointer()); };
    if (!leaf.GetLeafCount()) return stream_of(branch, [first] { return *first(); });
    // An empty array is read as no bytes at all.
    return stream_of(branch, [first, &leaf] { return std::vector<T>(first(), first() + leaf.GetLen()); }, 0);
  });
}

ColumnStream column_in(TBranch& branch) {
  TClass* held = nullptr;
  EDataType type = kOther_t;
  branch.GetExpectedType(held, type);
  if (!held) return leaves_in(branch, type);
  const std::string_view name = held->GetName();
  if (name == "string") return objects_in<std::string>(branch);
  if (name == "vector<vector<int> >") return objects_in<std::vector<std::vector<int>>>(branch);
  if (held->GetCollectionType() != ROOT::kSTLvector || held->GetCollectionProxy()->GetValueClass()) {
    throw InputError(std::format("its type {} cannot be read", name));
  }
  return with_type(held->GetCollectionProxy()->GetType(),
                   [&]<class T>(T) { return objects_in<std::vector<T>>(branch); });
}

class TreeSource final : public ColumnSource {
 public:
  TreeSource(std::unique_ptr<TFile> file, const std::string& name)
      : file_(std::move(file)), tree_(file_->Get<TTree>(name.c_str())) {
    take_error();
    if (!tree_) throw InputError(std::format("there is no tree {}", name));
    // The cache would read every branch that it has not yet learnt to be unused.
    tree_->SetCacheSize(0);
  }

  [[nodiscard]] std::int64_t rows() const override { return tree_->GetEntries(); }
  [[nodiscard]] const TObjArray& branches() const { return *tree_->GetListOfBranches(); }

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

/// By name, since asking ROOT about a class would start its interpreter.
bool holds_a_tree(const TKey& key) {
  const std::string_view kind = key.GetClassName();
  return kind == "TTree" || kind == "TNtuple" || kind == "TNtupleD";
}

std::string only_tree_in(const TFile& file) {
  std::set<std::string> names;
  bool has_rntuple = false;
  for (const TKey* key : TRangeDynCast<TKey>(file.GetListOfKeys())) {
    if (holds_a_tree(*key)) names.insert(key->GetName());
    has_rntuple = has_rntuple || std::string_view(key->GetClassName()).ends_with("RNTuple");
  }
  if (names.empty() && has_rntuple)
    throw InputError("it holds an RNTuple, and only a TTree can be read; in uproot, mktree writes one");
  if (names.size() != 1)
    throw InputError(std::format("a table needs one tree at the top of the file, not {}", names.size()));
  return *names.begin();
}

}  // namespace

std::unique_ptr<ColumnSource> open_tree(const std::filesystem::path& path, const std::string& tree) {
  return std::make_unique<TreeSource>(open_for_reading(path), tree);
}

Table read_tree(const std::filesystem::path& path, Wanted wanted) {
  std::unique_ptr<TFile> file = open_for_reading(path);
  const std::string tree = only_tree_in(*file);
  TreeSource source(std::move(file), tree);
  arrow::FieldVector fields;
  arrow::ArrayVector columns;
  for (const TObject* branch : source.branches()) {
    const std::string name = branch->GetName();
    if (!is_wanted(name, wanted)) continue;
    columns.push_back(naming(name, [&] { return source.open(name)(source.rows()); }));
    fields.push_back(arrow::field(name, columns.back()->type()));
  }
  return arrow::Table::Make(arrow::schema(fields), columns);
}

}  // namespace driftline::io::root
