package dev.reprise.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.dlq.JobEdit;
import dev.reprise.api.dlq.JobReplays;
import dev.reprise.api.dlq.RepeatedCalls;
import dev.reprise.api.http.Versions;
import dev.reprise.api.job.JobDetail;
import dev.reprise.api.job.JobReads;
import dev.reprise.api.policy.PolicyJson;
import dev.reprise.policy.RetryPolicy;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;
import tools.jackson.databind.json.JsonMapper;

/** Replays one job, as it is or edited. */
@Controller
@RequestMapping("/console" + JobPages.JOB)
final class EditPages {
  private final JobReads jobs;
  private final JobReplays replays;
  private final JsonMapper json;

  EditPages(JobReads jobs, JobReplays replays, JsonMapper json) {
    this.jobs = jobs;
    this.replays = replays;
    this.json = json;
  }

  @PostMapping("/replay")
  String replay(
      Caller caller,
      @PathVariable String queue,
      @RequestParam String id,
      @RequestParam @Nullable String version,
      RedirectAttributes next) {
    next.addAttribute("id", id);
    EveryPage.press(
        next,
        "Replayed.",
        () ->
            JobPages.backTo(replays.replay(caller, queue, id, JobEdit.NONE, version, null), next));
    return JobPages.BACK;
  }

  @GetMapping("/edit")
  String edit(
      Caller caller,
      @PathVariable String queue,
      @RequestParam String id,
      Model model,
      RedirectAttributes next) {
    JobDetail job = jobs.get(caller, caller.require(Role.OPERATOR, queue), id);
    if (!List.of("dead", "cancelled").contains(job.job().state())) {
      next.addFlashAttribute("warning", "Only a dead or cancelled job can be edited.");
      return JobPages.backTo(job, next);
    }
    return editor(job, EditForm.of(job), policyOf(job), model);
  }

  @PostMapping("/edit")
  String save(
      Caller caller,
      @PathVariable String queue,
      @RequestParam String id,
      PolicyForm policy,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model,
      RedirectAttributes next) {
    JobDetail job = jobs.get(caller, caller.require(Role.OPERATOR, queue), id);
    EditForm form = EditForm.sent(request);
    var sent = new SentForm(request);
    String version = sent.text("version");
    String key =
        version == null
            ? null
            : "edit "
                + Versions.digest(
                    Arrays.asList(
                        queue,
                        id,
                        version,
                        form,
                        policy,
                        sent.text("setFields"),
                        sent.text("removeFields")));
    JobDetail[] after = {job};
    boolean done =
        EveryPage.accepts(
            model,
            response,
            () -> {
              if (!sent.ticked("notJson")) {
                form.requireStillJson(EditForm.of(job));
              }
              try {
                after[0] =
                    replays.replay(
                        caller,
                        queue,
                        id,
                        form.changesFrom(
                            EditForm.of(job),
                            FieldsForm.of(sent),
                            changedPolicy(job, policy),
                            json),
                        version,
                        key);
              } catch (RepeatedCalls.KeyInUseException _) {
                // The key covers the whole form, so this very edit has been made, and no longer
                // differs.
              }
            });
    if (done) {
      next.addFlashAttribute("notice", "Replayed.");
      return JobPages.backTo(after[0], next);
    }
    if (version != null && !version.equals(job.job().version())) {
      EveryPage.refuse(
          model,
          response,
          HttpStatus.CONFLICT,
          null,
          "The job has changed since this form was opened, so your edit was not made. Replaying now would replace what is shown below with what you typed.");
      model.addAttribute("present", EditForm.of(job));
    }
    return editor(job, form, policy, model);
  }

  /** A field that was emptied goes back to its default, and not to the job's old value. */
  private static @Nullable PolicyJson changedPolicy(JobDetail job, PolicyForm policy) {
    return policy.equals(policyOf(job))
        ? null
        : PolicyJson.of(null, RetryPolicy.parse(policy.toJson().text()).overrides());
  }

  private static PolicyForm policyOf(JobDetail job) {
    return PolicyForm.of(requireNonNullElse(job.job().policy(), PolicyJson.NONE));
  }

  private static String editor(JobDetail job, EditForm form, PolicyForm policy, Model model) {
    model.addAttribute("job", job.job());
    model.addAttribute("form", form);
    model.addAttribute("policyForm", policy);
    return "edit";
  }
}
