#include "region/store_file.h"

#include <algorithm>

#include "model/plain_rows.h"
#include "region/file_names.h"

namespace kasatka {

class StoreFile::Iterator final : public CellIterator {
 public:
  Iterator(const StoreFile& file, ReadContext& context)
      : whole_(file.reader_->NewIterator(context)),
        start_row_(file.start_row()),
        end_row_(file.end_row()),
        loaded_at_(file.loaded_at_) {}

  void Seek(const CellKey& key) override {
    whole_->Seek(key.row < start_row_ ? CellKey::FirstOnRow(start_row_) : key);
    Show();
  }
  void SkipTo(const CellKey& key) override {
    whole_->SkipTo(key);
    Show();
  }
  void SeekRowBefore(std::string_view row) override {
    whole_->SeekRowBefore(row.empty() || IsPastEnd(row) ? end_row_ : row);
    Show();
  }
  void Next() override {
    whole_->Next();
    Show();
  }
  void NextRow() override {
    whole_->NextRow();
    Show();
  }
  void Offer(PlainRows& rows) override {
    if (loaded_at_ > rows.read_point()) return;
    rows.EndBefore(end_row_);
    whole_->Offer(rows);
    Show();
  }
  std::shared_ptr<const void> Owner() const override { return whole_->Owner(); }
  std::string_view OwnedBytes() const override { return whole_->OwnedBytes(); }
  void Resume() override {
    whole_->Resume();
    Show();
  }

 private:
  bool IsPastEnd(std::string_view row) const { return !end_row_.empty() && CompareBytes(row, end_row_) >= 0; }

  void Show() {
    const Cell* cell = whole_->Current();
    if (cell == nullptr) return Land(nullptr);
    if (!whole_->InSameRow() && (IsPastEnd(cell->row) || CompareBytes(cell->row, start_row_) < 0)) return Land(nullptr);
    if (loaded_at_ != 0) {
      cell_ = *cell;
      cell_.sequence_id = loaded_at_;
      cell = &cell_;
    }
    Land(cell, whole_->InSameRow());
  }

  const std::unique_ptr<CellIterator> whole_;
  const std::string_view start_row_;
  const std::string_view end_row_;
  const uint64_t loaded_at_;
  Cell cell_;
};

StatusOr<std::shared_ptr<const StoreFile>> StoreFile::Open(FileSystem& fs, BlockCache& cache, const RegionInfo& holder,
                                                           std::string_view family, Manifest::File entry,
                                                           Caching caching, Opener open) {
  ASSIGN_OR_RETURN(const FileHome home, FileHome::Of(holder, entry.name));
  ASSIGN_OR_RETURN(std::unique_ptr<ReadableFile> opened, home.Open(fs, family, open));
  const uint64_t size = opened->size();
  if (entry.size != 0 && entry.size != size) {
    return Error(Code::kCorruption, "{} ends at offset {}, but was written with {} bytes", opened->name(), size,
                 entry.size);
  }

  auto file = std::make_shared<StoreFile>();
  ASSIGN_OR_RETURN(file->reader_, HFileReader::Open(std::move(opened), cache, caching));
  file->entry_ = std::move(entry);
  file->entry_.size = file->end_offset_ = size;
  file->loaded_at_ = LoadedSequenceIdOf(home);
  if (const auto& half = file->entry_.half; half && !file->info().last_key.empty()) {
    ASSIGN_OR_RETURN(const uint64_t offset, file->reader_->OffsetOfRow(half->row));
    (half->top ? file->first_offset_ : file->end_offset_) = half->top ? offset : offset + 1;
  }
  return file;
}

StatusOr<uint64_t> StoreFile::BytesBefore(std::string_view row) const {
  if (!MayHaveRowBefore(row)) return 0U;
  if (!MayHaveRowFrom(row)) return bytes();
  ASSIGN_OR_RETURN(const uint64_t offset, reader_->OffsetOfRow(row));
  return std::clamp(offset, first_offset_, end_offset_) - first_offset_;
}

StatusOr<std::optional<std::string>> StoreFile::MiddleRow() const {
  if (info().last_key.empty()) return std::nullopt;
  const uint64_t end = std::min(end_offset_, reader_->trailer().load_on_open_offset);
  ASSIGN_OR_RETURN(std::string row, reader_->RowAtOffset((first_offset_ + end) / 2));
  if (!MayHaveRowBefore(row) || !MayHaveRowFrom(row)) return std::nullopt;
  return row;
}

bool StoreFile::MayHaveRowBefore(std::string_view row) const {
  return !info().last_key.empty() && std::max(reader_->first_row(), start_row()) < row;
}

bool StoreFile::MayHaveRowFrom(std::string_view row) const { return MayOverlap(row, {}); }

bool StoreFile::MayOverlap(std::string_view first, std::string_view last) const {
  if (const auto& half = entry_.half; half && (half->top ? !last.empty() && last < half->row : first >= half->row)) {
    return false;
  }
  return reader_->MayOverlap(first, last);
}

std::unique_ptr<CellIterator> StoreFile::NewIterator(ReadContext& context) const {
  if (!entry_.half && loaded_at_ == 0) return reader_->NewIterator(context);
  return std::make_unique<Iterator>(*this, context);
}

}  // namespace kasatka
