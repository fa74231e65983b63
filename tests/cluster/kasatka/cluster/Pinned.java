package kasatka.cluster;

import static kasatka.support.Cells.get;
import static kasatka.support.Cells.put;
import static kasatka.support.Cells.values;

import java.io.IOException;
import java.util.List;
import kasatka.support.Rpc;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.ClientService;

/** A client of one region that stays with one server, whatever the catalog says, and never retries. */
final class Pinned {
  private final Rpc rpc;

  Pinned(Connection connection, HRegionLocation location) throws IOException {
    rpc = new Rpc(connection, location);
  }

  List<String> read(String row) throws IOException {
    return values(rpc.resultOf(rpc.call(ClientService.BlockingInterface::get,
        RequestConverter.buildGetRequest(rpc.regionName(), get(row)))));
  }

  void write(String row, String value) throws IOException {
    rpc.call(ClientService.BlockingInterface::mutate,
        RequestConverter.buildMutateRequest(rpc.regionName(), put(row, "f:q", value)));
  }
}
