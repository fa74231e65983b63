#include "model/loans.h"

#include "support/test_database.h"

namespace kasatka {
namespace {

constexpr size_t kRows = 24;

struct Lent {
  size_t values;
  size_t held_bytes;
};

// Scans the thumbnails of flushed rows, each of which shares its block with an image.
Lent ScanThumbnails(size_t image_bytes) {
  const std::string thumbnail(5000, 't');
  const std::string image(image_bytes, 'i');
  TestDatabase db;
  EXPECT_OK(db.Open());
  EXPECT_OK(db.Create());
  for (size_t i = 0; i < kRows; ++i) {
    const std::string row = std::to_string(i);
    EXPECT_OK(db.Write({PutOf(row, "f", "a", thumbnail), PutOf(row, "f", "b", image)}));
  }
  EXPECT_OK(db.region().Flush());

  Query query;
  query.columns = {{.family = "f", .qualifiers = {"a"}}};
  Loans loans;
  ScanBatch batch;
  EXPECT_OK(db.NewScanner(query)->Fill({.loans = &loans}, Blocking::kAllowed, batch));
  const Lent lent{loans.Pieces(batch.cells).size() / 2, loans.held_bytes()};
  loans.Repay(batch.cells);
  EXPECT_EQ(batch.cell_count, kRows);
  for (const Cell& cell : Cells(batch.cells.view())) EXPECT_EQ(cell.value, thumbnail);
  return lent;
}

TEST(LoansTest, ValuesOfOneBlockHoldItOnce) {
  const Lent lent = ScanThumbnails(10);
  EXPECT_EQ(lent.values, kRows);
  EXPECT_LT(lent.held_bytes, kRows * 5200);
}

TEST(LoansTest, ValuesAreCopiedRatherThanHoldFarLargerBlocks) {
  const Lent lent = ScanThumbnails(kMiB);
  EXPECT_EQ(lent.values, 4);
  EXPECT_GT(lent.held_bytes, 4 * kMiB);
}

}  // namespace
}  // namespace kasatka
