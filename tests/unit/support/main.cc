#include <gmock/gmock.h>

#include "base/logging.h"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  kasatka::SetLogLevel(kasatka::LogLevel::kError);
  return RUN_ALL_TESTS();
}
