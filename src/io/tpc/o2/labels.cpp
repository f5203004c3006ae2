#include "io/tpc/o2/labels.hpp"

#include <TClass.h>
#include <TInterpreter.h>
#include <TVirtualStreamerInfo.h>

#include <format>
#include <vector>

#include "io/table/root/session.hpp"
#include "io/tpc/o2/tree.hpp"

namespace driftline::io::root {
namespace {

/// An index of each item's first label follows, and then the labels. Unlike ROOT's numbers, these are little-endian.
struct FlatHeader {
  std::array<std::uint8_t, 3> version_and_sizes{1, sizeof(std::uint32_t), sizeof(tpc::Label)};
  std::uint8_t unused = 0;
  std::uint32_t items = 0;
  std::uint32_t labels = 0;
};

std::string part_name(int part) { return "part" + std::to_string(part + 1); }

std::vector<char> joined_parts(TBranch& branch, std::int64_t entry) {
  std::vector<char> flat;
  for (int part = 0; part < label_parts; ++part) {
    const StoredEntry stored(member_of(branch, part_name(part)), entry);
    // The first byte only says whether an array follows.
    if (!stored.bytes().empty()) flat.insert(flat.end(), stored.bytes().begin() + 1, stored.bytes().end());
  }
  return flat;
}

template <class T>
std::vector<T> array_at(const std::vector<char>& flat, std::size_t byte, std::size_t count) {
  std::vector<T> values(count);
  std::copy_n(flat.data() + byte, count * sizeof(T), reinterpret_cast<char*>(values.data()));
  return values;
}

template <class T>
void append_bytes(std::vector<char>& flat, std::span<const T> values) {
  const auto* bytes = reinterpret_cast<const char*>(values.data());
  flat.insert(flat.end(), bytes, bytes + values.size_bytes());
}

/// O2 recognises its class by the name, version and members that the file records. A compiled dictionary would need
/// a file beside the program, so the interpreter is told of them instead.
TClass* parts_class() {
  constexpr const char* name = "o2::dataformats::IOMCTruthContainerView";
  // ROOT takes no second definition, and has one after the first call, or if O2 is installed.
  if (TClass* known = TClass::GetClass(name); known != nullptr && known->HasInterpreterInfo()) return known;
  std::string code = "namespace o2::dataformats { struct IOMCTruthContainerView { int N1 = 0; int N2 = 0;\n";
  for (int part = 0; part < label_parts; ++part) {
    code += std::format("const char* {} = nullptr; //[N{}]\n", part_name(part), part + 1 < label_parts ? 1 : 2);
  }
  code += "static short Class_Version() { return 1; } }; }";
  require_no_error<std::runtime_error>(gInterpreter->Declare(code.c_str()));
  TClass* declared = TClass::GetClass(name);
  // A file that was read earlier may have left behind ROOT's own guess at the members' places.
  declared->GetStreamerInfo()->Clear("build");
  declared->GetStreamerInfo()->BuildOld();
  return declared;
}

}  // namespace

std::size_t label_bytes(std::size_t items, std::size_t labels) {
  return sizeof(FlatHeader) + items * sizeof(std::uint32_t) + labels * sizeof(tpc::Label);
}

tpc::LabelLists read_labels(TBranch& branch, std::int64_t entry, std::size_t items) {
  const auto require = [&](bool sound, std::string_view cause) {
    if (!sound) throw InputError(std::format("the labels in {} {}", branch.GetName(), cause));
  };
  const std::vector<char> flat = joined_parts(branch, entry);
  if (flat.empty()) return {std::vector<std::int64_t>(items + 1), {}};
  require(flat.size() >= sizeof(FlatHeader), "end within their header");
  const FlatHeader header = array_at<FlatHeader>(flat, 0, 1).front();
  require(header.version_and_sizes == FlatHeader{}.version_and_sizes, "are not version 1 with 64 bits to a label");
  require(label_bytes(header.items, header.labels) <= flat.size(), "are fewer than their header states");
  require(header.items <= items, std::format("are for {} items, but there are {}", header.items, items));

  const auto firsts = array_at<std::uint32_t>(flat, sizeof(FlatHeader), header.items);
  tpc::LabelLists lists{{firsts.begin(), firsts.end()},
                        array_at<tpc::Label>(flat, label_bytes(header.items, 0), header.labels)};
  lists.offsets.resize(items + 1, header.labels);
  require(lists.offsets.front() == 0 && std::ranges::is_sorted(lists.offsets),
          "have an index that does not rise from 0");
  return lists;
}

LabelBranch::LabelBranch(TTree& tree, const std::string& name)
    : class_(parts_class()),
      storage_(class_->Size()),
      object_(storage_.data()),
      branch_(tree.Branch(name.c_str(), class_->GetName(), static_cast<void*>(&object_))) {
  require_no_error<std::runtime_error>(branch_ != nullptr);
}

template <class T>
void LabelBranch::set(const std::string& member, T value) {
  *reinterpret_cast<T*>(storage_.data() + class_->GetStreamerInfo()->GetOffset(member.c_str())) = value;
}

void LabelBranch::point_to(std::span<const char> flat) {
  const std::size_t part_bytes = flat.size() / label_parts;
  set("N1", static_cast<int>(part_bytes));
  set("N2", static_cast<int>(part_bytes + flat.size() % label_parts));
  for (int part = 0; part < label_parts; ++part) set(part_name(part), flat.data() + part * part_bytes);
}

void LabelBranch::fill(const tpc::LabelLists& labels) {
  const std::vector<std::uint32_t> firsts(labels.offsets.begin(), labels.offsets.end() - 1);
  const FlatHeader header{.items = static_cast<std::uint32_t>(firsts.size()),
                          .labels = static_cast<std::uint32_t>(labels.values.size())};
  std::vector<char> flat;
  flat.reserve(label_bytes(header.items, header.labels));
  append_bytes(flat, std::span(&header, 1));
  append_bytes(flat, std::span(firsts));
  append_bytes(flat, std::span(labels.values));
  point_to(flat);
  fill_and_flush(*branch_);
}

}  // namespace driftline::io::root
