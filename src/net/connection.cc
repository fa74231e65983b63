#include "net/connection.h"

#include "base/buffer.h"

namespace kasatka {

void Outlet::SendPieces(std::string_view head, std::span<const std::string_view> tail) {
  size_t size = 0;
  for (const std::string_view piece : tail) size += piece.size();
  Buffer joined;
  joined.Reserve(size);
  for (const std::string_view piece : tail) joined.Append(piece);
  Send(head, joined.view());
}

}  // namespace kasatka
