#include "io/file/root_object.hpp"

#include <arrow/buffer.h>
#include <arrow/util/compression.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/text.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/content.hpp"
#include "io/file/file.hpp"

namespace driftline::io {
namespace {

constexpr const char* damaged_root_file = "the file is damaged or cut short";

std::string bytes_at(arrow::io::RandomAccessFile& file, std::uint64_t offset, std::uint64_t most) {
  const std::uint64_t size = checked<InputError>(file.GetSize());
  if (offset > size) throw InputError(damaged_root_file);
  const auto count = static_cast<std::int64_t>(std::min(most, size - offset));
  return checked<InputError>(file.ReadAt(static_cast<std::int64_t>(offset), count))->ToString();
}

/// A record's version says whether it was written for a file past 2 GB.
std::uint64_t position_in(RootFields& fields, int version) {
  return version > 1000 ? fields.number<std::uint64_t>() : fields.number<std::uint32_t>();
}

struct RootKey {
  explicit RootKey(RootFields& fields) : record_bytes(fields.number<std::uint32_t>()) {
    const int version = fields.number<std::uint16_t>();
    object_bytes = fields.number<std::uint32_t>();
    fields.bytes(4);  // The date.
    key_bytes = fields.number<std::uint16_t>();
    cycle = fields.number<std::uint16_t>();
    position = position_in(fields, version);
    position_in(fields, version);  // Its folder's.
    class_name = fields.text();
    name = fields.text();
    fields.text();  // The title.
  }

  std::uint32_t record_bytes;
  std::uint32_t object_bytes;
  std::uint16_t key_bytes;
  std::uint16_t cycle;
  std::uint64_t position;
  std::string class_name;
  std::string name;
};

std::vector<RootKey> top_keys(arrow::io::RandomAccessFile& file) {
  const std::string start = bytes_at(file, 0, 40);
  RootFields header(start);
  header.bytes(4);
  const bool is_large = header.number<std::uint32_t>() >= 1'000'000;
  const std::uint64_t first_record = header.number<std::uint32_t>();
  header.bytes(is_large ? 24 : 16);  // Where the file ends, and what is free in it.
  const std::string folder_record = bytes_at(file, first_record + header.number<std::uint32_t>(), 42);
  RootFields folder(folder_record);
  const int version = folder.number<std::uint16_t>();
  folder.bytes(8);  // Two dates.
  const auto list_bytes = folder.number<std::uint32_t>();
  folder.bytes(version > 1000 ? 20 : 12);  // Where it and its parent lie.
  const std::string list_record = bytes_at(file, position_in(folder, version), list_bytes);
  RootFields list(list_record);
  static_cast<void>(RootKey(list));
  std::vector<RootKey> keys;
  for (auto left = list.number<std::uint32_t>(); left > 0; --left) keys.emplace_back(list);
  return keys;
}

std::string unpacked_blocks(std::string_view blocks, std::size_t size) {
  const std::map<std::string_view, arrow::Compression::type> codecs{
      {"ZL", arrow::Compression::GZIP}, {"ZS", arrow::Compression::ZSTD}, {"L4", arrow::Compression::LZ4}};
  std::string object;
  for (RootFields fields(blocks); object.size() < size;) {
    const auto codec = codecs.find(fields.bytes(3).substr(0, 2));
    if (codec == codecs.end()) throw InputError("the object is damaged, or not packed with zlib, zstd or LZ4");
    std::uint32_t packed = 0;
    std::uint32_t plain = 0;
    std::memcpy(&packed, fields.bytes(3).data(), 3);
    std::memcpy(&plain, fields.bytes(3).data(), 3);
    RootFields block(fields.bytes(packed));
    if (codec->first == "L4") packed -= block.bytes(8).size();  // A hash.
    const auto* from = reinterpret_cast<const std::uint8_t*>(block.bytes(packed).data());
    object.resize(object.size() + plain);
    auto* to = reinterpret_cast<std::uint8_t*>(object.data() + object.size() - plain);
    const auto written =
        checked<InputError>(arrow::util::Codec::Create(codec->second))->Decompress(packed, from, plain, to);
    if (written.ValueOr(-1) != plain) throw InputError(damaged_root_file);
  }
  return object;
}

}  // namespace

std::string_view RootFields::bytes(std::size_t count) {
  if (count > left_.size()) throw InputError(damaged_root_file);
  const std::string_view taken = left_.substr(0, count);
  left_.remove_prefix(count);
  return taken;
}

std::string_view RootFields::text() {
  const auto length = number<std::uint8_t>();
  return bytes(length == 255 ? number<std::uint32_t>() : length);
}

RootFields RootFields::counted() {
  constexpr std::uint32_t count_mark = 1U << 30;
  return RootFields(bytes(number<std::uint32_t>() ^ count_mark));
}

std::string read_root_object(const std::filesystem::path& path, std::span<const std::string_view> names,
                             std::string_view class_name) {
  const auto file = open_file(path);
  if (require_content(*file, Content::root) != Content::root) throw InputError("this is not a ROOT file");
  std::vector<RootKey> keys = top_keys(*file);
  std::ranges::stable_sort(keys, std::greater(), &RootKey::cycle);
  const auto key = std::ranges::find_first_of(keys, names, {}, &RootKey::name);
  if (key == keys.end()) {
    throw InputError(std::format("it has no object {}{}",
                                 joined(std::vector<std::string>(names.begin(), names.end()), " or "),
                                 keys.empty() ? "" : ", but for example " + keys.front().name));
  }
  if (key->class_name != class_name)
    throw InputError(std::format("{} is a {}, not a {}", key->name, key->class_name, class_name));
  const std::string record = bytes_at(*file, key->position, key->record_bytes);
  RootFields fields(record);
  fields.bytes(key->key_bytes);
  const std::string_view stored = fields.bytes(key->record_bytes - key->key_bytes);
  return stored.size() >= key->object_bytes ? std::string(stored) : unpacked_blocks(stored, key->object_bytes);
}

}  // namespace driftline::io
