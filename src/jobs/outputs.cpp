#include "jobs/outputs.hpp"

#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>

#include <format>

#include "driftline/error.hpp"

namespace driftline::jobs {

std::vector<std::string> idle_options(const Execution& execution) {
  std::vector<std::string> warnings;
  if (execution.device != 0 && !runs_gpu_kernels(execution.backend))
    warnings.emplace_back("--device is idle without --backend cuda");
  if (execution.device_memory != 0 && !runs_gpu_kernels(execution.backend))
    warnings.emplace_back("--device-memory is idle without --backend cuda");
  return warnings;
}

void Gathered::append(const NamedTables& tables) {
  for (const auto& [name, table] : tables) parts_[name].push_back(table);
}

NamedTables Gathered::joined() const {
  NamedTables tables;
  for (const auto& [name, parts] : parts_) tables[name] = io::concatenate(parts);
  return tables;
}

Dump::Dump(const Files& files, const Layout& layout, std::vector<std::filesystem::path> also_read)
    : folder_(files.dump) {
  std::vector<std::filesystem::path> taken = std::move(also_read);
  taken.insert(taken.end(), files.inputs.begin(), files.inputs.end());
  io::require_usable_output(files.output, taken);
  if (!folder_) return;
  taken.push_back(files.output);
  std::filesystem::path nearest = absolute(*folder_);
  for (; !exists(nearest); nearest = nearest.parent_path()) {
    if (weakly_canonical(nearest) == weakly_canonical(absolute(files.output)))
      throw InputError(folder_->string() + ": --dump needs a folder, and this is the output");
  }
  if (!is_directory(nearest)) throw InputError(folder_->string() + ": --dump needs a folder, and this is a file");
  for (const std::string_view name : layout.names) {
    const std::filesystem::path path = *folder_ / std::format("{}{}", name, layout.extension);
    if (exists(*folder_)) io::require_usable_output(path, taken);
    taken.push_back(path);
    writers_.try_emplace(std::string(name), path, short_patience, layout.any_columns);
  }
}

void Dump::append(const NamedTables& tables) {
  for (const auto& [name, table] : tables) writers_.at(name).append(table);
}

void Dump::commit(const std::function<void()>& commit_output) {
  for (auto& [name, writer] : writers_) writer.finish();
  commit_output();
  if (folder_) create_directories(*folder_);
  for (auto& [name, writer] : writers_) writer.commit();
}

io::Table with_record(const io::Table& table, const std::string& settings, const std::string& name) {
  const io::Table recorded = io::with_provenance(table, settings);
  const auto metadata = recorded->schema()->metadata()->Copy();
  metadata->Append("driftline.table", name);
  return recorded->ReplaceSchemaMetadata(metadata);
}

std::optional<std::filesystem::path> file_label(const Files& files, std::size_t input,
                                                const std::optional<std::string>& own) {
  if (files.inputs.size() < 2) return own;
  return files.inputs[input].string() + (own ? ":" + *own : "");
}

io::Table with_label(const io::Table& table, const std::optional<std::filesystem::path>& label) {
  return label ? io::with_file_column(table, *label) : table;
}

NamedTables with_label(NamedTables tables, const std::optional<std::filesystem::path>& label) {
  for (auto& [name, table] : tables) table = with_label(table, label);
  return tables;
}

}  // namespace driftline::jobs
