# docs/monitoring.md says what to do about each alert.
# Every web process reports the same installation-wide gauges, so the rules take their max, never their sum.
groups:
  - name: chasqui
    rules:
      - alert: ChasquiProcessDown
        expr: up{job=~"chasqui-.*"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."

      - alert: ChasquiDatabaseUnreachable
        expr: chasqui_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} gets no answer from the database."

      - alert: ChasquiDatabaseNotWritable
        expr: max by (cause) (chasqui_trouble{cause=~"database_.*"}) == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The database stores nothing: {{ $labels.cause }}."

      - alert: ChasquiBacklogUnknown
        expr: absent(chasqui_backlog) unless on () max(chasqui_database_up) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No web process reports the backlog.

      # Workers report by writing to the database.
      - alert: ChasquiNoWorkers
        expr: max(chasqui_live_workers) == 0 unless max(chasqui_trouble{cause=~"database_.*"}) == 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No worker is running, so nothing is delivered.

      - alert: ChasquiCannotSend
        expr: max by (cause) (chasqui_trouble{cause!~"database_.*|mail_stuck"}) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Requests cannot leave a worker: {{ $labels.cause }}."

      - alert: ChasquiMailStuck
        expr: max(chasqui_trouble{cause="mail_stuck"}) == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Mail is not going out. The workers' log has the cause.

      - alert: ChasquiCannotPrepare
        expr: increase(chasqui_unprepared_attempts_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} cannot make some requests, so their deliveries wait."

      - alert: ChasquiDeliveriesLate
        expr: max(chasqui_oldest_due_age_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A due delivery has waited {{ $value | humanizeDuration }}.

      - alert: ChasquiOutboxLate
        expr: max(chasqui_outbox_oldest_age_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: An event published from SQL has waited {{ $value | humanizeDuration }}.

      - alert: ChasquiRequestsFailing
        expr: |
          sum(rate(chasqui_http_requests_total{route=~".* (/api)?/v1/.*", status=~"5.."}[5m]))
            / sum(rate(chasqui_http_requests_total{route=~".* (/api)?/v1/.*"}[5m])) > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of API requests get a 5xx."

      # One tenant can fill only 70% of the slots, so work can be waiting well before 100%.
      - alert: ChasquiWorkerFull
        expr: avg_over_time(chasqui_worker_in_flight[5m]) / chasqui_worker_slots > 0.65
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has few slots left."

      # A worker stops claiming at 2,000.
      - alert: ChasquiResultsNotStored
        expr: chasqui_worker_unsettled_results >= 2000
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} waits to store its results, and claims nothing."

      - alert: ChasquiAttemptsLost
        expr: sum(increase(chasqui_reaped_attempts_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Attempts got no stored result and were repeated.

      - alert: ChasquiReceiversUnreachable
        expr: |
          sum(rate(chasqui_attempts_total{result=~"dns|connection|tls|timeout|blocked_address"}[5m]))
            / (sum(rate(chasqui_attempts_total[5m])) > 1) > 0.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of attempts get no answer."

      - alert: ChasquiCircuitsOpening
        expr: max(chasqui_open_circuits - min_over_time(chasqui_open_circuits[30m])) >= 10
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} more circuits are open than within the last 30 minutes."

      # A customer's own pause is not counted.
      - alert: ChasquiPauseForgotten
        expr: |
          max by (scope) (chasqui_oldest_pause_age_seconds{scope="installation"}) > 3600
            or max by (scope) (chasqui_oldest_pause_age_seconds) > 86400
        labels: { severity: warning }
        annotations:
          summary: "An operator's {{ $labels.scope }} pause has lasted {{ $value | humanizeDuration }}."
