package dev.reprise.store.replay;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * Changes to the fields of a value.
 *
 * @param set CEL expressions by JSON pointer, in the order in which new fields are added
 * @param remove JSON pointers
 */
public record FieldEdit(Map<String, String> set, List<String> remove) {
  static FieldEdit decode(String json) {
    return JsonMapper.shared().readValue(json, FieldEdit.class);
  }

  String encode() {
    return JsonMapper.shared().writeValueAsString(this);
  }
}
