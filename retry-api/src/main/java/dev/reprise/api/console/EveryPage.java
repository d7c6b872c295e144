package dev.reprise.api.console;

import dev.reprise.api.access.Callers;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.propertyeditors.StringTrimmerEditor;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.Authentication;
import org.springframework.ui.Model;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.support.RedirectAttributes;

/** What all pages share: who is signed in, the helpers for templates, and the handling of forms. */
@ControllerAdvice(basePackageClasses = EveryPage.class)
@Order(0)
final class EveryPage {
  /** A page that refreshes itself is never idle, so a session also has a longest life. */
  private static final Duration LONGEST_SESSION = Duration.ofHours(12);

  /** Why a form was not carried out. */
  public record Refusal(@Nullable String field, String message) {}

  private final Callers callers;
  private final Database database;
  private final ProblemPage problems;

  EveryPage(Callers callers, Database database, ProblemPage problems) {
    this.callers = callers;
    this.database = database;
    this.problems = problems;
  }

  /** A form sends its empty fields too. */
  @InitBinder
  void blankMeansAbsent(WebDataBinder binder) {
    binder.registerCustomEditor(String.class, new StringTrimmerEditor(true));
  }

  @ModelAttribute
  void share(@Nullable Authentication proof, HttpServletRequest request, Model model) {
    callers
        .of(proof)
        .ifPresent(caller -> {
          HttpSession session = request.getSession();
          if (Instant.ofEpochMilli(session.getCreationTime())
              .plus(LONGEST_SESSION)
              .isBefore(Instant.now())) {
            session.invalidate();
            throw new ResponseStatusException(HttpStatus.UNAUTHORIZED);
          }
          model.addAttribute("user", new User(caller));
          model.addAttribute("show", new Show(database.now()));
          model.addAttribute("here", new Here(request));
        });
  }

  @ExceptionHandler
  void fail(Exception error, HttpServletRequest request, HttpServletResponse response)
      throws Exception {
    if (response.isCommitted()) {
      throw error;
    }
    problems.render(error, request, response);
  }

  /** Runs the work, and gives false if its input or its target ruled it out. The page says why. */
  static boolean accepts(Model model, HttpServletResponse response, Runnable work) {
    try {
      work.run();
      return true;
    } catch (InvalidFieldException e) {
      refuse(model, response, HttpStatus.BAD_REQUEST, e.field(), e.getMessage());
    } catch (ResponseStatusException e) {
      refuse(model, response, HttpStatus.CONFLICT, null, conflict(e));
    }
    return false;
  }

  static void refuse(
      Model model,
      HttpServletResponse response,
      HttpStatus status,
      @Nullable String field,
      @Nullable String why) {
    response.setStatus(status.value());
    model.addAttribute("invalid", new Refusal(field, String.valueOf(why)));
  }

  /** Runs a button's action, and tells the next page how it went. A second click is no error. */
  static void press(RedirectAttributes next, @Nullable String notice, Runnable action) {
    try {
      action.run();
      next.addFlashAttribute("notice", notice);
    } catch (ResponseStatusException e) {
      next.addFlashAttribute("warning", conflict(e) + ". Nothing more was done.");
    }
  }

  /** The reason, if it is that the target has changed. Throws any other refusal on. */
  private static String conflict(ResponseStatusException refusal) {
    if (refusal.getStatusCode() != HttpStatus.CONFLICT
        && refusal.getStatusCode() != HttpStatus.PRECONDITION_FAILED) {
      throw refusal;
    }
    return String.valueOf(refusal.getReason());
  }
}
