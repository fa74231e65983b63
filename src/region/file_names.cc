#include "region/file_names.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/bytes.h"
#include "base/checksum.h"
#include "base/text.h"
#include "model/paths.h"

namespace kasatka {
namespace {

constexpr std::string_view kLoadedMark = "_SeqId_";

bool IsWord(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

// What is before the first `separator` and what is after it.
std::pair<std::string_view, std::string_view> Cut(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + 1)};
}

}  // namespace

StatusOr<FileHome> FileHome::Of(const RegionInfo& holder, std::string_view name) {
  const size_t table_length = name.rfind('=') + 1;  // Zero if it is not a link.
  const auto [file, parent] = Cut(name.substr(table_length), '.');
  FileHome home{holder.table(), parent.empty() ? holder.encoded_name() : std::string(parent), std::string(file)};
  if (table_length > 0) {
    std::string table(name.substr(0, table_length - 1));
    std::ranges::replace(table, '=', ':');
    ASSIGN_OR_RETURN(home.table, TableName::Parse(table));
    std::tie(home.region, home.name) = Cut(file, '-');
  }
  if (IsWord(home.region) && IsWord(home.name)) return home;
  return Error(Code::kCorruption, "'{}' is not the name of a store file", Printable(name));
}

std::string FileHome::Path(std::string_view family) const {
  return fmt::format("{}/{}/{}/{}", TablePath(table), region, family, name);
}

StatusOr<std::unique_ptr<ReadableFile>> FileHome::Open(FileSystem& fs, std::string_view family,
                                                       decltype(&FileSystem::Open) open) const {
  // In this order, since a file moves only to the archive.
  StatusOr<std::unique_ptr<ReadableFile>> live = (fs.*open)(Path(family));
  if (live.status().code() != Code::kFileNotFound) return live;
  StatusOr<std::unique_ptr<ReadableFile>> archived = (fs.*open)(ArchivedPath(Path(family)));
  return archived.status().code() == Code::kFileNotFound ? std::move(live) : std::move(archived);
}

std::string FileHome::BorrowedName(const std::optional<Manifest::Half>& half) const {
  std::string link = fmt::format("{}={}-{}", table.name(), region, name);
  std::ranges::replace(link, ':', '=');
  // HBase finds a link in the archive too, but not a plain reference. It ignores the region after a link, so that
  // can tell apart the two halves, which a merge may bring together.
  return half ? fmt::format("{}.{}", link, Md5Hex(fmt::format("{}{}", half->top, half->row))) : link;
}

std::string LoadedFileName(std::string_view hex, uint64_t sequence_id) {
  return fmt::format("{}{}{}_", hex, kLoadedMark, sequence_id);
}

uint64_t LoadedSequenceIdOf(const FileHome& file) {
  const size_t mark = file.name.rfind(kLoadedMark);
  if (mark == std::string::npos) return 0;
  return ParseInteger(Cut(std::string_view(file.name).substr(mark + kLoadedMark.size()), '_').first).value_or(0);
}

}  // namespace kasatka
