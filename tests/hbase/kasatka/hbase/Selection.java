package kasatka.hbase;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.manipulation.Filter;

/** The tests to run from one class. */
final class Selection extends Filter {
  private static final String PACKAGE = "org.apache.hadoop.hbase.";
  private static final String EVERY_TEST = "all";

  private final String className;
  private final List<String> methods = new ArrayList<>();

  private Selection(String className) {
    this.className = className;
  }

  /** What the names ask for, or without any the whole list. README.md gives their forms. */
  static Collection<Selection> parse(Path list, List<String> names) throws IOException {
    List<String> listed = Files.readAllLines(list).stream().filter(line -> line.matches("\\w.*")).toList();
    Map<String, Selection> selections = new LinkedHashMap<>();
    for (String name : names.isEmpty() ? listed : names) {
      List<String> members = listed.stream().filter(line -> line.startsWith(name + "#")).toList();
      for (String test : members.isEmpty() ? List.of(name) : members) {
        String[] parts = test.split("#", 2);
        selections.computeIfAbsent(parts[0], Selection::new).methods.add(parts.length == 2 ? parts[1] : EVERY_TEST);
      }
    }
    return selections.values();
  }

  /** The method and the index of its parameters, without the text that describes them. */
  static String methodOf(Description test) {
    return test.getMethodName().replaceFirst("(?s)(\\[\\d+).*", "$1]");
  }

  String className() {
    return className;
  }

  Class<?> load() throws ClassNotFoundException {
    return Class.forName(PACKAGE + className);
  }

  /** What was asked for and is not among the methods that ran. */
  List<String> missingFrom(Collection<String> ran) {
    return methods.stream().filter(wanted -> ran.stream().noneMatch(method -> covers(wanted, method))).toList();
  }

  @Override
  public boolean shouldRun(Description test) {
    return test.getMethodName() == null
        ? test.getChildren().stream().anyMatch(this::shouldRun)
        : methods.stream().anyMatch(wanted -> covers(wanted, methodOf(test)));
  }

  @Override
  public String describe() {
    return methods.toString();
  }

  private static boolean covers(String wanted, String method) {
    return wanted.equals(EVERY_TEST) || method.equals(wanted) || method.startsWith(wanted + "[");
  }
}
