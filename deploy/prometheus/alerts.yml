# Every scheduler reports the same gauges and its own counters: take the max of a gauge and the sum
# of a counter. The label `namespace`, where there is one, keeps installations apart.
groups:
  - name: reprise
    rules:
      - alert: RepriseSchedulerDown
        expr: |
          (count by (namespace) (last_over_time(reprise_scheduler_working[1d]))
            unless on (namespace) reprise_scheduler_working == 1)
          or absent_over_time(reprise_scheduler_working[1d])
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No scheduler is working, so no job is taken in or retried.
          runbook: docs/monitoring.md#repriseschedulerdown

      - alert: RepriseInstanceDown
        expr: |
          max by (namespace, job, instance) (up{job=~".*reprise.*"} == 0 or reprise_scheduler_working == 0)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer, or is cut off from Kafka or Postgres."
          runbook: docs/monitoring.md#repriseinstancedown

      # A new queue's first deaths can come before its first scrape, and so show as no increase.
      - alert: RepriseDlqGrowing
        expr: |
          sum by (namespace, queue) (increase(reprise_deaths_total[15m])) >= 10
          or (
            max by (namespace, queue) (reprise_jobs{state="dead"}) >= 10
            unless on (namespace, queue) reprise_jobs offset 15m
            and on (namespace) reprise_jobs offset 15m
          )
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Jobs of {{ $labels.queue }} are dying."
          runbook: docs/monitoring.md#reprisedlqgrowing

      - alert: RepriseDeadJobs
        expr: max by (namespace, queue) (reprise_jobs{state="dead"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.queue }} has {{ $value }} dead jobs to replay or discard."
          runbook: docs/monitoring.md#reprisedeadjobs

      - alert: RepriseJobsLate
        expr: |
          (
            max by (namespace, queue) (reprise_overdue_seconds) > 300
            or histogram_quantile(0.9, sum by (namespace, queue, le) (rate(reprise_lateness_seconds_bucket[5m]))) > 300
          )
          unless on (namespace, queue) reprise_jobs_held{reason=~"paused|no-worker|breaker-open"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Jobs of {{ $labels.queue }} are more than 5 minutes late."
          runbook: docs/monitoring.md#reprisejobslate

      - alert: RepriseQueueStalled
        expr: |
          max by (namespace, queue) (reprise_jobs{state="dispatched"}) > 0
          unless on (namespace, queue) increase(reprise_outcomes_total[5m]) > 0
          unless on (namespace, queue) reprise_queue_paused == 1
          unless on (namespace, queue) reprise_workers == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Workers hold jobs of {{ $labels.queue }} but report no outcome."
          runbook: docs/monitoring.md#reprisequeuestalled

      # Where there are workers, the hold comes from a due job that they had no handler for.
      - alert: RepriseNoWorker
        expr: |
          (
            max by (namespace, queue) (reprise_jobs_held{reason="no-worker"}) > 0
            and on (namespace, queue) (reprise_overdue_seconds > 0 or reprise_workers > 0)
          )
          or (
            max by (namespace, queue) (reprise_jobs{state="dispatched"}) > 0
            and on (namespace, queue) reprise_workers == 0
            unless on (namespace, queue) reprise_queue_paused == 1
          )
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Jobs of {{ $labels.queue }} have no worker that can run them."
          runbook: docs/monitoring.md#reprisenoworker

      - alert: RepriseBreakerOpen
        expr: max by (namespace, queue) (reprise_breakers_open) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A breaker of {{ $labels.queue }} is open."
          runbook: docs/monitoring.md#reprisebreakeropen

      # Lag is judged in minutes of work, because a busy topic always has some.
      - alert: RepriseIntakeLag
        expr: |
          max by (namespace) (reprise_lag_records{feed="jobs"})
          > 60 * sum by (namespace) (rate(reprise_jobs_accepted_total[5m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Schedulers are more than a minute behind in storing new jobs.
          runbook: docs/monitoring.md#repriseintakelag

      - alert: RepriseOutcomeLag
        expr: |
          max by (namespace) (reprise_lag_records{feed="outcomes"})
          > 60 * sum by (namespace) (rate(reprise_outcomes_total[5m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Schedulers are more than a minute behind in recording outcomes.
          runbook: docs/monitoring.md#repriseoutcomelag

      # Postgres hides the start time of another role's transaction, but not its age in transactions.
      - alert: RepriseOldSnapshot
        expr: |
          max by (namespace) (reprise_oldest_snapshot_seconds) > 900
          or max by (namespace) (reprise_oldest_snapshot_transactions) > 100000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An old transaction keeps Postgres from vacuuming Reprise's tables.
          runbook: docs/monitoring.md#repriseoldsnapshot
