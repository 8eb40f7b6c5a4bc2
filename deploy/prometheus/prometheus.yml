# An example for one installation. See docs/monitoring.md.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # List each process, not the load balancer: every one has counters of its own.
  - job_name: chasqui-web
    authorization:
      # Holds what `npm run --silent chasqui -- create-key --scope read --name Prometheus` prints.
      credentials_file: chasqui.key
    static_configs:
      - targets: ["127.0.0.1:3000"]

  # Needs CHASQUI_WORKER_PORT=3001.
  - job_name: chasqui-worker
    static_configs:
      - targets: ["127.0.0.1:3001"]
