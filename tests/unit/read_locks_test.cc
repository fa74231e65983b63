// The linker sends each pthread_mutex_lock of ours through this file.

#include <pthread.h>

#include "support/test_database.h"

namespace {

thread_local int locks_taken = 0;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp)
extern "C" int __real_pthread_mutex_lock(pthread_mutex_t* mutex);
extern "C" int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  ++locks_taken;
  return __real_pthread_mutex_lock(mutex);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp)

namespace kasatka {
namespace {

TEST(ReadLocksTest, ReadsFromMemStoresAndTheCacheTakeNone) {
  TestDatabase database;
  ASSERT_OK(database.Open());
  ASSERT_OK(database.Create({{"BLOCKSIZE", "200"}}));
  for (int row = 0; row < 100; ++row) {
    ASSERT_OK(database.Write({PutOf(std::to_string(row), "f", "q", "v")}));
    if (row % 40 != 39) continue;
    ASSERT_OK(database.region().Flush().status());
  }
  const std::string region = database.region().info().name();
  const auto locks_to_read = [&](const Query& query, size_t cells) {
    const int before = locks_taken;
    RegionContents& contents = Must(database.server().Find(region))->region->contents();
    ScanBatch batch;
    EXPECT_OK(RegionScanner(contents, database.clock, Must(contents.TakeSnapshot()), query)
                  .Fill({}, Blocking::kAllowed, batch));
    EXPECT_EQ(batch.cell_count, cells);
    return locks_taken - before;
  };
  const auto locks_to_read_in_every_way = [&] {
    int locks = locks_to_read({}, 100) + locks_to_read({.reversed = true}, 100);
    for (int row = 0; row <= 100; ++row) {
      Query get;
      get.SelectRow(std::to_string(row));
      locks += locks_to_read(get, row < 100 ? 1 : 0);
    }
    return locks;
  };
  EXPECT_GT(locks_to_read_in_every_way(), 0) << "a block enters the cache under its lock";
  EXPECT_EQ(locks_to_read_in_every_way(), 0);
}

}  // namespace
}  // namespace kasatka
