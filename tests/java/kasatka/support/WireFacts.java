package kasatka.support;

import static kasatka.support.Cells.text;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.Descriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.EnumDescriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.FieldDescriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.FileDescriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.GenericDescriptor;
import org.apache.hbase.thirdparty.com.google.protobuf.Descriptors.MethodDescriptor;

/**
 * What protobuf schemas say about the wire, as a map from each name, without its package, to a description. Two
 * schemas agree on a name when the descriptions are equal.
 */
public final class WireFacts {
  private final Map<String, String> facts = new TreeMap<>();
  private final Set<String> requiredFields = new HashSet<>();
  private final UnaryOperator<String> spelling;

  public WireFacts(List<FileDescriptor> files) {
    this(files, UnaryOperator.identity());
  }

  /** Names that `spelling` makes equal are taken for the same. */
  public WireFacts(List<FileDescriptor> files, UnaryOperator<String> spelling) {
    this.spelling = spelling;
    for (FileDescriptor file : files) {
      file.getMessageTypes().forEach(this::addMessage);
      file.getEnumTypes().forEach(this::addEnum);
      file.getServices().forEach(service -> service.getMethods().forEach(this::addMethod));
    }
  }

  public Set<String> names() {
    return facts.keySet();
  }

  /** This schema may leave things out, and may make a required field optional. */
  public List<String> departuresFrom(WireFacts reference) {
    List<String> departures = new ArrayList<>();
    facts.forEach((name, fact) -> {
      String expected = reference.facts.getOrDefault(name, "absent");
      if (!fact.equals(expected)) {
        departures.add(name + " is " + fact + ", not " + expected);
      } else if (requiredFields.contains(name) && !reference.requiredFields.contains(name)) {
        departures.add(name + " is required, not optional");
      }
    });
    return departures;
  }

  private void addMessage(Descriptor message) {
    facts.put(nameOf(message), "a message");
    message.getFields().forEach(this::addField);
    message.getNestedTypes().forEach(this::addMessage);
    message.getEnumTypes().forEach(this::addEnum);
  }

  private void addField(FieldDescriptor field) {
    String fact = (field.isPacked() ? "packed " : "") + (field.isRepeated() ? "repeated " : "") + typeOf(field)
        + " = " + field.getNumber();
    if (!field.isRepeated() && field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
      // This covers implicit defaults too: an enum that lacks its first value has another.
      Object value = field.getDefaultValue();
      fact += " [" + (value instanceof ByteString ? text(((ByteString) value).toByteArray()) : value) + "]";
    }
    facts.put(nameOf(field), fact);
    if (field.isRequired()) {
      requiredFields.add(nameOf(field));
    }
  }

  private void addEnum(EnumDescriptor type) {
    facts.put(nameOf(type), "an enum");
    type.getValues().forEach(value -> facts.put(nameOf(value), "value " + value.getNumber()));
  }

  private void addMethod(MethodDescriptor method) {
    facts.put(nameOf(method), nameOf(method.getInputType()) + " -> " + nameOf(method.getOutputType()));
  }

  private String typeOf(FieldDescriptor field) {
    if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
      return nameOf(field.getMessageType());
    }
    return field.getJavaType() == FieldDescriptor.JavaType.ENUM ? nameOf(field.getEnumType()) : field.getType().name();
  }

  private String nameOf(GenericDescriptor descriptor) {
    return spelling.apply(descriptor.getFullName().substring(descriptor.getFile().getPackage().length() + 1));
  }
}
