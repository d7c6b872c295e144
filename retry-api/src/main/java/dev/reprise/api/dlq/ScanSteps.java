package dev.reprise.api.dlq;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;
import dev.reprise.api.http.Fields;
import dev.reprise.api.job.Filter;
import dev.reprise.policy.InvalidFieldException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Makes a selection in calls of about a second, for those who want to watch it or to stop it. */
@Component
public final class ScanSteps {
  private final Selections selections;
  private final Scans scans;

  ScanSteps(Selections selections, Scans scans) {
    this.selections = selections;
    this.scans = scans;
  }

  ScanView step(Caller caller, ScanRequest request) {
    caller.requireSomewhere(Role.OPERATOR);
    if (request.selection() == null) {
      return start(
          caller, Among.parse(Fields.required("among", request.among())), request.filter());
    }
    if (request.among() != null || request.filter() != null) {
      throw new InvalidFieldException("selection", "cannot be given with a filter or among");
    }
    return resume(caller, request.selection());
  }

  public ScanView start(Caller caller, Among among, @Nullable Filter filter) {
    Selection fresh = selections.fresh(caller, among, filter);
    scans.requireRoom();
    Selection selection = scans.start(caller, fresh);
    return ScanView.of(selection, scans.advance(caller, selection));
  }

  public ScanView resume(Caller caller, String text) {
    Selection selection = given(caller, text);
    return ScanView.of(selection, scans.advance(caller, selection));
  }

  /** Does not go on with it. */
  public ScanView progress(Caller caller, String text) {
    Selection selection = given(caller, text);
    return ScanView.of(selection, scans.find(selection));
  }

  private Selection given(Caller caller, String text) {
    Selection selection = selections.decode(caller, text);
    if (selection.scan() == null) {
      throw new InvalidFieldException("selection", "is not of a scan");
    }
    return selection;
  }
}
