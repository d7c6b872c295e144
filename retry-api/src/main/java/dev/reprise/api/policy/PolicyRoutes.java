package dev.reprise.api.policy;

import dev.reprise.api.access.Caller;
import dev.reprise.api.http.Page;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Versions;
import dev.reprise.policy.InvalidFieldException;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/policies")
@io.swagger.v3.oas.annotations.tags.Tag(name = "Policies")
final class PolicyRoutes {
  private final Policies policies;

  PolicyRoutes(Policies policies) {
    this.policies = policies;
  }

  @Operation(summary = "List the named policies")
  @GetMapping
  Page<PolicyJson> listPolicies(Caller caller, @ParameterObject Paging paging) {
    return policies.list(caller, paging);
  }

  @Operation(summary = "Read a named policy")
  @GetMapping("/{name}")
  PolicyJson getPolicy(Caller caller, @PathVariable String name, HttpServletResponse response) {
    PolicyJson policy = policies.get(caller, name);
    response.setHeader(HttpHeaders.ETAG, Versions.of(policy));
    return policy;
  }

  @Operation(summary = "Create (201) or replace (200) a named policy")
  @PutMapping("/{name}")
  ResponseEntity<PolicyJson> putPolicy(
      Caller caller,
      @PathVariable String name,
      @RequestBody PolicyJson policy,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch,
      @RequestHeader(name = HttpHeaders.IF_NONE_MATCH, required = false)
          @Nullable String ifNoneMatch) {
    if (ifNoneMatch != null && !ifNoneMatch.equals("*")) {
      throw new InvalidFieldException(HttpHeaders.IF_NONE_MATCH, "can only be * here");
    }
    Policies.Saved saved = policies.put(caller, name, policy, ifMatch, ifNoneMatch != null);
    return ResponseEntity.status(saved.created() ? HttpStatus.CREATED : HttpStatus.OK)
        .eTag(Versions.of(saved.policy()))
        .body(saved.policy());
  }

  @Operation(summary = "Delete a named policy that no queue or replay uses")
  @DeleteMapping("/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void deletePolicy(
      Caller caller,
      @PathVariable String name,
      @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch) {
    policies.delete(caller, name, ifMatch);
  }

  @Operation(summary = "Work out the waits that a policy gives")
  @PostMapping("/preview")
  Policies.Preview previewPolicy(Caller caller, @RequestBody PolicyJson policy) {
    return policies.preview(caller, policy);
  }
}
