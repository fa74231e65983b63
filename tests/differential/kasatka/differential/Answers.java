package kasatka.differential;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import kasatka.support.Cells;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Scan;

/** Answers as text that holds all that two servers must agree on. */
final class Answers {
  private Answers() {}

  static String of(Object answer) {
    if (answer instanceof Result) {
      Result result = (Result) answer;
      return result.getExists() == null ? Cells.render(result).toString() : "exists: " + result.getExists();
    } else if (answer instanceof CheckAndMutateResult) {
      CheckAndMutateResult result = (CheckAndMutateResult) answer;
      return result.isSuccess() ? "applied: " + of(result.getResult()) : "not applied";
    } else if (answer instanceof Object[]) {
      return Stream.of((Object[]) answer).map(Answers::of).collect(joining("; ", "{", "}"));
    } else if (answer instanceof RetriesExhaustedWithDetailsException) {
      return of(((RetriesExhaustedWithDetailsException) answer).getCauses().toArray());
    }
    return answer instanceof Throwable ? answer.getClass().getName() : String.valueOf(answer);
  }

  /** What a client makes of a runtime exception in the server, alone or in a batch. */
  static boolean isCrash(String answer) {
    return answer.contains(RetriesExhaustedException.class.getName()) || answer.contains(IOException.class.getName());
  }

  /** If parts are allowed, the server may cut a row anywhere. */
  static String ofScan(Scan scan, List<Result> results) {
    return scan.getAllowPartialResults() ? Cells.render(results).toString() : of(results.toArray());
  }
}
