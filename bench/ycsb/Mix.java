package kasatka.bench;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/** YCSB's core workloads, whose property files are not in its jar. */
enum Mix {
  A("zipfian", Map.of("read", 0.5, "update", 0.5)),
  B("zipfian", Map.of("read", 0.95, "update", 0.05)),
  C("zipfian", Map.of("read", 1.0)),
  D("latest", Map.of("read", 0.95, "insert", 0.05)),
  E("zipfian", Map.of("scan", 0.95, "insert", 0.05)),
  F("zipfian", Map.of("read", 0.5, "readmodifywrite", 0.5));

  static final int FIELDS = 10;
  static final int FIELD_BYTES = 100;
  private static final int MAX_SCAN_ROWS = 100;

  private final String distribution;
  private final Map<String, Double> proportions;

  Mix(String distribution, Map<String, Double> proportions) {
    this.distribution = distribution;
    this.proportions = proportions;
  }

  /** The workload over a table that has this many rows, or, for a load, will have. */
  CoreWorkload over(long rows) throws WorkloadException {
    Properties properties = new Properties();
    properties.setProperty("recordcount", Long.toString(rows));
    properties.setProperty("operationcount", "0");
    properties.setProperty("fieldcount", Integer.toString(FIELDS));
    properties.setProperty("fieldlength", Integer.toString(FIELD_BYTES));
    properties.setProperty("maxscanlength", Integer.toString(MAX_SCAN_ROWS));
    properties.setProperty("requestdistribution", distribution);
    for (String operation : List.of("read", "update", "insert", "scan", "readmodifywrite")) {
      properties.setProperty(operation + "proportion", proportions.getOrDefault(operation, 0.0).toString());
    }
    Measurements.setProperties(properties);
    CoreWorkload workload = new CoreWorkload();
    workload.init(properties);
    return workload;
  }
}
