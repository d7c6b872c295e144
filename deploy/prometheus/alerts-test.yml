# promtool test rules alerts-test.yml
# Each case lists exactly what fires, so every other series in it is a case that must not.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: schedulers are down when none works, by installation
    interval: 1m
    input_series:
      - {series: 'reprise_scheduler_working{namespace="one-left",instance="a"}', values: 1x10}
      - {series: 'reprise_scheduler_working{namespace="one-left",instance="b"}', values: 0x10}
      - {series: 'reprise_scheduler_working{namespace="cut-off",instance="a"}', values: 0x10}
      - {series: 'reprise_scheduler_working{namespace="gone",instance="a"}', values: 1 1 stale}
      - {series: 'reprise_scheduler_working{namespace="restarted",instance="a"}', values: 1x8 stale 1}
    promql_expr_test:
      - expr: count by (namespace) (ALERTS{alertname="RepriseSchedulerDown",alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{namespace="cut-off"}', value: 1}
          - {labels: '{namespace="gone"}', value: 1}

  - name: schedulers are down when none was ever scraped
    alert_rule_test:
      - {alertname: RepriseSchedulerDown, eval_time: 1m, exp_alerts: []}
      - alertname: RepriseSchedulerDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No scheduler is working, so no job is taken in or retried.
              runbook: docs/monitoring.md#repriseschedulerdown

  - name: an instance is down when it is silent or cut off
    interval: 1m
    input_series:
      - {series: 'up{job="reprise-api",instance="silent"}', values: 0x10}
      - {series: 'up{job="reprise-api",instance="restarted"}', values: 1x7 0 0 0}
      - {series: 'up{job="node",instance="foreign"}', values: 0x10}
      - {series: 'reprise_scheduler_working{job="reprise-scheduler",instance="cut-off"}', values: 0x10}
      - {series: 'reprise_scheduler_working{job="reprise-scheduler",instance="well"}', values: 1x10}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="RepriseInstanceDown",alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{instance="silent"}', value: 1}
          - {labels: '{instance="cut-off"}', value: 1}

  - name: deaths add up over schedulers, and old dead jobs do not count
    interval: 1m
    input_series:
      - {series: 'reprise_deaths_total{queue="dying",instance="a"}', values: 0+0.5x30}
      - {series: 'reprise_deaths_total{queue="dying",instance="b"}', values: 0+0.5x30}
      - {series: 'reprise_deaths_total{queue="few",instance="a"}', values: 0+0.5x30}
      - {series: 'reprise_deaths_total{queue="restarted",instance="a"}', values: 900x20 0x9}
      - {series: 'reprise_jobs{queue="old",state="dead"}', values: 900x30}
      - {series: 'reprise_deaths_total{queue="new"}', values: _x20 900x10}
      - {series: 'reprise_jobs{queue="new",state="dead"}', values: _x20 900x10}
    promql_expr_test:
      - expr: count by (queue) (ALERTS{alertname="RepriseDlqGrowing",alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (queue) (ALERTS{alertname="RepriseDlqGrowing",alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{queue="dying"}', value: 1}
          - {labels: '{queue="new"}', value: 1}

  - name: jobs are late in Postgres or at the workers, unless something holds them
    interval: 1m
    input_series:
      - {series: 'reprise_overdue_seconds{queue="backlog",instance="a"}', values: 400x20}
      - {series: 'reprise_overdue_seconds{queue="backlog",instance="cut-off"}', values: NaN+0x20}
      - {series: 'reprise_jobs_held{queue="backlog",reason="paused"}', values: 0x20}
      - {series: 'reprise_overdue_seconds{queue="nearly",instance="a"}', values: 200x20}
      - {series: 'reprise_overdue_seconds{queue="nearly",instance="b"}', values: 200x20}
      - {series: 'reprise_overdue_seconds{queue="paused"}', values: 400x20}
      - {series: 'reprise_jobs_held{queue="paused",reason="paused"}', values: 5x20}
      - {series: 'reprise_lateness_seconds_bucket{queue="slow",le="300.0"}', values: 0+5x20}
      - {series: 'reprise_lateness_seconds_bucket{queue="slow",le="3600.0"}', values: 0+10x20}
      - {series: 'reprise_lateness_seconds_bucket{queue="slow",le="+Inf"}', values: 0+10x20}
      - {series: 'reprise_lateness_seconds_bucket{queue="prompt",le="300.0"}', values: 0+10x20}
      - {series: 'reprise_lateness_seconds_bucket{queue="prompt",le="+Inf"}', values: 0+10x20}
    promql_expr_test:
      - expr: count by (queue) (ALERTS{alertname="RepriseJobsLate",alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{queue="backlog"}', value: 1}
          - {labels: '{queue="slow"}', value: 1}

  - name: a queue is stalled when no scheduler hears an outcome
    interval: 1m
    input_series:
      - {series: 'reprise_jobs{queue="stalled",state="dispatched"}', values: 3x20}
      - {series: 'reprise_outcomes_total{queue="stalled"}', values: 70x20}
      - {series: 'reprise_workers{queue="stalled"}', values: 1x20}
      - {series: 'reprise_jobs{queue="busy",state="dispatched"}', values: 3x20}
      - {series: 'reprise_outcomes_total{queue="busy",instance="a"}', values: 0x20}
      - {series: 'reprise_outcomes_total{queue="busy",instance="b"}', values: 0+1x20}
      - {series: 'reprise_jobs{queue="idle",state="dispatched"}', values: 0x20}
      - {series: 'reprise_jobs{queue="paused",state="dispatched"}', values: 3x20}
      - {series: 'reprise_queue_paused{queue="paused"}', values: 1x20}
      - {series: 'reprise_jobs{queue="deserted",state="dispatched"}', values: 3x20}
      - {series: 'reprise_workers{queue="deserted"}', values: 0x20}
    promql_expr_test:
      - expr: count by (queue) (ALERTS{alertname="RepriseQueueStalled",alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{queue="stalled"}', value: 1}

  - name: a worker is missed only where jobs need one
    interval: 1m
    input_series:
      - {series: 'reprise_jobs_held{queue="held",reason="no-worker",instance="a"}', values: 2x10}
      - {series: 'reprise_jobs_held{queue="held",reason="no-worker",instance="b"}', values: 2x10}
      - {series: 'reprise_workers{queue="held"}', values: 0x10}
      - {series: 'reprise_overdue_seconds{queue="held"}', values: 1+60x10}
      - {series: 'reprise_jobs_held{queue="due-in-two-days",reason="no-worker"}', values: 1x10}
      - {series: 'reprise_workers{queue="due-in-two-days"}', values: 0x10}
      - {series: 'reprise_overdue_seconds{queue="due-in-two-days"}', values: 0x10}
      - {series: 'reprise_jobs_held{queue="no-handler",reason="no-worker"}', values: 1x10}
      - {series: 'reprise_workers{queue="no-handler"}', values: 2x10}
      - {series: 'reprise_overdue_seconds{queue="no-handler"}', values: 0x10}
      - {series: 'reprise_jobs{queue="deserted",state="dispatched"}', values: 3x10}
      - {series: 'reprise_workers{queue="deserted"}', values: 0x10}
      - {series: 'reprise_jobs{queue="empty",state="dispatched"}', values: 0x10}
      - {series: 'reprise_workers{queue="empty"}', values: 0x10}
      - {series: 'reprise_jobs{queue="paused",state="dispatched"}', values: 3x10}
      - {series: 'reprise_workers{queue="paused"}', values: 0x10}
      - {series: 'reprise_queue_paused{queue="paused"}', values: 1x10}
      - {series: 'reprise_jobs_held{queue="deploying",reason="no-worker"}', values: 0x8 2 2}
      - {series: 'reprise_overdue_seconds{queue="deploying"}', values: 0x8 1 61}
    promql_expr_test:
      - expr: count by (queue) (ALERTS{alertname="RepriseNoWorker",alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{queue="held"}', value: 1}
          - {labels: '{queue="no-handler"}', value: 1}
          - {labels: '{queue="deserted"}', value: 1}

  - name: one dead job is told until someone deals with it
    interval: 1m
    input_series:
      - {series: 'reprise_jobs{queue="payments",state="dead",instance="a"}', values: 0 0 1x8}
      - {series: 'reprise_jobs{queue="payments",state="dead",instance="b"}', values: 0 0 1x8}
      - {series: 'reprise_jobs{queue="replayed",state="dead"}', values: 1x8 0 0}
      - {series: 'reprise_jobs{queue="healthy",state="dead"}', values: 0x10}
      - {series: 'reprise_jobs{queue="healthy",state="waiting"}', values: 5x10}
    promql_expr_test:
      - expr: count by (queue) (ALERTS{alertname="RepriseDeadJobs",alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{queue="payments"}', value: 1}

  - name: a breaker that stays open is told once
    interval: 1m
    input_series:
      - {series: 'reprise_breakers_open{queue="open",instance="a"}', values: 1x10}
      - {series: 'reprise_breakers_open{queue="open",instance="b"}', values: 1x10}
      - {series: 'reprise_breakers_open{queue="blip"}', values: 0x8 1 1}
      - {series: 'reprise_breakers_open{queue="closed"}', values: 0x10}
    promql_expr_test:
      - expr: count by (queue) (ALERTS{alertname="RepriseBreakerOpen",alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{queue="open"}', value: 1}

  - name: intake lag is weighed against the pace of all schedulers
    interval: 1m
    input_series:
      - {series: 'reprise_lag_records{namespace="stuck",feed="jobs"}', values: 1x15}
      - {series: 'reprise_jobs_accepted_total{namespace="stuck"}', values: 50x15}
      - {series: 'reprise_lag_records{namespace="busy",feed="jobs",instance="a"}', values: 15000x15}
      - {series: 'reprise_lag_records{namespace="busy",feed="jobs",instance="b"}', values: 15000x15}
      - {series: 'reprise_jobs_accepted_total{namespace="busy",instance="a"}', values: 0+10000x15}
      - {series: 'reprise_jobs_accepted_total{namespace="busy",instance="b"}', values: 0+10000x15}
      - {series: 'reprise_lag_records{namespace="idle",feed="jobs"}', values: 0x15}
      - {series: 'reprise_lag_records{namespace="idle",feed="outcomes"}', values: 9x15}
      - {series: 'reprise_jobs_accepted_total{namespace="idle"}', values: 0x15}
    promql_expr_test:
      - expr: count by (namespace) (ALERTS{alertname="RepriseIntakeLag",alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{namespace="stuck"}', value: 1}

  - name: outcome lag is weighed likewise
    interval: 1m
    input_series:
      - {series: 'reprise_lag_records{namespace="behind",feed="outcomes"}', values: 30000x15}
      - {series: 'reprise_outcomes_total{namespace="behind"}', values: 0+10000x15}
      - {series: 'reprise_lag_records{namespace="busy",feed="outcomes"}', values: 15000x15}
      - {series: 'reprise_outcomes_total{namespace="busy",outcome="failed"}', values: 0+10000x15}
      - {series: 'reprise_outcomes_total{namespace="busy",outcome="succeeded"}', values: 0+10000x15}
    promql_expr_test:
      - expr: count by (namespace) (ALERTS{alertname="RepriseOutcomeLag",alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{namespace="behind"}', value: 1}

  - name: a snapshot is old by time or by transactions
    interval: 1m
    input_series:
      - {series: 'reprise_oldest_snapshot_seconds{namespace="long"}', values: 1000+60x10}
      - {series: 'reprise_oldest_snapshot_seconds{namespace="hidden"}', values: 0x10}
      - {series: 'reprise_oldest_snapshot_transactions{namespace="hidden"}', values: 200000x10}
      - {series: 'reprise_oldest_snapshot_seconds{namespace="young",instance="a"}', values: 600x10}
      - {series: 'reprise_oldest_snapshot_seconds{namespace="young",instance="b"}', values: 600x10}
      - {series: 'reprise_oldest_snapshot_transactions{namespace="young"}', values: 5000x10}
    promql_expr_test:
      - expr: count by (namespace) (ALERTS{alertname="RepriseOldSnapshot",alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{namespace="long"}', value: 1}
          - {labels: '{namespace="hidden"}', value: 1}
