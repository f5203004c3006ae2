// Finds the TTree or RNTuple in a file.
#include <format>
#include <set>

#include "io/table/root/records.hpp"
#include "io/table/root/session.hpp"

namespace driftline::io::root {
namespace {

// By name, since asking ROOT about a class would start its interpreter.
bool holds_a_tree(const TKey& key) {
  const std::string_view kind = key.GetClassName();
  return kind == "TTree" || kind == "TNtuple" || kind == "TNtupleD";
}
bool holds_an_rntuple(const TKey& key) { return std::string_view(key.GetClassName()) == "ROOT::RNTuple"; }

/// A table in a TTree may have RNTuples beside it.
std::string only_table_in(const TFile& file) {
  std::set<std::string> trees;
  std::set<std::string> rntuples;
  for (const TKey* key : TRangeDynCast<TKey>(file.GetListOfKeys())) {
    if (holds_a_tree(*key)) trees.insert(key->GetName());
    if (holds_an_rntuple(*key)) rntuples.insert(key->GetName());
  }
  const std::set<std::string>& names = trees.empty() ? rntuples : trees;
  if (names.size() == 1) return *names.begin();
  throw InputError(std::format("a table needs one tree at the top of the file, not {}{}", names.size(),
                               names.empty() ? "; it holds something else, or the file is damaged" : ""));
}

std::unique_ptr<ColumnSource> open_table(std::unique_ptr<TFile> file, const std::string& name) {
  const auto open = holds_an_rntuple(key_of(*file, name)) ? open_rntuple : open_ttree;
  return open(std::move(file), name);
}

}  // namespace

TKey& key_of(TFile& file, const std::string& name) {
  const std::filesystem::path path(name);
  const TDirectory* folder = path.has_parent_path() ? file.GetDirectory(path.parent_path().c_str()) : &file;
  TKey* key = folder ? folder->GetKey(path.filename().c_str()) : nullptr;
  if (const std::string message = take_error(); !key && !message.empty())
    throw damaged("its list of contents cannot be read", message);
  if (!key || !(holds_a_tree(*key) || holds_an_rntuple(*key)))
    throw InputError(std::format("there is no tree {}; it holds something else, or the file is damaged", name));
  return *key;
}

TTree& tree_in(TFile& file, const std::string& name) {
  TKey& key = key_of(file, name);
  if (!holds_a_tree(key)) throw InputError(std::format("{} is an RNTuple, where O2 writes a TTree", name));
  const std::string cause = std::format("the description of the tree {} cannot be read", name);
  TTree* tree = nullptr;
  try {
    if (sizes_agree(file, {key.GetSeekKey(), key.GetNbytes()}, key.GetObjlen())) tree = key.ReadObject<TTree>();
  } catch (const std::exception& error) {
    throw damaged(cause, error.what());  // It asked for absurd memory, or met a fatal error.
  }
  // ROOT also complains of classes that it has no dictionary for.
  if (const std::string message = take_error(); !tree || tree->GetEntries() < 0) throw damaged(cause, message);
  tree->SetCacheSize(0);  // The cache would read every branch that it has not yet learnt to be unused.
  return *tree;
}

std::unique_ptr<ColumnSource> open_tree(const std::filesystem::path& path, const std::string& tree) {
  std::unique_ptr<TFile> file = open_for_reading(path);
  const std::string name = tree.empty() ? only_table_in(*file) : tree;
  return open_table(std::move(file), name);
}

}  // namespace driftline::io::root
