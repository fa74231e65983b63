#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"

namespace kasatka {

// The bytes of one file of the log: a header, then a frame for each group commit. See docs/formats.md.

inline constexpr uint32_t kLogFormatVersion = 2;
inline constexpr size_t kSegmentHeaderLength = 40;
inline constexpr size_t kFrameHeaderLength = 24;

struct SegmentHeader {
  uint64_t number = 0;
  // Mixed into each frame's checksum, so that what a reused file held before is never taken for a frame.
  uint64_t salt = 0;
  uint64_t previous_synced_length = 0;
  bool is_padded = false;  // The header and each frame then fill whole chunks of 512 bytes.

  // How much of the file a header or a frame of this length takes.
  uint64_t Padded(uint64_t length) const;
  uint64_t FirstOffset() const { return Padded(kSegmentHeaderLength); }
};

struct Frame {
  uint64_t synced_length = 0;  // How much of the segment was durable before this frame was written.
  std::string_view records;    // Each follows its length (4).
  uint64_t length = 0;         // Up to the next frame.
};

std::string SegmentName(uint64_t number);
std::optional<uint64_t> SegmentNumber(std::string_view name);

std::string EncodeSegmentHeader(const SegmentHeader& header);
StatusOr<SegmentHeader> DecodeSegmentHeader(std::string_view segment);

// Fills in the header for which `frame` begins with room.
void SealFrame(const SegmentHeader& segment, uint64_t offset, uint64_t synced_length, std::span<char> frame);

// The frame with which `rest`, the segment from `offset` on, begins, if a whole and undamaged one is there.
std::optional<Frame> DecodeFrame(const SegmentHeader& header, std::string_view rest, uint64_t offset);

// Whether `rest` begins as a frame of this segment would, whole or not.
bool BeginsFrame(const SegmentHeader& header, std::string_view rest);

// The most that any later frame in `rest` says was durable.
uint64_t SyncedLengthAfter(const SegmentHeader& header, std::string_view rest, uint64_t offset);

}  // namespace kasatka
