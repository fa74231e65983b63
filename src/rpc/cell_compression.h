#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "net/connection.h"

namespace kasatka {

// One way to compress cell blocks. Both replace what is in `out`, and any thread may call them.
struct CellCompressor {
  std::function<void(std::string_view cells, Buffer& out)> compress;
  // Fails with kRequestTooBig past the length.
  std::function<Status(std::string_view bytes, size_t max_length, Buffer& out)> decompress;
};

// By the Java class that a connection's header names.
using CellCompressors = std::map<std::string, CellCompressor, std::less<>>;

// Stands between replies and a connection that asked for compression, so that the others pay nothing for it.
class CompressingOutlet final : public Outlet {
 public:
  // Both must outlive it, and the connection's caller must be known.
  CompressingOutlet(Outlet& connection, const CellCompressor& compressor);

  const CellCompressor& compressor() const { return compressor_; }

  // Takes one reply: its frame up to the cell block, and that.
  void Send(std::string_view head, std::string_view cells) override;
  void AddLoad(int64_t bytes) override { connection_.AddLoad(bytes); }
  bool HasRoomFor(size_t bytes) override { return connection_.HasRoomFor(bytes); }
  const std::string& peer() const override { return connection_.peer(); }

 private:
  Outlet& connection_;
  const CellCompressor& compressor_;
};

}  // namespace kasatka
