#include "io/root/session.hpp"

#include <Compression.h>
#include <TCollectionProxyInfo.h>
#include <TError.h>
#include <TGenericClassInfo.h>
#include <TIsAProxy.h>
#include <TSystem.h>

#include <utility>
#include <vector>

#include "driftline/io/root.hpp"

namespace driftline::io {
namespace root {
namespace {

thread_local std::string first_error;

void keep_error(int level, bool /*abort*/, const char* /*location*/, const char* message) {
  if (level >= kError && first_error.empty()) first_error = message;
}

/// ROOT ships no dictionary for the type of a trackingNtuple's index lists. A generated one would need a file beside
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

std::string take_error() { return std::exchange(first_error, {}); }

std::unique_ptr<TFile> open_for_reading(const std::filesystem::path& path) {
  open_file(path);
  auto file = std::make_unique<TFile>(absolute(path).c_str(), "READ");
  // What is wrong with the descriptions of classes that we never read does not matter.
  const std::string message = take_error();
  if (file->TestBit(TFile::kRecovered) || file->GetEND() > file->GetSize())
    throw InputError("the ROOT file is cut short");
  if (file->IsZombie()) throw InputError(message.empty() ? "this is not a whole ROOT file" : message);
  return file;
}

std::unique_ptr<TFile> open_for_writing(const std::filesystem::path& path) {
  auto file = std::make_unique<TFile>(absolute(path).c_str(), "RECREATE", "",
                                      ROOT::RCompressionSetting::EDefaults::kUseGeneralPurpose);
  require_no_error<std::runtime_error>(!file->IsZombie());
  return file;
}

}  // namespace root

void enable_root_files() {
  // ROOT's handlers would turn a closed pipe into a message and a crash into a slow stack trace.
  gSystem->ResetSignals();
  SetErrorHandler(root::keep_error);
  root::declare_index_lists();
  set_root_format({root::read_tree, root::open_tree, root::create_tree, root::o2_file_kind, root::open_o2_digits,
                   root::open_o2_clusters, root::create_o2_clusters});
}

}  // namespace driftline::io
