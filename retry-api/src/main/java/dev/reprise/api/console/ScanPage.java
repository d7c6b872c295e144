package dev.reprise.api.console;

import dev.reprise.api.access.Caller;
import dev.reprise.api.dlq.Among;
import dev.reprise.api.dlq.ScanSteps;
import dev.reprise.api.dlq.ScanView;
import dev.reprise.api.job.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.stereotype.Component;
import org.springframework.ui.Model;

/**
 * Stands in for a page that needs a whole scan. Each load takes one step and asks the browser for
 * the next, so the scan stops when its visitor does.
 */
@Component
final class ScanPage {
  private final ScanSteps steps;

  ScanPage(ScanSteps steps) {
    this.steps = steps;
  }

  ScanView progress(Caller caller, String selection) {
    return steps.progress(caller, selection);
  }

  /** Gives the view: the progress or, at the end, the same page with the scan's selection. */
  String step(
      Caller caller,
      Among among,
      Filter filter,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model) {
    String begun = request.getParameter("scan");
    boolean stopped = begun != null && request.getParameter("stopped") != null;
    model.addAttribute("section", among == Among.DEAD ? "dlq" : "jobs");
    model.addAttribute("stopped", stopped);
    EveryPage.accepts(
        model,
        response,
        () ->
            model.addAttribute(
                "scan",
                begun == null
                    ? steps.start(caller, among, filter)
                    : stopped ? steps.progress(caller, begun) : steps.resume(caller, begun)));
    if (model.getAttribute("scan") instanceof ScanView scan) {
      var here = new Here(request);
      if (scan.done()) {
        return "redirect:"
            + here.with("selection", scan.selection()).substring(request.getContextPath().length());
      }
      if (!stopped) {
        response.setHeader("Refresh", "0; url=" + here.with("scan", scan.selection()));
      }
    }
    return "scan";
  }
}
