package dev.reprise.content.registry;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.reprise.content.format.AvroFormat;
import dev.reprise.content.format.ContentException;
import dev.reprise.content.format.Format;
import dev.reprise.content.format.JsonFormat;
import dev.reprise.content.format.ProtoFiles;
import dev.reprise.content.format.ProtobufFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;

/** A parsed schema from the registry. */
interface RegisteredSchema {
  /** Reads whatever follows the schema's id in the prefix or header. */
  Format formatOf(ByteBuffer framing);

  static RegisteredSchema parse(String type, String text, Map<String, String> references) {
    return switch (type) {
      case "AVRO" -> {
        Format format = AvroFormat.parse(text, references.values());
        yield _ -> format;
      }
      case "PROTOBUF" -> {
        FileDescriptor file = ProtoFiles.parse(text, references);
        yield framing -> new ProtobufFormat(messageType(file, framing));
      }
      case "JSON" -> _ -> JsonFormat.INSTANCE;
      default -> throw new ContentException("its schema is neither Avro, Protobuf nor JSON");
    };
  }

  /** A count and that many indexes lead to a nested message. A count of 0 means the first. */
  private static Descriptor messageType(FileDescriptor file, ByteBuffer framing) {
    try {
      int count = zigZag(framing);
      Descriptor type = file.getMessageTypes().get(count == 0 ? 0 : zigZag(framing));
      for (int i = 1; i < count; i++) {
        type = type.getNestedTypes().get(zigZag(framing));
      }
      return type;
    } catch (IOException | IndexOutOfBoundsException e) {
      throw new ContentException("it names a message that its Protobuf schema lacks");
    }
  }

  private static int zigZag(ByteBuffer framing) throws IOException {
    var in = CodedInputStream.newInstance(framing.slice());
    int number = in.readSInt32();
    framing.position(framing.position() + in.getTotalBytesRead());
    return number;
  }
}
