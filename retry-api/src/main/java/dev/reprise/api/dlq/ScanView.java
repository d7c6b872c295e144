package dev.reprise.api.dlq;

import dev.reprise.store.action.StoredScans.Scan;

/**
 * How far a scan has come.
 *
 * @param selection goes on with the scan and, once it is done, stands for the jobs that matched
 * @param total the most jobs that it has to look at
 * @param notApplicable the jobs that the filter could not be applied to, which do not match
 */
public record ScanView(
    String selection, boolean done, long scanned, long total, long matched, long notApplicable) {
  static ScanView of(Selection selection, Scan scan) {
    return new ScanView(
        selection.encode(),
        scan.done(),
        scan.scanned(),
        Math.max(scan.total(), scan.scanned()),
        scan.matched(),
        scan.notApplicable());
  }
}
