# Run with: promtool test rules deploy/prometheus/alerts.test.yml
rule_files:
  - alerts.yml

tests:
  - name: a restart is not an outage, and other jobs do not count
    interval: 1m
    input_series:
      - series: 'up{job="chasqui-worker", instance="worker-1"}'
        values: 1 0 1 1 0x5
      - series: 'up{job="other"}'
        values: 0x9
    alert_rule_test:
      - { alertname: ChasquiProcessDown, eval_time: 3m, exp_alerts: [] }
      - alertname: ChasquiProcessDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning, job: chasqui-worker, instance: worker-1 }
            exp_annotations: { summary: "worker-1 cannot be scraped." }

  - name: a database outage is one alert, not also a missing backlog
    interval: 1m
    input_series:
      - series: 'chasqui_database_up{job="chasqui-web", instance="web-1"}'
        values: 1 1 0x15
      - series: 'chasqui_backlog{job="chasqui-web", instance="web-1", stage="due"}'
        values: 0 0 stale
      - series: 'chasqui_live_workers{job="chasqui-web", instance="web-1"}'
        values: 1 1 stale
    alert_rule_test:
      - { alertname: ChasquiDatabaseUnreachable, eval_time: 1m, exp_alerts: [] }
      - alertname: ChasquiDatabaseUnreachable
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, job: chasqui-web, instance: web-1 }
            exp_annotations: { summary: "web-1 gets no answer from the database." }
      - { alertname: ChasquiBacklogUnknown, eval_time: 15m, exp_alerts: [] }
      - { alertname: ChasquiNoWorkers, eval_time: 15m, exp_alerts: [] }

  - name: a read-only database is one alert that names it, not also missing workers
    interval: 1m
    input_series:
      - series: 'chasqui_trouble{job="chasqui-web", instance="web-1", cause="database_read_only"}'
        values: 0 0 1x5
      - series: 'chasqui_trouble{job="chasqui-web", instance="web-1", cause="database_disk_full"}'
        values: 0x7
      - series: 'chasqui_live_workers{job="chasqui-web", instance="web-1"}'
        values: 1 1 0x5
    alert_rule_test:
      - { alertname: ChasquiDatabaseNotWritable, eval_time: 1m, exp_alerts: [] }
      - alertname: ChasquiDatabaseNotWritable
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical, cause: database_read_only }
            exp_annotations: { summary: "The database stores nothing: database_read_only." }
      - { alertname: ChasquiNoWorkers, eval_time: 5m, exp_alerts: [] }

  - name: a proxy that stays down is named
    interval: 1m
    input_series:
      - series: 'chasqui_trouble{job="chasqui-web", instance="web-1", cause="proxy_unusable"}'
        values: 0 1x5
    alert_rule_test:
      - { alertname: ChasquiCannotSend, eval_time: 2m, exp_alerts: [] }
      - alertname: ChasquiCannotSend
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, cause: proxy_unusable }
            exp_annotations: { summary: "Requests cannot leave a worker: proxy_unusable." }
      - { alertname: ChasquiDatabaseNotWritable, eval_time: 4m, exp_alerts: [] }

  - name: stuck mail is a warning of its own
    interval: 1m
    input_series:
      - series: 'chasqui_trouble{job="chasqui-web", instance="web-1", cause="mail_stuck"}'
        values: 1x12
    alert_rule_test:
      - { alertname: ChasquiCannotSend, eval_time: 11m, exp_alerts: [] }
      - alertname: ChasquiMailStuck
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Mail is not going out. The workers' log has the cause." }

  - name: the backlog goes missing while the database answers
    interval: 1m
    input_series:
      - series: 'chasqui_database_up{job="chasqui-worker", instance="worker-1"}'
        values: 1x15
      - series: 'chasqui_backlog{job="chasqui-web", instance="web-1", stage="due"}'
        values: 0x5 stale
    alert_rule_test:
      - { alertname: ChasquiBacklogUnknown, eval_time: 5m, exp_alerts: [] }
      - alertname: ChasquiBacklogUnknown
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "No web process reports the backlog." }

  - name: two web processes give one alert
    interval: 1m
    input_series:
      - series: 'chasqui_live_workers{job="chasqui-web", instance="web-1"}'
        values: 1 1 0x15
      - series: 'chasqui_live_workers{job="chasqui-web", instance="web-2"}'
        values: 1 1 0x15
      - series: 'chasqui_oldest_due_age_seconds{job="chasqui-web", instance="web-1"}'
        values: 0+60x15
      - series: 'chasqui_outbox_oldest_age_seconds{job="chasqui-web", instance="web-1"}'
        values: 0+60x15
      - series: 'chasqui_oldest_due_age_seconds{job="chasqui-web", instance="web-2"}'
        values: 0+60x15
    alert_rule_test:
      - { alertname: ChasquiNoWorkers, eval_time: 1m, exp_alerts: [] }
      - alertname: ChasquiNoWorkers
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "No worker is running, so nothing is delivered." }
      - { alertname: ChasquiDeliveriesLate, eval_time: 9m, exp_alerts: [] }
      - alertname: ChasquiDeliveriesLate
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "A due delivery has waited 12m 0s." }
      - { alertname: ChasquiOutboxLate, eval_time: 9m, exp_alerts: [] }
      - alertname: ChasquiOutboxLate
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "An event published from SQL has waited 12m 0s." }

  - name: 5xx count, but not refusals or readiness probes
    interval: 1m
    input_series:
      - series: 'chasqui_http_requests_total{route="POST /v1/webhook-events", status="202"}'
        values: 0+80x30
      - series: 'chasqui_http_requests_total{route="POST /v1/webhook-events", status="422"}'
        values: 0+10x30
      - series: 'chasqui_http_requests_total{route="POST /v1/webhook-events", status="503"}'
        values: 0x15 10+10x14
      - series: 'chasqui_http_requests_total{route="GET /readyz", status="503"}'
        values: 0+50x30
    alert_rule_test:
      - { alertname: ChasquiRequestsFailing, eval_time: 15m, exp_alerts: [] }
      - alertname: ChasquiRequestsFailing
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "10% of API requests get a 5xx." }

  - name: a worker fills up, then cannot store its results
    interval: 1m
    input_series:
      - series: 'chasqui_worker_in_flight{job="chasqui-worker", instance="worker-1"}'
        values: 300x15 700x20
      - series: 'chasqui_worker_slots{job="chasqui-worker", instance="worker-1"}'
        values: 1000x36
      - series: 'chasqui_worker_unsettled_results{job="chasqui-worker", instance="worker-1"}'
        values: 400x15 2100x20
    alert_rule_test:
      - { alertname: ChasquiWorkerFull, eval_time: 15m, exp_alerts: [] }
      - alertname: ChasquiWorkerFull
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, job: chasqui-worker, instance: worker-1 }
            exp_annotations: { summary: "worker-1 has few slots left." }
      - { alertname: ChasquiResultsNotStored, eval_time: 15m, exp_alerts: [] }
      - alertname: ChasquiResultsNotStored
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, job: chasqui-worker, instance: worker-1 }
            exp_annotations: { summary: "worker-1 waits to store its results, and claims nothing." }

  - name: requests that cannot be prepared name their worker
    interval: 1m
    input_series:
      - series: 'chasqui_unprepared_attempts_total{job="chasqui-worker", instance="worker-1"}'
        values: 0x5 3x30
    alert_rule_test:
      - { alertname: ChasquiCannotPrepare, eval_time: 5m, exp_alerts: [] }
      - alertname: ChasquiCannotPrepare
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning, job: chasqui-worker, instance: worker-1 }
            exp_annotations: { summary: "worker-1 cannot make some requests, so their deliveries wait." }
      - { alertname: ChasquiCannotPrepare, eval_time: 25m, exp_alerts: [] }

  - name: lost attempts alert for a quarter of an hour
    interval: 1m
    input_series:
      - series: 'chasqui_reaped_attempts_total{job="chasqui-worker", instance="worker-1"}'
        values: 0x5 3x30
    alert_rule_test:
      - { alertname: ChasquiAttemptsLost, eval_time: 5m, exp_alerts: [] }
      - alertname: ChasquiAttemptsLost
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Attempts got no stored result and were repeated." }
      - { alertname: ChasquiAttemptsLost, eval_time: 25m, exp_alerts: [] }

  - name: unanswered attempts count, but not error statuses
    interval: 1m
    input_series:
      - series: 'chasqui_attempts_total{result="http_status"}'
        values: 0+100x40
      - series: 'chasqui_attempts_total{result="dns"}'
        values: 0x15 300+300x24
    alert_rule_test:
      - { alertname: ChasquiReceiversUnreachable, eval_time: 15m, exp_alerts: [] }
      - alertname: ChasquiReceiversUnreachable
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "75% of attempts get no answer." }

  - name: a few probes of a dead endpoint are no outage
    interval: 1m
    input_series:
      - series: 'chasqui_attempts_total{result="connection"}'
        values: 0+2x30
    alert_rule_test:
      - { alertname: ChasquiReceiversUnreachable, eval_time: 30m, exp_alerts: [] }

  - name: circuits that open together alert, and those that stay open do not
    interval: 1m
    input_series:
      - series: 'chasqui_open_circuits{job="chasqui-web", instance="web-1"}'
        values: 40x10 52x50
    alert_rule_test:
      - { alertname: ChasquiCircuitsOpening, eval_time: 10m, exp_alerts: [] }
      - alertname: ChasquiCircuitsOpening
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "12 more circuits are open than within the last 30 minutes." }
      - { alertname: ChasquiCircuitsOpening, eval_time: 50m, exp_alerts: [] }

  - name: a pause of everything alerts after an hour, and a narrower one only after a day
    interval: 1m
    input_series:
      - series: 'chasqui_oldest_pause_age_seconds{job="chasqui-web", instance="web-1", scope="installation"}'
        values: 3600 7200 0
      - series: 'chasqui_oldest_pause_age_seconds{job="chasqui-web", instance="web-1", scope="tenant"}'
        values: 7200 86400 90000
    alert_rule_test:
      - { alertname: ChasquiPauseForgotten, eval_time: 0m, exp_alerts: [] }
      - alertname: ChasquiPauseForgotten
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: warning, scope: installation }
            exp_annotations: { summary: "An operator's installation pause has lasted 2h 0m 0s." }
      - alertname: ChasquiPauseForgotten
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, scope: tenant }
            exp_annotations: { summary: "An operator's tenant pause has lasted 1d 1h 0m 0s." }
