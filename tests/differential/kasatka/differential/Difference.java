package kasatka.differential;

/** A case whose last operation got two different answers. */
final class Difference {
  final Case test;
  private final String expected;
  private final String actual;

  Difference(Case test, String expected, String actual) {
    this.test = test;
    this.expected = expected;
    this.actual = actual;
  }

  String answers() {
    return "  HBase:   " + expected + "\n  Kasatka: " + actual + "\n";
  }
}
