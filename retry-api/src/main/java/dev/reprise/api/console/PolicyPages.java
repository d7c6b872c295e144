package dev.reprise.api.console;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.http.Fields;
import dev.reprise.api.http.Paging;
import dev.reprise.api.http.Versions;
import dev.reprise.api.job.Wording;
import dev.reprise.api.policy.Policies;
import dev.reprise.api.policy.PolicyJson;
import dev.reprise.policy.Wait;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** The named policies, and an editor that plots the schedule as it is typed. */
@Controller
@RequestMapping("/console")
final class PolicyPages {
  private static final int PLOTTED = 100;

  private final Policies policies;

  PolicyPages(Policies policies) {
    this.policies = policies;
  }

  @GetMapping("/policies")
  String list(Caller caller, @RequestParam @Nullable String cursor, Model model) {
    model.addAttribute("page", policies.list(caller, new Paging(null, cursor)));
    return "policies";
  }

  /** With only a name, shows the stored policy; else the fields that are given. */
  @GetMapping("/policy")
  String edit(
      Caller caller,
      @RequestParam @Nullable String name,
      PolicyForm typed,
      HttpServletRequest request,
      Model model,
      HttpServletResponse response) {
    boolean stored = name != null && request.getParameterMap().size() == 1;
    if (!stored) {
      return editor(caller, name, request.getParameter("version"), typed, model, response);
    }
    PolicyJson policy = policies.get(caller, requireNonNull(name));
    return editor(caller, name, Versions.of(policy), PolicyForm.of(policy), model, response);
  }

  /** Replaces the version that the form was opened with or, without one, creates a policy. */
  @PostMapping("/policy")
  String save(
      Caller caller,
      @RequestParam @Nullable String name,
      @RequestParam @Nullable String version,
      PolicyForm typed,
      Model model,
      HttpServletResponse response,
      RedirectAttributes next) {
    caller.requireEverywhere(Role.ADMIN);
    if (!EveryPage.accepts(
        model,
        response,
        () ->
            policies.put(
                caller, Fields.required("name", name), typed.toJson(), version, version == null))) {
      if (response.getStatus() != HttpStatus.CONFLICT.value()) {
        return editor(caller, name, version, typed, model, response);
      }
      PolicyJson present = policies.find(caller, requireNonNull(name)).orElse(null);
      // A form that was sent twice finds its own work.
      if (present == null || !present.text().equals(typed.toJson().text())) {
        model.addAttribute("present", present);
        return editor(
            caller,
            name,
            version == null ? null : Fields.optional(present, Versions::of),
            typed,
            model,
            response);
      }
    }
    next.addFlashAttribute(
        "notice", "Saved " + name + ". Jobs that were accepted before keep their copies.");
    return "redirect:/console/policies";
  }

  @PostMapping("/policy/delete")
  String delete(
      Caller caller,
      @RequestParam String name,
      @RequestParam @Nullable String version,
      RedirectAttributes next) {
    caller.requireEverywhere(Role.ADMIN);
    EveryPage.press(
        next, "Deleted " + name + ".", () -> policies.deleteIfPresent(caller, name, version));
    return "redirect:/console/policies";
  }

  private String editor(
      Caller caller,
      @Nullable String name,
      @Nullable String version,
      PolicyForm form,
      Model model,
      HttpServletResponse response) {
    model.addAttribute("version", version);
    model.addAttribute("name", name);
    model.addAttribute("policyForm", form);
    EveryPage.accepts(model, response, () -> plot(policies.preview(caller, form.toJson()), model));
    return "policy";
  }

  private static void plot(Policies.Preview preview, Model model) {
    List<Wait> waits = preview.waits().stream().limit(PLOTTED).toList();
    var stack =
        List.of(
            new Chart.Series(
                "shortest wait", "info", waits.stream().mapToLong(Wait::minMs).toArray()),
            new Chart.Series(
                "jitter",
                "faint",
                waits.stream().mapToLong(wait -> wait.maxMs() - wait.minMs()).toArray()));
    model.addAttribute("preview", preview);
    model.addAttribute(
        "total",
        range(preview.waits().stream().mapToLong(Wait::minMs).sum(), preview.maxTotalMs()));
    model.addAttribute(
        "schedule",
        Chart.of(
            "Wait after each attempt",
            Chart.Unit.MILLIS,
            stack,
            waits.size() < 2
                ? List.of()
                : List.of("after attempt 1", "after attempt " + waits.size()),
            bar ->
                "After attempt "
                    + (bar + 1)
                    + ": "
                    + range(waits.get(bar).minMs(), waits.get(bar).maxMs())));
  }

  private static String range(long least, long most) {
    return Stream.of(least, most)
        .map(Duration::ofMillis)
        .map(Wording::span)
        .distinct()
        .collect(joining(" to "));
  }
}
