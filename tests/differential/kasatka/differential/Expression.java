package kasatka.differential;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import kasatka.support.Cells;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.hbase.filter.Filter;

/**
 * A piece of client code, such as {@code new Get(row).readVersions(2)}. It can be run any number of times, printed as
 * Java, and made simpler. An argument may be another expression, a list of arguments or a plain value.
 */
final class Expression {
  private enum Form { VALUE, LIST, NEW, STATIC_CALL, CALL, OPTIONAL_CALL }

  private static final Map<List<Object>, Executable> OVERLOADS = new ConcurrentHashMap<>();

  private final Form form;
  private final Object subject; // The value, or the class.
  private final String method;
  private final List<Expression> parts; // A call's receiver comes first.

  private Expression(Form form, Object subject, String method, List<Expression> parts) {
    this.form = form;
    this.subject = subject;
    this.method = method;
    this.parts = parts;
  }

  static Expression of(Object value) {
    if (value instanceof List) {
      return new Expression(Form.LIST, null, "", allOf(((List<?>) value).toArray()));
    }
    return value instanceof Expression ? (Expression) value : new Expression(Form.VALUE, value, "", List.of());
  }

  static Expression create(Class<?> type, Object... arguments) {
    return new Expression(Form.NEW, type, "", allOf(arguments));
  }

  static Expression callStatic(Class<?> type, String method, Object... arguments) {
    return new Expression(Form.STATIC_CALL, type, method, allOf(arguments));
  }

  /** A call that must stay. If the method returns nothing, the chain goes on with its receiver. */
  Expression call(String name, Object... arguments) {
    return chain(Form.CALL, name, arguments);
  }

  /** A call that a simpler expression may leave out. */
  Expression with(String name, Object... arguments) {
    return chain(Form.OPTIONAL_CALL, name, arguments);
  }

  Expression withIf(boolean condition, String name, Object... arguments) {
    return condition ? with(name, arguments) : this;
  }

  /** Makes new objects each time, since clients change what they are given. */
  Object evaluate() {
    if (form == Form.VALUE) {
      return subject instanceof byte[] ? ((byte[]) subject).clone() : subject;
    }
    List<Object> values = new ArrayList<>();
    parts.forEach(part -> values.add(part.evaluate()));
    if (form == Form.LIST) {
      return values;
    }
    Object receiver = subject == null ? values.remove(0) : null;
    Object[] arguments = values.toArray();
    Executable overload = overload(receiver == null ? (Class<?>) subject : receiver.getClass(), arguments);
    try {
      if (form == Form.NEW) {
        return ((Constructor<?>) overload).newInstance(arguments);
      }
      Object result = ((Method) overload).invoke(receiver, arguments);
      return result == null ? receiver : result;
    } catch (InvocationTargetException e) {
      throw new IllegalArgumentException("the client refuses " + this, e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Each expression that is one step simpler, the boldest first. */
  List<Expression> simplifications() {
    List<Expression> simpler = new ArrayList<>();
    if (form == Form.OPTIONAL_CALL) {
      simpler.add(parts.get(0));
    }
    if (isFilter()) {
      walk().skip(1).filter(Expression::isFilter).forEach(simpler::add);
    }
    for (int i = 0; form == Form.LIST && i < parts.size(); i++) {
      simpler.add(replace(i, List.of()));
    }
    for (int i = 0; i < parts.size(); i++) {
      for (Expression part : parts.get(i).simplifications()) {
        simpler.add(replace(i, List.of(part)));
      }
    }
    return simpler;
  }

  /** Empty unless it is a list. */
  List<Expression> items() {
    return form == Form.LIST ? parts : List.of();
  }

  /** The classes and methods that it uses. */
  Stream<String> names() {
    return walk().map(part -> part.form == Form.NEW ? part.className() : part.method).filter(name -> !name.isEmpty());
  }

  @Override
  public String toString() {
    switch (form) {
      case VALUE:
        return literal(subject);
      case LIST:
        return "List.of" + argumentsFrom(0);
      case NEW:
        return "new " + className() + argumentsFrom(0);
      case STATIC_CALL:
        return className() + "." + method + argumentsFrom(0);
      default:
        return parts.get(0) + "." + method + argumentsFrom(1);
    }
  }

  private static List<Expression> allOf(Object[] values) {
    return Stream.of(values).map(Expression::of).toList();
  }

  private Expression chain(Form kind, String name, Object[] arguments) {
    return new Expression(kind, null, name, Stream.concat(Stream.of(this), allOf(arguments).stream()).toList());
  }

  private Executable overload(Class<?> type, Object[] arguments) {
    Class<?>[] types = ClassUtils.toClass(arguments);
    Executable found = OVERLOADS.computeIfAbsent(List.of(type, method, List.of(types)), key -> form == Form.NEW
        ? ConstructorUtils.getMatchingAccessibleConstructor(type, types)
        : MethodUtils.getMatchingAccessibleMethod(type, method, types));
    if (found == null) {
      throw new IllegalStateException("nothing in the client matches " + this);
    }
    return found;
  }

  private Expression replace(int index, List<Expression> replacement) {
    List<Expression> changed = new ArrayList<>(parts);
    changed.remove(index);
    changed.addAll(index, replacement);
    return new Expression(form, subject, method, changed);
  }

  private Stream<Expression> walk() {
    return Stream.concat(Stream.of(this), parts.stream().flatMap(Expression::walk));
  }

  private boolean isFilter() {
    return form == Form.NEW ? Filter.class.isAssignableFrom((Class<?>) subject)
        : form == Form.OPTIONAL_CALL && parts.get(0).isFilter();
  }

  private String className() {
    return ((Class<?>) subject).getSimpleName();
  }

  private String argumentsFrom(int first) {
    return parts.stream().skip(first).map(Expression::toString).collect(joining(", ", "(", ")"));
  }

  private static String literal(Object value) {
    if (value instanceof byte[]) {
      return "bytes(" + literal(Cells.text((byte[]) value)) + ")";
    } else if (value instanceof byte[][]) {
      return Stream.of((byte[][]) value).map(Expression::literal).collect(joining(", ", "new byte[][] {", "}"));
    } else if (value instanceof String) {
      return '"' + ((String) value).replace("\\", "\\\\") + '"';
    } else if (value instanceof BigDecimal) {
      return "new BigDecimal(\"" + value + "\")";
    } else if (value instanceof Charset) {
      return "Charset.forName(\"" + value + "\")";
    }
    return value + (value instanceof Long ? "L" : value instanceof Float ? "f" : "");
  }
}
