#include "kasatka/client.h"

#include "client/cluster.h"

namespace kasatka::client {

StatusOr<Client> Client::Connect(ClientOptions options) {
  auto cluster = std::make_shared<Cluster>(std::move(options));
  RETURN_IF_ERROR(cluster->Probe());
  return Client(std::move(cluster));
}

}  // namespace kasatka::client
