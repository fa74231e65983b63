import static org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.__.out;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.time.Duration;
import java.util.List;
import org.apache.tinkerpop.gremlin.process.traversal.Order;
import org.apache.tinkerpop.gremlin.process.traversal.P;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversal;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphException;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.schema.ConsistencyModifier;
import org.janusgraph.core.schema.JanusGraphIndex;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.junit.After;
import org.junit.Test;

/** One graph from its creation to its end: a ring of whales, each of which knows the next, and a hub that saw all. */
public class JanusGraphTest {
  private static final int WHALES = 1000;
  private static final Duration HEARING_TTL = Duration.ofSeconds(5);
  private JanusGraph graph = open();

  @After
  public void close() {
    graph.close();
  }

  @Test
  public void storesTraversesAndReopens() throws Exception {
    defineSchema();
    load();
    checkTraversals(WHALES);
    checkUniqueness();
    checkExpiry();

    whale(500).drop().iterate();
    whale(7).property("age", 99).iterate();
    graph.tx().commit();
    Host.shell("flush 'janusgraph'; split 'janusgraph', \"\\x80\"");
    checkTraversals(WHALES - 1);

    graph.close();
    Host.crash();
    graph = open();
    checkTraversals(WHALES - 1);
    assertFalse(whale(499).out("knows").hasNext());
    assertEquals(List.of(99), whale(7).values("age").toList());

    JanusGraphFactory.drop(graph);
    graph = open();
    assertEquals(0L, (long) graph.traversal().V().count().next());
  }

  private static JanusGraph open() {
    return JanusGraphFactory.build()
        .set("storage.backend", "hbase")
        .set("storage.hostname", Host.QUORUM)
        .set("storage.hbase.region-count", 3)
        .open();
  }

  private void defineSchema() {
    JanusGraphManagement schema = graph.openManagement();
    PropertyKey name = schema.makePropertyKey("name").dataType(String.class).make();
    PropertyKey age = schema.makePropertyKey("age").dataType(Integer.class).make();
    PropertyKey day = schema.makePropertyKey("day").dataType(Integer.class).make();
    JanusGraphIndex byName = schema.buildIndex("byName", Vertex.class).addKey(name).unique().buildCompositeIndex();
    schema.setConsistency(byName, ConsistencyModifier.LOCK);
    schema.buildIndex("byAge", Vertex.class).addKey(age).buildCompositeIndex();
    schema.makeEdgeLabel("knows").make();
    schema.buildEdgeIndex(schema.makeEdgeLabel("saw").make(), "byDay", Direction.OUT, Order.desc, day);
    schema.setTTL(schema.makeEdgeLabel("heard").make(), HEARING_TTL);
    schema.commit();
  }

  private void load() {
    Vertex hub = graph.addVertex("name", "hub");
    List<Vertex> whales = Host.rows(0, WHALES).stream().<Vertex>map(name -> graph.addVertex("name", name)).toList();
    for (int i = 0; i < WHALES; i++) {
      whales.get(i).property("age", i % 50);
      whales.get(i).addEdge("knows", whales.get((i + 1) % WHALES));
      hub.addEdge("saw", whales.get(i), "day", i);
    }
    graph.tx().commit();
  }

  private void checkTraversals(long whales) {
    assertEquals(whales + 1, (long) graph.traversal().V().count().next());
    assertEquals(whales, (long) hub().out("saw").count().next());
    assertEquals(WHALES / 50, (long) graph.traversal().V().has("age", 3).count().next());
    assertEquals(List.of("r0090"), whale(990).repeat(out("knows")).times(100).values("name").toList());
    assertEquals(List.of("r0999"), whale(0).in("knows").values("name").toList());
    graph.tx().rollback(); // Or the hub's edges would come from the transaction's cache.
    assertEquals(Host.rows(10, 20),
        hub().outE("saw").has("day", P.between(10, 20)).inV().values("name").order().toList());
    assertEquals(List.of(999, 998), hub().outE("saw").order().by("day", Order.desc).limit(2).values("day").toList());
    graph.tx().rollback();
  }

  /** Two transactions race for one name, and the index's lock lets only the first have it. */
  private void checkUniqueness() {
    var first = graph.newTransaction();
    var second = graph.newTransaction();
    first.addVertex("name", "twin");
    second.addVertex("name", "twin");
    first.commit();
    assertThrows(JanusGraphException.class, second::commit);
    assertEquals(1L, (long) graph.traversal().V().has("name", "twin").count().next());
    graph.traversal().V().has("name", "twin").drop().iterate();
    graph.tx().commit();
  }

  private void checkExpiry() throws InterruptedException {
    whale(1).next().addEdge("heard", whale(2).next());
    graph.tx().commit();
    assertTrue(whale(1).out("heard").hasNext());
    long deadline = System.nanoTime() + HEARING_TTL.multipliedBy(4).toNanos();
    while (whale(1).out("heard").hasNext()) {
      assertTrue("the edge outlived its TTL", System.nanoTime() < deadline);
      graph.tx().rollback();
      Thread.sleep(100);
    }
  }

  private GraphTraversal<Vertex, Vertex> hub() {
    return graph.traversal().V().has("name", "hub");
  }

  private GraphTraversal<Vertex, Vertex> whale(int number) {
    return graph.traversal().V().has("name", Host.row(number));
  }
}
