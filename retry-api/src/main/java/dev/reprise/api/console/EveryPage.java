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

/** What all pages share: who is signed in, the helpers for templates, and the handling of forms. */
@ControllerAdvice(basePackageClasses = EveryPage.class)
@Order(0)
final class EveryPage {
  /** A page that refreshes itself is never idle, so a session also has a longest life. */
  private static final Duration LONGEST_SESSION = Duration.ofHours(12);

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

  /** Runs the work, and gives false if its input was bad. The page then shows why by its form. */
  static boolean accepts(Model model, HttpServletResponse response, Runnable work) {
    try {
      work.run();
      return true;
    } catch (InvalidFieldException e) {
      refuse(model, response, e);
      return false;
    }
  }

  static void refuse(Model model, HttpServletResponse response, InvalidFieldException why) {
    response.setStatus(HttpStatus.BAD_REQUEST.value());
    model.addAttribute("invalid", why);
  }
}
