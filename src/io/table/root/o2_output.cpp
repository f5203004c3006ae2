#include <TClass.h>
#include <TInterpreter.h>
#include <TNamed.h>
#include <TVirtualStreamerInfo.h>

#include <deque>
#include <format>
#include <optional>

#include "io/table/root/session.hpp"
#include "io/table/root/stored_entry.hpp"
#include "io/tpc/o2/layout.hpp"
#include "io/tpc/o2/tree.hpp"

namespace driftline::io::root {
namespace {

/// Writes the next entry of one branch to the file, and frees the memory that this took.
void fill_and_flush(TBranch& branch) {
  require_no_error<std::runtime_error>(branch.Fill() >= 0 && branch.FlushBaskets() >= 0);
  free_baskets(branch);
}

/// O2 recognises its class by the name, version and members that the file records. A compiled dictionary would need
/// a file beside the program, so the interpreter is told of them instead.
TClass* parts_class() {
  constexpr const char* name = "o2::dataformats::IOMCTruthContainerView";
  // ROOT takes no second definition, and has one after the first call, or if O2 is installed.
  if (TClass* known = TClass::GetClass(name); known != nullptr && known->HasInterpreterInfo()) return known;
  std::string code = "namespace o2::dataformats { struct IOMCTruthContainerView { int N1 = 0; int N2 = 0;\n";
  for (int part = 0; part < label_parts; ++part) {
    code += std::format("const char* {} = nullptr; //[N{}]\n", label_part_name(part), part + 1 < label_parts ? 1 : 2);
  }
  code += "static short Class_Version() { return 1; } }; }";
  require_no_error<std::runtime_error>(gInterpreter->Declare(code.c_str()));
  TClass* declared = TClass::GetClass(name);
  // A file that was read earlier may have left behind ROOT's own guess at the members' places.
  declared->GetStreamerInfo()->Clear("build");
  declared->GetStreamerInfo()->BuildOld();
  return declared;
}

/// A new branch of `tree`, which keeps this object's address and so must go first.
class LabelBranch {
 public:
  LabelBranch(TTree& tree, const std::string& name)
      : class_(parts_class()),
        storage_(class_->Size()),
        object_(storage_.data()),
        branch_(tree.Branch(name.c_str(), class_->GetName(), static_cast<void*>(&object_))) {
    require_no_error<std::runtime_error>(branch_ != nullptr);
  }
  LabelBranch(const LabelBranch&) = delete;
  LabelBranch& operator=(const LabelBranch&) = delete;
  ~LabelBranch() = default;

  void fill(std::span<const char> flat) {
    const std::size_t part_bytes = flat.size() / label_parts;
    set("N1", static_cast<int>(part_bytes));
    set("N2", static_cast<int>(part_bytes + flat.size() % label_parts));
    for (int part = 0; part < label_parts; ++part) set(label_part_name(part), flat.data() + part * part_bytes);
    fill_and_flush(*branch_);
  }

 private:
  /// The class is only known at run time, and so are the places of its members.
  template <class T>
  void set(const std::string& member, T value) {
    *reinterpret_cast<T*>(storage_.data() + class_->GetStreamerInfo()->GetOffset(member.c_str())) = value;
  }

  TClass* class_;
  std::vector<char> storage_;  ///< Not from TClass::New(), whose objects ROOT fails to free.
  void* object_;
  TBranch* branch_;
};

class ClusterBranches {
 public:
  ClusterBranches(TTree& tree, const std::string& suffix, bool labels) {
    const std::string name = cluster_branch + suffix;
    size_branch_ = tree.Branch((name + "Size").c_str(), &size_);
    buffer_branch_ = tree.Branch(name.c_str(), &buffer_);
    require_no_error<std::runtime_error>(size_branch_ != nullptr && buffer_branch_ != nullptr);
    if (labels) label_branch_.emplace(tree, cluster_label_branch + suffix);
  }

  void fill(std::vector<char> clusters, std::span<const char> labels) {
    buffer_ = std::move(clusters);
    size_ = static_cast<std::uint32_t>(buffer_.size());
    fill_and_flush(*size_branch_);
    fill_and_flush(*buffer_branch_);
    buffer_ = std::vector<char>();
    if (label_branch_) label_branch_->fill(labels);
  }

 private:
  std::vector<char> buffer_;
  std::uint32_t size_ = 0;
  TBranch* size_branch_;
  TBranch* buffer_branch_;
  std::optional<LabelBranch> label_branch_;
};

class ClusterTTree final : public ClusterTree {
 public:
  ClusterTTree(const std::filesystem::path& path, const Layout& layout)
      : file_(open_for_writing(path)), tree_(new TTree(cluster_tree, "", 99, file_.get())) {
    for (const std::string& suffix : layout.suffixes) branches_.emplace_back(*tree_, suffix, layout.labels);
    for (const auto& [name, text] : layout.notes) {
      const TNamed note(name.c_str(), text.c_str());
      file_->WriteTObject(&note);
    }
  }

  void fill(std::size_t set, std::vector<char> clusters, std::span<const char> labels) override {
    branches_[set].fill(std::move(clusters), labels);
  }
  void end_entry() override { tree_->SetEntries(tree_->GetEntries() + 1); }
  void close() override { finish_writing(*file_, *tree_); }

 private:
  std::deque<ClusterBranches> branches_;  ///< The tree keeps their addresses, so they never move and must outlive it.
  std::unique_ptr<TFile> file_;
  TTree* tree_;  ///< The file owns it.
};

}  // namespace

std::unique_ptr<O2ClusterWriter> create_o2_clusters(const std::filesystem::path& path,
                                                    const O2ClusterOptions& options) {
  return o2_cluster_writer(path, options, [](const std::filesystem::path& place, const ClusterTree::Layout& layout) {
    return std::make_unique<ClusterTTree>(place, layout);
  });
}

}  // namespace driftline::io::root
