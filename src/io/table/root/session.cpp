#include "io/table/root/session.hpp"

#include <Compression.h>
#include <TCollectionProxyInfo.h>
#include <TError.h>
#include <TGenericClassInfo.h>
#include <TIsAProxy.h>
#include <TSystem.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <format>
#include <regex>
#include <system_error>
#include <utility>
#include <vector>

#include "driftline/io/root.hpp"
#include "io/file/content.hpp"
#include "io/table/root/records.hpp"

namespace driftline::io {
namespace root {
namespace {

thread_local std::string first_error;

void keep_error(int level, bool abort, const char* /*location*/, const char* message) {
  // After a fatal error ROOT counts on not getting control back. Damaged files cause them.
  if (const std::string_view text = message; abort) {
    throw InputError(
        std::format("ROOT cannot go on, as when the file is damaged ({})", text.substr(0, text.find(" at line "))));
  }
  if (level >= kError && first_error.empty()) first_error = message;
}

/// A file or folder, held open under a name that ROOT cannot misread.
class Alias {
 public:
  explicit Alias(const std::filesystem::path& path) : descriptor_(open(path.c_str(), O_PATH | O_CLOEXEC)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category());
  }
  Alias(const Alias&) = delete;
  Alias& operator=(const Alias&) = delete;
  ~Alias() { close(descriptor_); }

  [[nodiscard]] std::string alias() const { return std::format("/proc/self/fd/{}", descriptor_); }

 private:
  int descriptor_;
};

/// zlib's blocks have a checksum, which every reader tests. Those of zstd, as ROOT writes them, have none.
constexpr int checked_compression = 101;  // The codec, and level 1.

/// TFile reads a name as a URL and expands variables in it: asked to write run#1/a.root, it replaces the file run.
class LiteralFile final : Alias, public TFile {  // NOLINT(misc-multiple-inheritance): the alias must be made first.
 public:
  LiteralFile(const std::filesystem::path& place, const std::string& below, const char* mode)
      : Alias(place), TFile((alias() + below).c_str(), mode, "", checked_compression) {}
};

/// Writing a trackingNtuple's index lists needs a dictionary that ROOT lacks. A generated one would need a file beside
/// the program, so it is declared here.
void declare_index_lists() {
  using Lists = std::vector<std::vector<int>>;
  static ROOT::TGenericClassInfo info(
      "vector<vector<int> >", -2, "vector", 0, typeid(Lists),
      ROOT::Internal::DefineBehavior(static_cast<Lists*>(nullptr), static_cast<Lists*>(nullptr)),
      [] { return info.GetClass(); }, new TIsAProxy(typeid(Lists)), 0, sizeof(Lists));
  info.SetNew([](void* place) -> void* { return place ? new (place) Lists : new Lists; });
  info.SetDelete([](void* lists) { delete static_cast<Lists*>(lists); });
  info.SetDestructor([](void* lists) { std::destroy_at(static_cast<Lists*>(lists)); });
  using Proxy = ROOT::Detail::TCollectionProxyInfo;
  info.AdoptCollectionProxyInfo(Proxy::Generate(Proxy::Pushback<Lists>()));
}

}  // namespace

std::string take_error() {
  if (first_error.empty()) return {};
  if (first_error.starts_with("error writing all requested bytes")) first_error += "; is the disk or the quota full?";
  if (first_error.starts_with("fNbytes = ")) first_error = "it cannot be unpacked";
  static const std::regex alias(" /proc/self/fd/[^ ,]*");
  return std::regex_replace(std::exchange(first_error, {}), alias, "");
}

InputError damaged(std::string_view cause, std::string_view detail) {
  // NOLINTNEXTLINE(modernize-return-braced-init-list): the constructor is explicit.
  return InputError(
      std::format("the file is damaged: {}{}", cause, detail.empty() ? "" : std::format(" ({})", detail)));
}

std::unique_ptr<TFile> open_for_reading(const std::filesystem::path& path) {
  const Content content = require_content(*open_file(path), Content::root);
  auto file = std::make_unique<LiteralFile>(path, "", "READ");
  // What is wrong with the descriptions of classes that we never read does not matter.
  const std::string message = take_error();
  if (content != Content::root) throw InputError("this is not a ROOT file, or the file is damaged at its start");
  if (file->TestBit(TFile::kRecovered) || file->GetEND() > file->GetSize())
    throw damaged("it is cut short or was never closed", message);
  if (file->IsZombie()) throw damaged("ROOT cannot open it", message);
  return file;
}

std::unique_ptr<TFile> open_for_writing(const std::filesystem::path& path) {
  auto file = std::make_unique<LiteralFile>(absolute(path).parent_path(), "/" + path.filename().string(), "RECREATE");
  require_no_error<std::runtime_error>(!file->IsZombie());
  return file;
}

void finish_writing(TFile& file, TTree& tree) {
  add_checksums(tree);
  file.Write();
  file.Close();
  require_no_error<std::runtime_error>(!file.TestBit(TFile::kWriteError));
}

}  // namespace root

void enable_root_files() {
  // ROOT's handlers would turn a closed pipe into a message and a crash into a slow stack trace.
  gSystem->ResetSignals();
  SetErrorHandler(root::keep_error);
  root::declare_index_lists();
  set_root_format({[] { return true; }, root::open_tree, root::create_tree, root::o2_file_kind, root::open_o2_digits,
                   root::open_o2_clusters, root::create_o2_clusters});
}

}  // namespace driftline::io
